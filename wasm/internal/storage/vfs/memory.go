package vfs

import (
	"context"
	"io/fs"
	"sync"
	"sync/atomic"

	"buttercup/wasm/internal/storage/store"
)

// Memory returns files that last as long as the program. It panics on a path that cannot be written.
func Memory(files map[string]string) FS {
	m := &memory{store: store.Memory()}
	m.tree.Store(&Tree{})
	var changes []Change
	for name, text := range files {
		changes = append(changes, Change{Path: name, Data: []byte(text)})
	}
	if err := m.Apply(context.Background(), changes...); err != nil {
		panic(err)
	}
	return m
}

type memory struct {
	store  *store.Store
	saving sync.Mutex
	tree   atomic.Pointer[Tree]
}

func (m *memory) Tree() Tree                            { return *m.tree.Load() }
func (m *memory) Open(name string) (fs.File, error)     { return m.Tree().Open(name) }
func (m *memory) Stat(name string) (fs.FileInfo, error) { return m.Tree().Stat(name) }

func (m *memory) Apply(ctx context.Context, changes ...Change) error {
	m.saving.Lock()
	defer m.saving.Unlock()
	var batch store.Batch
	id, err := m.Tree().Edit(&batch, changes...)
	if err != nil {
		return err
	}
	if err := m.store.Commit(ctx, &batch, nil, []store.ID{id}); err != nil {
		return err
	}
	tree := At(m.store, id)
	m.tree.Store(&tree)
	return nil
}
