package workspace

import (
	"context"
	"maps"
	"slices"
	"sort"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
)

// A Slot keeps messages that are not part of a chat's conversation yet. It lies outside undo and backups.
type Slot string

// The slots.
const (
	Draft Slot = "draft" // what is typed
	Queue Slot = "queue" // the lines that have not run
	Reply Slot = "reply" // the reply so far; it is filled, if only with an empty one, for as long as a request runs
)

// Fill replaces a slot's messages at once, without waiting for a save under way. They go with the chat's next save.
func (c *Chat) Fill(slot Slot, messages ...llm.Message) {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	slots := map[Slot]*[]llm.Message{}
	maps.Copy(slots, c.unsaved.slots)
	slots[slot] = &messages
	c.unsaved.slots = slots
}

// Holds reports whether a slot has messages, without reading them.
func (c *Chat) Holds(slot Slot) bool {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	if messages := c.unsaved.slots[slot]; messages != nil {
		return len(*messages) > 0
	}
	return c.entryLocked().Slots[slot].Len > 0
}

// Held reads a slot, without what is damaged.
func (c *Chat) Held(slot Slot) ([]llm.Message, error) {
	c.library.mu.Lock()
	filled, saved := c.unsaved.slots[slot], c.entryLocked().Slots[slot]
	pin := c.library.store.Pin(saved.ID)
	c.library.mu.Unlock()
	if filled != nil {
		return *filled, nil
	}
	messages, err := saved.read(pin, 0, saved.Len, nil)
	return slices.DeleteFunc(messages, func(m llm.Message) bool { return m.Kind == llm.Note }), err
}

// Buffer is an editor's unsaved text for a file. It lies outside undo and backups.
type Buffer struct {
	Path, Text string
	// Version is that of the file when the editor opened it.
	Version string
}

// buffer is a Buffer in the index.
type buffer struct {
	Text    store.ID `json:"text"`
	Version string   `json:"version"`
}

// Buffers lists the buffers by path, without those that are damaged.
func (w *Workspace) Buffers() (all []Buffer, err error) {
	saved := w.saved().Buffers
	for path, b := range saved {
		objects, err := w.library.store.Get(b.Text)
		if err != nil {
			return nil, err
		}
		if objects[0] != nil {
			all = append(all, Buffer{Path: path, Text: string(objects[0].Data), Version: b.Version})
		}
	}
	sort.Slice(all, func(i, j int) bool { return all[i].Path < all[j].Path })
	return all, nil
}

// KeepBuffer saves a buffer in place of any other for its path.
func (w *Workspace) KeepBuffer(ctx context.Context, b Buffer) error {
	return w.lockAndChange(ctx, nil, false, func(d *draft) error {
		buffers := map[string]buffer{}
		maps.Copy(buffers, d.Buffers)
		buffers[b.Path] = buffer{Text: d.batch.Put(store.Object{Data: []byte(b.Text)}), Version: b.Version}
		d.Buffers, d.changed = buffers, true
		return nil
	})
}

// DropBuffer forgets a path's buffer, if there is one and keep, which may be nil, does not object to its text.
func (w *Workspace) DropBuffer(ctx context.Context, path string, keep func(text string) bool) error {
	return w.lockAndChange(ctx, nil, true, func(d *draft) error {
		b, found := d.Buffers[path]
		if !found {
			return nil
		}
		if keep != nil {
			if objects, err := d.store.Get(b.Text); err != nil || objects[0] != nil && keep(string(objects[0].Data)) {
				return err
			}
		}
		d.Buffers, d.changed = maps.Clone(d.Buffers), true
		delete(d.Buffers, path)
		return nil
	})
}
