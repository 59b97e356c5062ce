package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// Workspace is one project: a vfs.FS, a conversation, and the undo history of both.
type Workspace struct {
	library  *Library
	id       string
	changing sync.Mutex // held through a change and the calls to its watchers

	entry      entry         // as last saved
	unsaved    []llm.Message // the end of the conversation, waiting for a save that succeeds
	checkpoint checkpoint
	watchers   []func(before, after vfs.Tree)
	mirror     Mirror // may be nil; guarded by changing
}

// ID never changes, and is never given to another workspace.
func (w *Workspace) ID() string { return w.id }

// Name is what the user calls the workspace.
func (w *Workspace) Name() string { return w.saved().Name }

func (w *Workspace) saved() entry {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	return w.entry
}

// Tree implements vfs.FS.
func (w *Workspace) Tree() vfs.Tree {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	return vfs.At(w.library.store, w.entry.Now.Tree)
}

// Open implements fs.FS.
func (w *Workspace) Open(name string) (fs.File, error) { return w.Tree().Open(name) }

// Stat implements fs.StatFS.
func (w *Workspace) Stat(name string) (fs.FileInfo, error) { return w.Tree().Stat(name) }

// Apply implements vfs.FS.
func (w *Workspace) Apply(ctx context.Context, changes ...vfs.Change) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	frees := !slices.ContainsFunc(changes, func(c vfs.Change) bool { return !c.Remove })
	return w.change(ctx, frees, func(d *draft) error {
		tree, err := vfs.At(d.store, d.now.Tree).Edit(&d.batch, changes...)
		if err == nil {
			d.advance(state{Tree: tree, Log: d.now.Log})
			d.wrote = !frees
		}
		return err
	})
}

// Watch has fn called after each change to the files, undo included, in order.
// fn may read the workspace and set records, but must not change it otherwise.
func (w *Workspace) Watch(fn func(before, after vfs.Tree)) {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	w.watchers = append(w.watchers, fn)
}

// Len is the number of messages in the conversation.
func (w *Workspace) Len() int {
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	return w.entry.Now.Log.Len + len(w.unsaved)
}

// Messages reads a range of the conversation. What the messages refer to is shared and
// must not be changed. A note that names the loss stands in for a damaged message.
func (w *Workspace) Messages(from, to int) ([]llm.Message, error) {
	w.library.mu.Lock()
	saved, unsaved := w.entry.Now.Log, w.unsaved
	pin := w.library.store.Pin(saved.ID)
	w.library.mu.Unlock()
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

// Append adds to the conversation. If the save fails the messages still count, and go with the next save.
func (w *Workspace) Append(ctx context.Context, messages ...llm.Message) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.library.mu.Lock()
	w.unsaved = append(w.unsaved, messages...)
	w.library.mu.Unlock()
	return w.change(ctx, false, func(*draft) error { return nil })
}

// Queue adds a message to the conversation without saving it. It goes with the next save, which an empty Append
// forces. The function that is returned reports whether it is still waiting.
func (w *Workspace) Queue(m llm.Message) (waiting func() bool) {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.library.mu.Lock()
	defer w.library.mu.Unlock()
	w.unsaved = append(w.unsaved, m)
	index := w.entry.Now.Log.Len + len(w.unsaved) - 1
	return func() bool { return w.saved().Now.Log.Len <= index }
}

// Clear empties the conversation.
func (w *Workspace) Clear(ctx context.Context) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	return w.change(ctx, true, func(d *draft) error {
		d.advance(state{Tree: d.now.Tree})
		d.unsaved = nil
		return nil
	})
}

// Record is Library.Record for this workspace's own records.
func (w *Workspace) Record(name string, value any) (bool, error) {
	return w.saved().Records.get(name, value)
}

// SetRecord is Library.SetRecord for a value that is deleted with this workspace. Backups leave it out.
func (w *Workspace) SetRecord(ctx context.Context, name string, value any) error {
	return w.library.update(ctx, func(x *index) error {
		e, err := x.find(w.id)
		if err != nil {
			return err
		}
		return e.Records.set(name, value)
	})
}

// change saves the waiting messages and what edit does. An edit that frees space
// is not held up by messages that do not fit. The caller holds w.changing.
func (w *Workspace) change(ctx context.Context, frees bool, edit func(*draft) error) error {
	before, waiting := w.Tree(), len(w.unsaved) > 0
	err := w.try(ctx, frees && !waiting, true, edit)
	if errors.Is(err, store.ErrFull) && frees && waiting {
		err = w.try(ctx, true, false, edit)
	}

	w.library.mu.Lock()
	if err != nil && w.checkpoint.after == len(w.unsaved) {
		w.checkpoint = checkpoint{} // its change was refused, and the next one must not take its label
	}
	watchers := w.watchers
	w.library.mu.Unlock()

	if after := w.Tree(); after.ID() != before.ID() {
		for _, watch := range watchers {
			watch(before, after)
		}
	}
	return err
}

func (w *Workspace) try(ctx context.Context, frees, withMessages bool, edit func(*draft) error) error {
	saved := w.saved()
	past, err := loadHistory(w.library.store, saved.History)
	if err != nil {
		return err
	}
	d := &draft{store: w.library.store, now: saved.Now, history: past, checkpoint: w.checkpoint, unsaved: w.unsaved}
	d.batch.Frees = frees
	if withMessages {
		if err := d.flush(); err != nil {
			return err
		}
	}
	if err := edit(d); err != nil {
		return err
	}
	settle := func() { w.unsaved, w.checkpoint = d.unsaved, d.checkpoint }
	if d.now == saved.Now && !d.rewritten && !d.wrote {
		w.library.mu.Lock()
		defer w.library.mu.Unlock()
		settle()
		return nil
	}
	was := w.former(saved)
	err = w.library.save(ctx, &d.batch, func(x *index) error {
		e, err := x.find(w.id)
		if err != nil {
			return err
		}
		if e.Now = d.now; d.rewritten {
			e.History, err = d.history.put(&d.batch)
		}
		return err
	}, settle)
	if err != nil {
		return err
	}
	return w.show(ctx, d, was)
}
