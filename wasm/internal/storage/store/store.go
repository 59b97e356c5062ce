// Package store saves immutable objects, named by their hash, under one root.
// A save writes its new objects and then swaps the root, so it happens whole
// or not at all, and costs what changed. docs/storage.md describes the format.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Store is safe for concurrent use.
type Store struct {
	backend Backend
	places  int
	cache   cache
	pins    pins
	warning string
	suspect chan struct{} // tells Watch that a place may have been cleared

	attached any
	staged   *Batch // in a view that Stage made, with the pin that it was made from
	beneath  *Pin

	saving   sync.Mutex // held through a save or a collection; guards the rest
	root     root
	deflater deflater
	erased   bool
	// superseded is closed, and replaced, by each save.
	superseded chan struct{}
}

// Open reads a backend's newest root. Objects are read when they are asked for.
func Open(ctx context.Context, backend Backend) (*Store, error) {
	texts, err := backend.Roots(ctx)
	if err != nil {
		return nil, err
	}
	s := newStore(backend, len(texts))
	if s.root, err = newest(texts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] }) {
		s.root.Debt = s.creditLimit() // one place fell behind: collecting after the next save refills it
	}
	if s.root.Data != nil && texts[len(texts)-1] == "" {
		s.suspectLoss()
	}
	return s, nil
}

func newStore(backend Backend, places int) *Store {
	return &Store{backend: backend, places: places, deflater: deflater{}, suspect: make(chan struct{}, 1), superseded: make(chan struct{})}
}

// Warning is what the user should be told of this store when it opens, or "".
func (s *Store) Warning() string { return s.warning }

// Root returns the data of the last save, or nil if there has been none.
func (s *Store) Root() json.RawMessage {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.root.Data
}

// SavedAt is when the last save was made, to the millisecond after it.
func (s *Store) SavedAt() time.Time {
	s.saving.Lock()
	defer s.saving.Unlock()
	return time.UnixMilli(s.root.Generation + 1)
}

// Commit saves a batch and makes data the root; links are the objects that data refers to.
// It returns once the save is confirmed. Ending ctx does not stop it, because the
// caller could then not know which root stands.
func (s *Store) Commit(ctx context.Context, batch *Batch, data json.RawMessage, links []ID) error {
	ctx = context.WithoutCancel(ctx)
	s.saving.Lock()
	defer s.saving.Unlock()
	first := s.root.Data == nil
	if s.erased {
		return errors.New("everything was erased; reload the page")
	}
	save := Save{Frees: batch.Frees}
	for id, raw := range batch.raw {
		packed := s.deflater.pack(raw, id.Bulky())
		if id.IsReference() {
			packed = sealKept(packed, raw)
		}
		save.IDs, save.Packed = append(save.IDs, id), append(save.Packed, packed)
	}
	s.root.Refers = s.root.Refers || batch.refers
	err := s.write(ctx, save, data, links)
	if errors.Is(err, ErrFull) && s.root.Debt > 0 {
		runtime.GC() // lets go of the pins that nothing holds
		if s.collect(ctx) == nil {
			err = s.write(ctx, save, data, links)
		}
	}
	if err != nil {
		s.root.Debt += len(save.IDs) // some of it may have been written, and is garbage now
		return err
	}
	for id, raw := range batch.raw {
		object, _ := parsePlain(raw[1:], id.Bulky())
		s.cache.put(id, cached{object: object})
	}
	if b, ok := s.backend.(interface{ fellBehind() bool }); ok && b.fellBehind() && !first {
		s.root.Debt = s.creditLimit()
		s.suspectLoss()
	}
	if s.root.Debt >= s.creditLimit() && s.collect(ctx) != nil {
		s.root.Debt = 1 // the save stands; collection is tried again when it is next due
	}
	return nil
}

func (s *Store) write(ctx context.Context, save Save, data json.RawMessage, links []ID) (err error) {
	// Following the clock keeps the latest save the highest even if it was made while one place was out of reach.
	s.root.Generation = max(s.root.Generation+1, time.Now().UnixMilli())
	next := s.root
	next.Data, next.Links = data, links
	next.Debt += debt(save)
	if save.Root, err = next.encode(); err != nil {
		return err
	}
	if err := s.backend.Save(ctx, save); err != nil {
		return err
	}
	close(s.superseded)
	s.root, s.superseded = next, make(chan struct{})
	return nil
}

// Erase removes everything, keys included. The store takes no save afterwards.
func (s *Store) Erase(ctx context.Context) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	err := s.backend.Erase(context.WithoutCancel(ctx))
	s.erased = err == nil
	return err
}

// Usage says how full the store is.
func (s *Store) Usage(ctx context.Context) (Usage, error) { return s.backend.Usage(ctx) }

// Secrets returns what SetSecrets saved, or "".
func (s *Store) Secrets(ctx context.Context) (string, error) { return s.backend.Secrets(ctx) }

// SetSecrets saves a text outside the root, in one place alone.
func (s *Store) SetSecrets(ctx context.Context, text string) error {
	return s.backend.SetSecrets(context.WithoutCancel(ctx), text)
}

// CacheGet returns what CachePut kept under key, if it is still there.
func (s *Store) CacheGet(ctx context.Context, key string) ([]byte, bool) {
	data, err := s.backend.CacheGet(ctx, key)
	return data, err == nil && data != nil
}

// CachePut keeps bytes that can be had again, such as a download. They may be dropped at any time,
// so a failure to keep them is not reported.
func (s *Store) CachePut(ctx context.Context, key string, data []byte) {
	_ = s.backend.CachePut(ctx, key, data)
}
