package workspace

import (
	"cmp"
	"context"
	"fmt"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// Contents is a workspace as plain values, without its undo history and its records.
type Contents struct {
	Name  string
	Files []vfs.Change
	// Chats come oldest first, and Shown is the index of the one that was last shown.
	Chats []ChatContents
	Shown int
}

// ChatContents is a chat as plain values.
type ChatContents struct {
	// Title is the one that the user gave, if any.
	Title    string
	Messages []llm.Message
}

// Messages counts the messages of all the chats.
func (c Contents) Messages() (n int) {
	for _, chat := range c.Chats {
		n += len(chat.Messages)
	}
	return n
}

// Contents reads all that survives of a workspace. Beside it, it says what is lost.
func (w *Workspace) Contents() (c Contents, lost []string, err error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	saved := w.saved()
	c.Name = saved.Name
	c.Files, lost = w.Tree().All()
	for i, chat := range w.Chats() {
		messages, err := chat.Messages(0, chat.Len())
		if err != nil {
			return c, nil, err
		}
		if c.Chats = append(c.Chats, ChatContents{Title: chat.saved().Title, Messages: messages}); chat == w.LastShown() {
			c.Shown = i
		}
		if loss := describeLoss(messages); loss != "" && len(saved.Chats) > 1 {
			lost = append(lost, loss+", in the chat "+chat.Title())
		} else if loss != "" {
			lost = append(lost, loss)
		}
	}
	if h, _ := w.history(); !saved.History.IsZero() && len(h.Undo)+len(h.Redo) == 0 {
		lost = append(lost, "the undo history cannot be read")
	}
	return c, lost, nil
}

func describeLoss(messages []llm.Message) string {
	damaged := 0
	for _, m := range messages {
		if hasLoss(m) {
			damaged++
		}
	}
	if damaged == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the conversation's %d messages cannot be read in full", damaged, len(messages))
}

// Restore adds workspaces from elsewhere, all or none. One whose name is taken gets a number, and
// the empty workspace that a library starts with makes way if it is all there is.
func (l *Library) Restore(ctx context.Context, all ...Contents) ([]*Workspace, error) {
	first := l.LastShown()
	unused := first.LastShown().pending().isEmpty()
	return l.add(ctx, all, func(x *index, name string) (string, error) {
		if e := x.Workspaces[0]; unused && len(x.Workspaces) == 1 && e.ID == first.id && e.untouched() {
			x.Workspaces, x.Replaced = nil, e.ID
		}
		return x.freeName(name), nil
	})
}

// Replaced is the id of the empty workspace that made way for a backup, or "".
func (l *Library) Replaced() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.index.Replaced
}

func (e entry) untouched() bool {
	return e.Name == firstName && len(e.links()) == 0 && len(e.Chats) == 1 && e.Chats[0].Title == ""
}

func (l *Library) add(ctx context.Context, all []Contents, pick func(*index, string) (string, error)) (made []*Workspace, err error) {
	var batch store.Batch
	trees, chats := make([]store.ID, len(all)), make([][]chatEntry, len(all))
	for i, c := range all {
		if trees[i], err = (vfs.Tree{}).Edit(&batch, c.Files...); err != nil {
			return nil, err
		}
		for _, chat := range c.Chats {
			filled, err := conversation{Seen: trees[i]}.replaced(l.store, &batch, chat.Messages)
			if err != nil {
				return nil, err
			}
			chats[i] = append(chats[i], chatEntry{Title: FitTitle(chat.Title), conversation: filled})
		}
	}
	var ids []string
	err = l.save(ctx, &batch, func(x *index) error {
		for i, c := range all {
			name, err := pick(x, c.Name)
			if err != nil {
				return err
			}
			e := x.add(name, trees[i])
			for _, chat := range chats[i] {
				e.addChat(e.ID, chat)
			}
			e.Shown, ids = chatID(e.ID, c.Shown+1), append(ids, e.ID)
		}
		return nil
	}, func() {
		for _, id := range ids {
			made = append(made, l.open[id])
		}
	})
	return made, err
}

// FreeName turns the name that a new workspace would like into one that it can have: "demo", or "demo 2".
func (l *Library) FreeName(want string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.index.freeName(want)
}

func (x *index) freeName(want string) string {
	name, err := x.checkName(want, "")
	stem := cmp.Or(fmt.Sprintf("%.*s", maxName-8, Tidy(want)), "workspace")
	for n := 2; err != nil; n++ {
		name, err = x.checkName(fmt.Sprintf("%s %d", stem, n), "")
	}
	return name
}
