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
	Name     string
	Files    []vfs.Change
	Messages []llm.Message
}

// Contents reads all that survives of a workspace. Beside it, it says what is lost.
func (w *Workspace) Contents() (c Contents, lost []string, err error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	saved := w.saved()
	c.Name = saved.Name
	c.Files, lost = w.Tree().All()
	if c.Messages, err = w.Messages(0, w.Len()); err != nil {
		return c, nil, err
	}
	damaged := 0
	for _, m := range c.Messages {
		if hasLoss(m) {
			damaged++
		}
	}
	if damaged > 0 {
		lost = append(lost, fmt.Sprintf("%d of the conversation's %d messages cannot be read in full", damaged, len(c.Messages)))
	}
	if h, _ := w.history(); !saved.History.IsZero() && len(h.Undo)+len(h.Redo) == 0 {
		lost = append(lost, "the undo history cannot be read")
	}
	return c, lost, nil
}

// Restore adds workspaces from elsewhere, all or none. One whose name is taken gets a number, and
// the empty workspace that a library starts with makes way if it is all there is.
func (l *Library) Restore(ctx context.Context, all ...Contents) ([]*Workspace, error) {
	first, unused := l.Active().ID(), l.Active().Len() == 0
	return l.add(ctx, all, func(x *index, name string) (string, error) {
		if e := x.Workspaces[0]; unused && len(x.Workspaces) == 1 && e.ID == first && e.untouched() {
			x.Workspaces = nil
		}
		return x.freeName(name), nil
	})
}

func (e entry) untouched() bool { return e.Name == firstName && e.Now == state{} && e.History.IsZero() }

func (l *Library) add(ctx context.Context, all []Contents, pick func(*index, string) (string, error)) (made []*Workspace, err error) {
	var batch store.Batch
	states := make([]state, len(all))
	for i, c := range all {
		if states[i].Tree, err = (vfs.Tree{}).Edit(&batch, c.Files...); err != nil {
			return nil, err
		}
		if states[i].Log, err = (log{}).append(l.store, &batch, c.Messages); err != nil {
			return nil, err
		}
	}
	var ids []string
	err = l.save(ctx, &batch, func(x *index) error {
		for i, c := range all {
			name, err := pick(x, c.Name)
			if err != nil {
				return err
			}
			ids = append(ids, x.add(name, states[i]))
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
	stem := cmp.Or(fmt.Sprintf("%.*s", maxName-8, tidy(want)), "workspace")
	for n := 2; err != nil; n++ {
		name, err = x.checkName(fmt.Sprintf("%s %d", stem, n), "")
	}
	return name
}
