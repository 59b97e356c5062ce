package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

// ended is the error of a request whose ending has been shown.
type ended struct {
	error
	workspace.Ending
}

func (e ended) Unwrap() error { return e.error }

// endingOf says how a request ended, if that was early.
func (c *Chat) endingOf(reply llm.Message, err error) (_ workspace.Ending, early bool) {
	ending := func(kind protocol.Ending, text string, canContinue bool) (workspace.Ending, bool) {
		return workspace.Ending{At: c.Log.Len(), Kind: string(kind), Text: text, Failed: kind == protocol.Failed, CanContinue: canContinue}, true
	}
	switch {
	case err == nil && reply.Stop == llm.StopLength:
		return ending(protocol.Paused, "The reply was cut off by the output limit.", true)
	case err == nil && reply.Stop == llm.StopRefusal:
		return ending(protocol.Paused, "The model, or its vendor's filter, declined to answer.", false)
	case err == nil:
		return workspace.Ending{}, false
	case errors.Is(err, ErrStopped):
		return ending(protocol.Stopped, "Stopped.", false)
	case errors.Is(err, agent.ErrMaxSteps):
		return ending(protocol.Paused, fmt.Sprintf("Paused at the limit of %s (max steps). Continue?", phrase.Count(c.MaxSteps(), "step")), true)
	case errors.Is(err, agent.ErrStuck):
		return ending(protocol.Paused, "Stopped, because "+err.Error()+". Give it a hint, or try another model.", false)
	}
	return ending(protocol.Failed, phrase.Sentence(err), llm.FaultOf(err) != "" || agent.NoAnswer(err))
}

// addEnding saves an ending, so that a reload shows it too, and draws it.
func (c *Chat) addEnding(ctx context.Context, e workspace.Ending) {
	err := c.Log.AddEnding(context.WithoutCancel(ctx), e)
	c.locked(func() { c.continued = false })
	if err != nil { // the save before it has reported the cause
		c.Post(c.endingItem(e, false))
		return
	}
	c.Publish(c.endingItem(e, e.CanContinue))
}

func (c *Chat) endingItem(e workspace.Ending, offer bool) protocol.Item {
	item := protocol.Item{ID: fmt.Sprintf("ending%d", e.At), Kind: protocol.NoticeItem, Text: e.Text, Ending: protocol.Ending(e.Kind)}
	if item.Ending == protocol.Failed {
		item.Kind = protocol.ErrorItem
	}
	if offer {
		item.Actions = []protocol.Action{protocol.Button("CONTINUE", protocol.Continue{Where: c.Where, Item: item.ID})}
	}
	return item
}

func (c *Chat) endingItems() (items []transcript.Placed) {
	open, offered := c.openEnding()
	for _, e := range c.Log.Endings() {
		items = append(items, transcript.Placed{Item: c.endingItem(e, offered && e == open), After: e.At})
	}
	return items
}

// Paused reports whether the conversation ends in a request that was paused.
func (c *Chat) Paused() bool {
	all := c.Log.Endings()
	return len(all) > 0 && all[len(all)-1].At == c.Log.Len() && all[len(all)-1].Kind == string(protocol.Paused)
}

// openEnding is the ending that CONTINUE may act on: the last, if nothing but notes has followed it.
func (c *Chat) openEnding() (workspace.Ending, bool) {
	all := c.Log.Endings()
	var spent bool
	c.locked(func() { spent = c.continued })
	if len(all) == 0 || spent {
		return workspace.Ending{}, false
	}
	last, end := all[len(all)-1], c.Log.Len()
	if !last.CanContinue || end-last.At > transcript.PageSize {
		return last, false
	}
	since, err := c.Log.Messages(last.At, end)
	return last, err == nil && !slices.ContainsFunc(since, func(m llm.Message) bool { return m.Role != llm.User || m.OpensRequest() })
}

// closeEnding takes the CONTINUE button away, and reports whether it was there and is that of an item. "" stands for any.
func (c *Chat) closeEnding(item string) bool {
	e, open := c.openEnding()
	shown := c.endingItem(e, false)
	if !open || item != "" && item != shown.ID {
		return false
	}
	c.locked(func() {
		if open, c.continued = !c.continued, true; open {
			c.topic.Redraw(shown)
		}
	})
	return open
}

// Continue goes on after an ending: with the line that could not be sent, if there is one, and then with those that waited behind it.
func (c *Chat) Continue(ctx context.Context, client *broadcast.Client, item string) protocol.Done {
	if !c.closeEnding(item) {
		return protocol.Done{Text: "That request has been continued already, or another has followed it."}
	}
	l := newLine(client, llm.ContinueText)
	c.locked(func() { l = c.queue.putFirst(l) })
	return c.await(ctx, l)
}
