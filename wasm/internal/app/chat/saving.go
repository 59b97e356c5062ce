package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/tools/toolbox"
)

const (
	// saveWithin is how long a message from the middle of a request may wait for a save to share.
	saveWithin = 30 * time.Millisecond
	// partialEvery is how often a reply that is arriving is saved. Each such save costs the whole of it.
	partialEvery = time.Second
)

// record appends a message and draws it. The user's words are saved before they are drawn, because a client
// then lets go of its copy. Any other message is saved with the next change to the files or, if none comes at once, by itself:
// a quick step thus costs one save and not three. In a terminal nothing waits, as other programs read the log as it grows.
func (c *Chat) record(ctx context.Context, m llm.Message) {
	m.Time = time.Now().UnixMilli()
	index := c.Log.Add(m)
	if _, hasPlan := toolbox.PlanOf(m); hasPlan {
		c.Log.SetPlan(index)
	}
	if m.Role == llm.User {
		c.locked(func() { c.queue.recorded(m); c.keepQueue() })
		c.save(ctx)
	}
	c.live.Record(index, m)
	if r := c.running(); r != nil && m.Role == llm.Assistant {
		r.forgetPartial()
	}
	if m.Role != llm.User && c.Host.Page == nil {
		c.save(ctx)
	} else if m.Role != llm.User {
		c.saveSoon(ctx, func() bool { return !c.Log.IsSaved(index) })
	}
}

func (c *Chat) saveSoon(ctx context.Context, needed func() bool) {
	time.AfterFunc(saveWithin, func() {
		if needed() {
			c.save(ctx)
		}
	})
}

// save saves what waits, even after STOP. A failure does not end the work: it stays in memory and goes with the next save.
func (c *Chat) save(ctx context.Context) {
	if err := c.trySave(ctx); c.noteSave(err) {
		c.Fail(fmt.Errorf("the conversation is not being saved: %w", err))
	}
}

func (c *Chat) trySave(ctx context.Context) (err error) {
	defer recoverAs(&err) // it may run in a goroutine of its own
	return c.Log.Save(context.WithoutCancel(ctx))
}

// noteSave keeps the outcome of a save for the switcher, and reports whether it is a failure that the user has not been told of.
func (c *Chat) noteSave(err error) (news bool) {
	var was bool
	c.locked(func() { was, c.unsaved = c.unsaved, err != nil })
	if was != (err != nil) {
		c.Changed()
	}
	return err != nil && !was
}

// SetDraft saves what is typed and not yet sent.
func (c *Chat) SetDraft(ctx context.Context, text string) error {
	if text == "" {
		c.Log.Fill(workspace.Draft)
	} else {
		c.Log.Fill(workspace.Draft, llm.Say(llm.User, text))
	}
	err := c.trySave(ctx)
	c.noteSave(err)
	return err
}

func (c *Chat) draft() string {
	held, _ := c.Log.Held(workspace.Draft) // the transcript reports a store that cannot be read
	if len(held) == 0 {
		return ""
	}
	return held[0].Text()
}

// partial is the state of the saving of a reply that is arriving.
type partial struct {
	mu    sync.Mutex
	timer *time.Timer
	kept  bool // the slot holds words
}

// partialReply is a reply that was cut, and that would have had an index in the log.
func partialReply(index int, parts []llm.Part) llm.Message {
	return llm.Message{Role: llm.Assistant, Stop: llm.StopAborted, Keep: index, Parts: parts}
}

func (r *request) keepPartialSoon() {
	p := &r.partial
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		index := r.Log.Len()
		p.timer = time.AfterFunc(partialEvery, func() {
			if r.fillPartial(index) {
				r.save(context.Background())
			}
		})
	}
}

func (r *request) fillPartial(index int) bool {
	p := &r.partial
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return false // it was stopped just too late
	}
	p.timer, p.kept = nil, true
	r.Log.Fill(workspace.Reply, partialReply(index, r.live.Partial()))
	return true
}

// forgetPartial is called when the reply has been recorded, or is asked for again.
func (r *request) forgetPartial() {
	p := &r.partial
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.kept {
		r.Log.Fill(workspace.Reply, partialReply(0, nil))
	}
	p.timer, p.kept = nil, false
}

// RecoverReply takes a client's copy of a reply that the last core did not finish, if that is the longer. The chat must not be open yet.
func RecoverReply(log *workspace.Chat, item, text string) {
	held, _ := log.Held(workspace.Reply) // Open reports it
	if len(held) == 0 || item != transcript.ReplyID(log.Len()) {
		return
	}
	var parts []llm.Part
	if saved := held[0]; saved.Keep == log.Len() {
		if len(saved.Text()) >= len(text) {
			return
		}
		parts = slices.DeleteFunc(slices.Clone(saved.Parts), func(p llm.Part) bool { return p.Type == llm.TextPart })
	}
	log.Fill(workspace.Reply, partialReply(log.Len(), append(parts, llm.Part{Type: llm.TextPart, Text: text})))
}

// endInterrupted closes a request that was running when the last core ended, with as much of its reply as was saved.
func (c *Chat) endInterrupted(ctx context.Context) error {
	if !c.Log.Holds(workspace.Reply) {
		return nil
	}
	held, err := c.Log.Held(workspace.Reply)
	if err != nil {
		return err
	}
	if len(held) > 0 && held[0].Keep == c.Log.Len() && len(held[0].Parts) > 0 {
		reply := held[0]
		reply.Keep, reply.Time = 0, time.Now().UnixMilli()
		c.Log.Add(reply)
	}
	c.Log.Fill(workspace.Reply)
	last, err := c.Log.Messages(max(c.Log.Len()-1, 0), c.Log.Len())
	if err != nil || len(last) == 0 || last[0].Role == llm.Assistant && len(last[0].Calls()) == 0 && last[0].Stop != llm.StopAborted {
		return cmp.Or(err, c.trySave(ctx)) // it had its answer
	}
	return c.Log.AddEnding(ctx, workspace.Ending{
		At: c.Log.Len(), Kind: string(protocol.Interrupted), Failed: true, CanContinue: true,
		Text: "This request was interrupted: ButterCup was closed, reloaded or restarted while it ran.",
	})
}
