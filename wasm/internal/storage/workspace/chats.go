package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// untitled is the title of a chat in which nothing has been said.
const untitled = "New chat"

// Chats lists the chats, oldest first. There is always at least one.
func (w *Workspace) Chats() []*Chat {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	all := make([]*Chat, len(w.entry.Chats))
	for i, c := range w.entry.Chats {
		all[i] = w.chat(c.ID)
	}
	return all
}

// Chat returns the chat of an id, or nil.
func (w *Workspace) Chat(id string) *Chat {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	if w.entry.chat(id) == nil {
		return nil
	}
	return w.chat(id)
}

// LastShown returns the chat that a client last turned to in this workspace.
func (w *Workspace) LastShown() *Chat {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	return w.chat(w.shown)
}

// chat needs the library's lock.
func (w *Workspace) chat(id string) *Chat {
	if w.chats[id] == nil {
		w.chats[id] = &Chat{Workspace: w, id: id}
	}
	return w.chats[id]
}

// NewChat adds an empty chat. Its model counts as knowing the files as they are, but for those that it must read first.
func (w *Workspace) NewChat(ctx context.Context, title string, unread []string) (*Chat, error) {
	title, err := checkTitle(title)
	if err != nil {
		return nil, err
	}
	var id string
	err = w.lockAndChange(ctx, nil, true, func(d *draft) error {
		seen, err := d.without(unread)
		id, d.changed = d.addChat(w.id, chatEntry{Title: title, conversation: conversation{Seen: seen}}), true
		return err
	})
	if err != nil {
		return nil, err
	}
	return w.Chat(id), nil
}

// without is the files less some, for a model that is to be told of those as new.
func (d *draft) without(paths []string) (store.ID, error) {
	changes := make([]vfs.Change, len(paths))
	for i, path := range paths {
		changes[i] = vfs.Change{Path: path, Remove: true}
	}
	return d.overlay(d.Tree, changes)
}

// Title is the one that the user gave, or else the start of their first line.
func (c *Chat) Title() string {
	saved := c.saved()
	return cmp.Or(saved.Title, saved.FirstLine, firstLine(c.pending().messages), untitled)
}

// IsNamed reports whether the title is one that the user gave.
func (c *Chat) IsNamed() bool { return c.saved().Title != "" }

// FitTitle cuts a title from elsewhere to what Rename takes.
func FitTitle(title string) string { return fmt.Sprintf("%.*s", maxName, Tidy(title)) }

// Rename gives the chat a title. With "" it is named after its first line again.
func (c *Chat) Rename(ctx context.Context, title string) error {
	title, err := checkTitle(title)
	if err != nil {
		return err
	}
	return c.lockAndChange(ctx, c, true, func(d *draft) error {
		d.chat.Title, d.changed = title, true
		return nil
	})
}

func checkTitle(title string) (string, error) {
	if title = Tidy(title); utf8.RuneCountInString(title) > maxName {
		return "", fmt.Errorf("a chat's title can have %d characters at most", maxName)
	}
	return title, nil
}

// Delete removes the chat for good. If it was the last, an empty one takes its place. What it
// did to the files can still be undone; its steps that changed no file leave the undo history.
func (c *Chat) Delete(ctx context.Context) error {
	return c.lockAndChange(ctx, nil, true, func(d *draft) error {
		d.Chats = slices.DeleteFunc(d.Chats, func(e chatEntry) bool { return e.ID == c.id })
		d.rewrite(history{Undo: withoutChat(d.history.Undo, c.id, d.Tree), Redo: withoutChat(d.history.Redo, c.id, d.Tree)})
		return nil
	})
}

func withoutChat(marks []mark, chat string, now store.ID) (kept []mark) {
	for _, m := range slices.Backward(marks) {
		if m.Chat == chat {
			m.State = state{Tree: m.State.Tree}
		}
		if m.Chat != chat || m.State.Tree != now {
			kept = append(kept, m)
		}
		now = m.State.Tree
	}
	slices.Reverse(kept)
	return kept
}

// Show notes, at once and in memory, that a client has turned to this chat. SaveShown keeps that for the next start.
func (c *Chat) Show() {
	c.library.mu.Lock()
	defer c.library.mu.Unlock()
	if c.library.open[c.Workspace.id] != nil && c.entry.chat(c.id) != nil {
		c.library.shown, c.shown = c.Workspace.id, c.id
	}
}

// SaveShown saves what Show noted, unless a save since has taken it along.
func (w *Workspace) SaveShown(ctx context.Context) error {
	w.library.mu.Lock()
	saved := w.library.index.Shown == w.library.shown && w.entry.Shown == w.shown
	w.library.mu.Unlock()
	if saved {
		return nil
	}
	return w.lockAndChange(ctx, nil, true, func(d *draft) error {
		d.changed = true
		return nil
	})
}
