package cost

import (
	"context"
	"encoding/json"

	"buttercup/wasm/internal/storage/workspace"
)

// Export gives the saved tallies of a workspace's chats, in their order, or nil if there are none.
func Export(ws *workspace.Workspace) json.RawMessage {
	var byChat map[string]Tally
	_, _ = ws.Record(record, &byChat) // damaged counts must not keep the work from being backed up
	if len(byChat) == 0 {
		return nil
	}
	var all []Tally
	for _, chat := range ws.Chats() {
		all = append(all, byChat[chat.ID()])
	}
	data, _ := json.Marshal(all) // it was read from JSON
	return data
}

// Import gives a restored workspace what Export gave.
func Import(ctx context.Context, ws *workspace.Workspace, exported json.RawMessage) error {
	if exported == nil {
		return nil
	}
	var all []Tally
	if err := json.Unmarshal(exported, &all); err != nil {
		return err
	}
	byChat := map[string]Tally{}
	for i, chat := range ws.Chats() {
		if i < len(all) {
			byChat[chat.ID()] = all[i]
		}
	}
	return ws.SetRecord(ctx, record, byChat)
}
