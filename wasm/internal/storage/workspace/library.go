// Package workspace keeps a user's work: for each workspace its files, its
// chats and its undo history, and beside them the settings and the keys.
// Everything is safe for concurrent use, and a change returns once it is saved.
package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	firstName = "main"
	maxName   = 80
)

// Library is all the workspaces of one store. There is always at least one.
type Library struct {
	store  *store.Store
	saving sync.Mutex // held through a save

	mu    sync.Mutex // never held while storage is waited for; also guards the fields of each Workspace and Chat
	index index
	open  map[string]*Workspace
	shown string // may be newer than the index's
}

// Open reads the list of workspaces and, but from a store of format 1, nothing of what is in them. It writes nothing.
func Open(_ context.Context, s *store.Store) (*Library, error) {
	var saved index
	if data := s.Root(); data != nil {
		if err := json.Unmarshal(data, &saved); err != nil {
			return nil, fmt.Errorf("the list of workspaces cannot be read: %w", err)
		}
	}
	saved.upgrade(s)
	saved.settle()
	l := &Library{store: s}
	l.adopt(saved)
	return l, nil
}

// List returns the workspaces, oldest first.
func (l *Library) List() []*Workspace {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := make([]*Workspace, len(l.index.Workspaces))
	for i, e := range l.index.Workspaces {
		all[i] = l.open[e.ID]
	}
	return all
}

// LastShown returns the workspace that a client last turned to.
func (l *Library) LastShown() *Workspace {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open[l.shown]
}

// Add makes a workspace with files, in one save and with no undo step.
func (l *Library) Add(ctx context.Context, name string, files ...vfs.Change) (*Workspace, error) {
	made, err := l.add(ctx, []Contents{{Name: name, Files: files}},
		func(x *index, name string) (string, error) { return x.checkName(name, "") })
	if err != nil {
		return nil, err
	}
	return made[0], nil
}

// Rename names a workspace anew.
func (l *Library) Rename(ctx context.Context, id, name string) error {
	return l.update(ctx, func(x *index) error {
		e, err := x.find(id)
		if err == nil {
			e.Name, err = x.checkName(name, id)
		}
		return err
	})
}

// Delete removes a workspace for good. If it was the last, an empty one takes its place.
func (l *Library) Delete(ctx context.Context, id string) error {
	return l.update(ctx, func(x *index) error {
		_, err := x.find(id)
		x.Workspaces = slices.DeleteFunc(x.Workspaces, func(e entry) bool { return e.ID == id })
		return err
	})
}

// checkName tidies a name for the workspace self, and refuses one that could not be told from another's.
func (x *index) checkName(name, self string) (string, error) {
	switch name = Tidy(name); {
	case name == "":
		return "", errors.New("a workspace needs a name")
	case utf8.RuneCountInString(name) > maxName:
		return "", fmt.Errorf("a workspace's name can have %d characters at most", maxName)
	}
	for _, e := range x.Workspaces {
		if e.ID != self && strings.EqualFold(e.Name, name) {
			return "", fmt.Errorf("there is already a workspace named %s", e.Name)
		}
	}
	return name, nil
}

// Tidy gives a name its one spelling: composed, with single spaces and no control character.
func Tidy(name string) string {
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return norm.NFC.String(strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "?"), blank), " "))
}

// Record reads what SetRecord saved into value, and reports whether there was anything.
func (l *Library) Record(name string, value any) (bool, error) {
	l.mu.Lock()
	all := l.index.Records
	l.mu.Unlock()
	return all.get(name, value)
}

// SetRecord saves a value as JSON, outside undo; nil removes it. Every save rewrites every record, so keep them small.
func (l *Library) SetRecord(ctx context.Context, name string, value any) error {
	return l.update(ctx, func(x *index) error { return x.Records.set(name, value) })
}

// Secrets reads what SetSecrets saved into value. Secrets that are damaged count as none: they can be typed again.
func (l *Library) Secrets(value any) error {
	text, err := l.store.Secrets(context.Background())
	if err != nil || !json.Valid([]byte(text)) {
		return err
	}
	return json.Unmarshal([]byte(text), value)
}

// SetSecrets saves a value as JSON where no second copy, backup or export reaches it.
func (l *Library) SetSecrets(ctx context.Context, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return l.store.SetSecrets(ctx, string(data))
}
