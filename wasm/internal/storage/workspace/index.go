package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"buttercup/wasm/internal/storage/store"
)

// index is the store's root record. Its JSON form is stored, so a field may be added but never renamed.
type index struct {
	Active string `json:"active"`
	// Made counts the workspaces ever made, so that no id is used twice.
	Made       int     `json:"made"`
	Workspaces []entry `json:"workspaces"`
	Records    records `json:"records,omitempty"`
}

// entry is one workspace in the index.
type entry struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Now     state    `json:"now"`
	History store.ID `json:"history,omitzero"`
	Records records  `json:"records,omitempty"`
}

// state is all that undo rewinds.
type state struct {
	Tree store.ID `json:"tree,omitzero"`
	Log  log      `json:"log,omitzero"`
}

// records are small values by name. A map that is in an index is never changed.
type records map[string]json.RawMessage

func (r records) get(name string, value any) (bool, error) {
	data, ok := r[name]
	if !ok {
		return false, nil
	}
	return true, json.Unmarshal(data, value)
}

func (r *records) set(name string, value any) error {
	data, err := json.Marshal(value)
	next := records{}
	maps.Copy(next, *r)
	if next[name] = data; value == nil {
		delete(next, name)
	}
	*r = next
	return err
}

func (x *index) find(id string) (*entry, error) {
	i := slices.IndexFunc(x.Workspaces, func(e entry) bool { return e.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("there is no workspace %q; it may have been deleted", id)
	}
	return &x.Workspaces[i], nil
}

func (x *index) add(name string, now state) string {
	x.Made++
	id := fmt.Sprintf("w%d", x.Made)
	x.Workspaces = append(x.Workspaces, entry{ID: id, Name: name, Now: now})
	return id
}

// settle makes sure that there is a workspace, and that one is active.
func (x *index) settle() {
	if len(x.Workspaces) == 0 {
		x.add(firstName, state{})
	}
	if _, err := x.find(x.Active); err != nil {
		x.Active = x.Workspaces[0].ID
	}
}

func (x *index) links() (ids []store.ID) {
	for _, e := range x.Workspaces {
		ids = append(ids, e.Now.Tree, e.Now.Log.ID, e.History)
	}
	return slices.DeleteFunc(ids, store.ID.IsZero)
}

// save commits a batch with the index as edit leaves it. Readers see the new index,
// and whatever saved does, at one moment and only once the save is confirmed.
func (l *Library) save(ctx context.Context, batch *store.Batch, edit func(*index) error, saved func()) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	next := l.index
	next.Workspaces = slices.Clone(next.Workspaces)
	if err := edit(&next); err != nil {
		return err
	}
	next.settle()
	data, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if err := l.store.Commit(ctx, batch, data, next.links()); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.adopt(next)
	if saved != nil {
		saved()
	}
	return nil
}

// update saves a change to the index alone. It is small and may be what makes room, so it works in a full store.
func (l *Library) update(ctx context.Context, edit func(*index) error) error {
	return l.save(ctx, &store.Batch{Frees: true}, edit, nil)
}

// adopt makes next the index. A workspace keeps its *Workspace for as long as it exists.
func (l *Library) adopt(next index) {
	open := make(map[string]*Workspace, len(next.Workspaces))
	for _, e := range next.Workspaces {
		ws := l.open[e.ID]
		if ws == nil {
			ws = &Workspace{library: l, id: e.ID}
		}
		ws.entry, open[e.ID] = e, ws
	}
	l.index, l.open = next, open
}
