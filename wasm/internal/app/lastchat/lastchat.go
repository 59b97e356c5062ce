// Package lastchat keeps a copy of the end of the chat that was last shown. At the next start, js/views/last-chat.js
// draws it before the core runs.
package lastchat

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
)

const (
	// Key is the copy's key in the cache.
	Key = "last chat"
	// quiet is how long after a save the copy is made, if no other has followed.
	quiet = 500 * time.Millisecond
	// These fill a screen.
	mostMessages, mostChanges, mostBytes = 24, 100, 64 << 10
)

// Copy is what is stored. It holds nothing that the saved conversation does not.
type Copy struct {
	// Generation is that of the save that it shows. After any other, the page does not draw it.
	Generation int64 `json:"generation"`
	protocol.Where
	Name  string `json:"name"`
	Title string `json:"title"`
	// Empty tells a chat that has no messages from one whose last is too large.
	Empty bool `json:"empty"`
	// Items are of protocol.Item.
	Items []json.RawMessage `json:"items"`
}

// source is all that a copy's items depend on. Most saves, such as a draft's, leave it alone.
type source struct {
	where         protocol.Where
	conversation  store.ID
	step, endings int
	reasoning     bool
}

type keeper struct {
	*workspaces.Set
	source source
	items  []json.RawMessage
}

// Keep makes the copy anew whenever the saves pause, until ctx ends.
func Keep(ctx context.Context, all *workspaces.Set) {
	k := keeper{Set: all}
	for ctx.Err() == nil {
		generation, superseded := all.Host.Store.Generation()
		time.Sleep(quiet)
		if latest, _ := all.Host.Store.Generation(); latest == generation && generation > 0 {
			if data, err := json.Marshal(k.copyOf(ctx, generation)); err == nil {
				all.Host.Store.CacheDerived(ctx, generation, Key, data)
			}
		}
		select {
		case <-superseded:
		case <-ctx.Done():
		}
	}
}

// copyOf is nil, which still replaces an older copy, unless the next start will show the chat as it is now.
func (k *keeper) copyOf(ctx context.Context, generation int64) *Copy {
	log := k.Library.LastShown().LastShown()
	c := k.Opened(log)
	if c == nil || !log.IsAllSaved() || log.SaveShown(ctx) != nil {
		return nil
	}
	if activity, _ := c.Activity(); activity != protocol.ChatIdle && activity != protocol.ChatFailed {
		return nil
	}
	undo, _ := log.Next()
	now := source{c.Where, log.ConversationID(), undo.ID, len(log.Endings()), k.Settings.Current().ShowReasoning}
	if now != k.source {
		items, err := lastItems(c, now.reasoning)
		if err != nil {
			return nil
		}
		k.source, k.items = now, items
	}
	return &Copy{generation, c.Where, log.Name(), log.Title(), log.Len() == 0, k.items}
}

// lastItems are as many as fit.
func lastItems(c *chat.Chat, reasoning bool) ([]json.RawMessage, error) {
	page, err := c.Latest(mostMessages)
	items, room := []json.RawMessage{}, mostBytes
	for _, item := range slices.Backward(page.Items) {
		if item.Kind == protocol.ReasoningItem && !reasoning {
			continue
		}
		data, err := json.Marshal(folded(item))
		if room -= len(data); err != nil || room < 0 {
			break
		}
		items = append(items, data)
	}
	slices.Reverse(items)
	return items, err
}

// folded is an item without its pictures, and without what shows only once it is opened.
func folded(item protocol.Item) protocol.Item {
	item.Images = nil
	switch {
	case item.Card != nil:
		item.Card = &protocol.Card{Name: item.Card.Name, Title: item.Card.Title, Summary: item.Card.Summary, State: item.Card.State}
	case item.Kind == protocol.ReasoningItem || item.Kind == protocol.NoteItem || item.Kind == protocol.SummaryItem:
		item.Text, item.HTML = "", ""
	case item.HTML != "":
		item.Text = ""
	}
	for i := range item.Changes {
		if item.Changes[i].Diff = ""; i >= mostChanges {
			item.Changes[i] = protocol.Change{} // the page only counts these
		}
	}
	return item
}
