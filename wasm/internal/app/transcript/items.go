// Package transcript turns a conversation into the items that a host draws:
// from the log for what is past, and piece by piece for a reply that is arriving.
package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/markdown"
)

// interrupted is the outcome of a call that has no result.
const interrupted = "interrupted"

// Items draws messages, the first of which has the given index in the log.
// An item's ID comes from that index, so it is the same streamed and reloaded.
func Items(first int, messages []llm.Message) []protocol.Item { return items("m", first, messages) }

func items(prefix string, first int, messages []llm.Message) []protocol.Item {
	all := []protocol.Item{}
	var open []int // the cards that wait for a result
	for i, m := range messages {
		id := fmt.Sprintf("%s%d", prefix, first+i)
		if m.Role != llm.Tool {
			open = nil
			for _, item := range itemsOf(id, m, markdown.Render) {
				if item.Card != nil {
					open = append(open, len(all))
					item.Card.State, item.Card.Summary = protocol.CardFailed, interrupted
				}
				all = append(all, item)
			}
			continue
		}
		for _, p := range m.Parts {
			if p.Result != nil && len(open) > 0 {
				all[open[0]], open = answered(all[open[0]], *p.Result), open[1:]
			}
		}
	}
	return all
}

func itemsOf(id string, m llm.Message, render func(string) string) []protocol.Item {
	switch {
	case m.Kind == llm.Summary:
		return []protocol.Item{{ID: id, Kind: "summary", Text: m.Text(), HTML: render(m.Text())}}
	case m.Kind == llm.Note || m.Task != "":
		return []protocol.Item{{ID: id, Kind: "note", Text: m.Text()}}
	case m.Role == llm.User:
		item := protocol.Item{ID: id, Kind: "user", Text: m.Text()}
		for _, p := range m.Parts {
			if p.Image != nil {
				item.Images = append(item.Images, wire.DataURL(*p.Image))
			}
		}
		return []protocol.Item{item}
	}
	var all []protocol.Item
	if text := m.Reasoning(); strings.TrimSpace(text) != "" {
		all = append(all, protocol.Item{ID: id + ".reasoning", Kind: "reasoning", Text: text})
	}
	if text := m.Text(); strings.TrimSpace(text) != "" {
		all = append(all, protocol.Item{ID: id + ".assistant", Kind: "assistant", Text: text, HTML: render(text), Cut: m.Stop == llm.StopAborted || m.Stop == llm.StopRepeated})
	}
	for n, call := range m.Calls() {
		card := &protocol.Card{Name: call.Name, State: "waiting", Args: cmp.Or(call.Broken, indented(call.Args))}
		all = append(all, protocol.Item{ID: callID(id, n), Kind: "tool", Card: card})
	}
	return all
}

// ItemID is the id of the item of a user's message or a note, by the message's index.
func ItemID(index int) string { return fmt.Sprintf("m%d", index) }

// ReplyID is the id of the item with a reply's text, by the message's index.
func ReplyID(index int) string { return ItemID(index) + ".assistant" }

func callID(message string, n int) string { return fmt.Sprintf("%s.call%d", message, n) }

// shown returns the item with a new card, so that one already sent is never changed.
func shown(item protocol.Item, state protocol.CardState, d llm.Display) protocol.Item {
	card := *item.Card
	card.State, card.Title, card.Summary, card.Diff, card.Code, card.Output = state, d.Title, d.Summary, d.Diff, d.Code, ""
	if len(d.Steps) > 0 {
		card.Steps = items(item.ID+".", 0, d.Steps)
	}
	item.Card = &card
	return item
}

func answered(item protocol.Item, result llm.Result) protocol.Item {
	item = shown(item, "done", result.Display)
	item.Card.Result = result.Text
	if result.IsError {
		item.Card.State = "failed"
		if cause, ok := strings.CutPrefix(result.Text, "Error: "); ok || item.Card.Summary == "" {
			item.Card.Summary, _, _ = strings.Cut(cause, "\n")
		}
	}
	for _, image := range result.Images {
		item.Images = append(item.Images, wire.DataURL(image))
	}
	return item
}

func indented(args json.RawMessage) string {
	var b bytes.Buffer
	if json.Indent(&b, llm.Unescaped(args), "", "  ") != nil {
		return string(args)
	}
	return b.String()
}
