package transcript

import (
	"sort"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

// PageSize is how many messages are drawn at a time, so that a long conversation opens as fast as a short one.
const PageSize = 100

// Placed is an item that is no message, with how many messages come before it.
type Placed struct {
	protocol.Item
	After int
}

// Page draws up to size messages that come before an index, never parting a call from its result. Among them
// it puts what each request changed, and those of some more items that belong there.
func Page(c *workspace.Chat, before, size int, more []Placed) (protocol.Transcript, error) {
	before = min(max(before, 0), c.Len())
	for ; before < c.Len(); before++ {
		if next, err := c.Messages(before, before+1); err != nil || next[0].Role != llm.Tool {
			break
		}
	}
	from := max(before-size, 0)
	messages, err := c.Messages(from, before)
	for err == nil && from > 0 && messages[0].Role == llm.Tool {
		from--
		messages, err = c.Messages(from, before)
	}
	page := protocol.Transcript{Items: []protocol.Item{}, Earlier: from}
	if err != nil {
		return page, err
	}
	placed := append(Changes(c, from+1, before), more...)
	sort.SliceStable(placed, func(i, j int) bool { return placed[i].After < placed[j].After })
	at := from
	for _, p := range placed {
		if p.After > before || p.After <= from && from > 0 {
			continue
		}
		end := max(p.After, at)
		for end < before && messages[end-from].Role == llm.Tool {
			end++
		}
		page.Items, at = append(append(page.Items, Items(at, messages[at-from:end-from])...), p.Item), end
	}
	page.Items = append(page.Items, Items(at, messages[at-from:])...)
	return page, nil
}
