package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
)

// Chat is one conversation in a workspace. It is a vfs.FS, through which its agent changes the workspace's files.
type Chat struct {
	*Workspace
	id      string
	unsaved unsaved
}

// unsaved is what waits for the chat's next save that succeeds. Its slices and maps are replaced or appended to, never changed.
type unsaved struct {
	messages []llm.Message
	earlier  int // how many of them came before step began
	step     openStep
	plan     int // as conversation.Plan, but -1 for none and 0 for no change
	slots    map[Slot]*[]llm.Message
}

func (u unsaved) isEmpty() bool { return len(u.messages) == 0 && u.plan == 0 && len(u.slots) == 0 }

// settle follows a save. Slots are filled without waiting for one, so those that were filled anew meanwhile stay.
func (u *unsaved) settle(left unsaved, flushed map[Slot]*[]llm.Message) {
	left.slots = maps.Clone(u.slots)
	maps.DeleteFunc(left.slots, func(slot Slot, messages *[]llm.Message) bool { return flushed[slot] == messages })
	*u = left
}

// restore follows a save that was taken back.
func (u *unsaved) restore(was unsaved) {
	slots := map[Slot]*[]llm.Message{}
	maps.Copy(slots, was.slots)
	maps.Copy(slots, u.slots)
	was.slots = slots
	*u = was
}

// ID never changes, and is never given to another chat of any workspace.
func (c *Chat) ID() string { return c.id }

// saved is the zero entry once the chat is deleted.
func (c *Chat) saved() chatEntry {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	return c.entryLocked()
}

func (c *Chat) entryLocked() chatEntry {
	if e := c.entry.chat(c.id); e != nil {
		return *e
	}
	return chatEntry{}
}

func (c *Chat) pending() unsaved {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	return c.unsaved
}

// amend changes what waits, between saves.
func (c *Chat) amend(change func(*unsaved)) {
	c.changing.Lock()
	defer c.changing.Unlock()
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	change(&c.unsaved)
}

// Len is the number of messages.
func (c *Chat) Len() int {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	return c.entryLocked().Log.Len + len(c.unsaved.messages)
}

// ConversationID names the messages as they are saved. Conversations with one ID are the same.
func (c *Chat) ConversationID() store.ID { return c.saved().Log.ID }

// Messages reads a range of the conversation. What the messages refer to is shared and
// must not be changed. A note that names the loss stands in for a damaged message.
func (c *Chat) Messages(from, to int) ([]llm.Message, error) {
	c.library.mu.Lock()
	saved, unsaved := c.entryLocked().Log, c.unsaved.messages
	pin := c.library.store.Pin(saved.ID)
	c.library.mu.Unlock()
	if length := saved.Len + len(unsaved); from < 0 || from > to || to > length {
		return nil, fmt.Errorf("there are no messages %d to %d in a conversation of %d", from, to, length)
	}
	if from == to {
		return nil, nil
	}
	messages, err := saved.read(pin, min(from, saved.Len), min(to, saved.Len), make([]llm.Message, 0, to-from))
	if err != nil {
		return nil, err
	}
	return append(messages, unsaved[max(from-saved.Len, 0):max(to-saved.Len, 0)]...), nil
}

// Add appends messages without saving them, and returns the index of the first. They go with the chat's next save.
func (c *Chat) Add(messages ...llm.Message) (index int) {
	c.amend(func(u *unsaved) {
		index = c.entryLocked().Log.Len + len(u.messages)
		u.messages = append(u.messages, messages...)
	})
	return index
}

// Save saves whatever waits in the chat. If that fails it still counts, and goes with the next save.
func (c *Chat) Save(ctx context.Context) error {
	return c.lockAndChange(ctx, c, false, func(*draft) error { return nil })
}

// Append is Add and Save.
func (c *Chat) Append(ctx context.Context, messages ...llm.Message) error {
	c.Add(messages...)
	return c.Save(ctx)
}

// IsSaved reports whether the message of an index has been saved.
func (c *Chat) IsSaved(index int) bool { return index < c.saved().Log.Len }

// Replace puts other messages in place of the conversation.
func (c *Chat) Replace(ctx context.Context, messages []llm.Message) error {
	return c.lockAndChange(ctx, c, false, func(d *draft) error {
		replaced, err := d.chat.replaced(d.store, &d.batch, messages)
		if err == nil && replaced.Log != d.chat.Log {
			d.advance(&d.unsaved.step, state{Tree: d.Tree, conversation: replaced})
		}
		return err
	})
}

// Clear empties the conversation. The model then counts as knowing the files as they are, but for those that it must read first.
func (c *Chat) Clear(ctx context.Context, unread []string) error {
	return c.lockAndChange(ctx, c, true, func(d *draft) error {
		seen, err := d.without(unread)
		d.advance(&d.unsaved.step, state{Tree: d.Tree, conversation: conversation{Seen: seen}})
		d.unsaved.messages, d.unsaved.earlier, d.unsaved.plan = nil, 0, 0
		return err
	})
}

// unknownPlan is the Plan of a conversation that came from elsewhere, and has not been searched for one.
const unknownPlan = -1

// Plan gives the index of the message with the newest plan, or -1. Known is false until SetPlan has been called on a
// conversation from elsewhere.
func (c *Chat) Plan() (index int, known bool) {
	if plan := c.pending().plan; plan != 0 {
		return max(plan, 0) - 1, true
	}
	plan := c.saved().Plan
	return max(plan, 0) - 1, plan != unknownPlan
}

// SetPlan notes what Plan is to give. It goes with the next save.
func (c *Chat) SetPlan(index int) {
	c.amend(func(u *unsaved) {
		if u.plan = index + 1; index < 0 {
			u.plan = -1
		}
	})
}

// Ending says why a request ended early. It is for the user: no model is sent it.
type Ending struct {
	// At is the length of the conversation at that moment.
	At     int    `json:"at"`
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
	// CanContinue is true if trying again could help.
	CanContinue bool `json:"canContinue,omitempty"`
}

// keptEndings bounds a list that is rewritten whole.
const keptEndings = 200

// Endings lists how requests ended early, oldest first. A list that is damaged counts as empty.
func (c *Chat) Endings() []Ending { return loadEndings(c.library.store, c.saved().Endings) }

func loadEndings(s *store.Store, id store.ID) []Ending {
	if !id.IsZero() {
		if found, _ := store.Decode(s, decodeJSON[[]Ending], id); len(found) > 0 && found[0] != nil {
			return *found[0]
		}
	}
	return nil
}

// AddEnding saves an ending, in place of any other at the same place, and with it whatever waits.
func (c *Chat) AddEnding(ctx context.Context, e Ending) error {
	return c.lockAndChange(ctx, c, false, func(d *draft) (err error) {
		all := slices.DeleteFunc(slices.Clone(loadEndings(d.store, d.chat.Endings)), func(old Ending) bool { return old.At >= e.At })
		d.chat.Endings, err = putJSON(&d.batch, append(all[max(len(all)+1-keptEndings, 0):], e), nil)
		d.chat.Failed, d.changed = e.Failed, true
		return err
	})
}

// Failed reports whether the last request failed.
func (c *Chat) Failed() bool { return c.saved().Failed }

// IsAllSaved reports whether nothing waits for a save.
func (c *Chat) IsAllSaved() bool { return c.pending().isEmpty() }
