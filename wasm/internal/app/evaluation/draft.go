package evaluation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

// SaveFlow writes the last request as a flow. It replaces no file.
func SaveFlow(ctx context.Context, c *chat.Chat, typed string) (string, error) {
	log, before, err := lastRequest(c.Log)
	if err != nil {
		return "", err
	}
	reply, err := toolchain.Call[toolchain.FlowDraft](ctx, c.Toolchain(), toolchain.Job{Route: toolchain.RouteFlowDraft, Blobs: [][]byte{log}, Files: before})
	if err != nil {
		return "", fmt.Errorf("the last request cannot become a flow: %w", err)
	}
	draft, tree := reply.Value, c.Workspace.Tree()
	name, err := vfs.Clean(cmp.Or(strings.Trim(typed, `"'`), draft.Path+".yaml"))
	if err != nil {
		return "", err
	}
	for n := 2; tree.Version(name) != ""; n++ {
		if typed != "" {
			return "", fmt.Errorf("there is already a file %s; give another name", name)
		}
		name = fmt.Sprintf("%s-%d.yaml", draft.Path, n)
	}
	if _, err := c.Edit(ctx, chat.Edit{Label: "the flow " + name, Typed: true}, vfs.Change{Path: name, Data: []byte(draft.Source)}.IfVersion("")); err != nil {
		return "", err
	}
	answer := fmt.Sprintf("Saved the last request as %s; edit what it expects on FILES.\n/flow run %[1]s replays it, and with --live the model is asked afresh.", name)
	if omitted := draft.Omitted; len(omitted) > 0 {
		answer += fmt.Sprintf("\nIt lacks %s (too large, not text or secret):\n%s", phrase.Count(len(omitted), "starting file"), phrase.Lines(omitted[:min(len(omitted), 10)]))
	}
	return answer, nil
}

// lastRequest gives the log of the user's last request, and the files from before it.
func lastRequest(c *workspace.Chat) ([]byte, vfs.Tree, error) {
	end := 0
	for _, step := range slices.Backward(transcript.Requests(c)) {
		messages, err := c.Messages(step.From, step.To)
		if err != nil {
			return nil, step.Before, err
		}
		// Of the steps that hand edits have cut a request into, only the first has its opening.
		if end = max(end, step.To); slices.ContainsFunc(messages, llm.Message.OpensRequest) {
			log, err := traceLog(c, step.From, end)
			return log, step.Before, err
		}
	}
	return nil, vfs.Tree{}, errors.New("there is no request to make a flow of; ask the agent for something first")
}
