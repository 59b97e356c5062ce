package store

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// Collection falls due after as many objects were written as the last one kept,
// which bounds both the garbage and the cost per save. A large object counts as several.
const (
	minCredit    = 4096
	bytesPerDebt = 2048
)

func (s *Store) creditLimit() int { return max(minCredit, s.root.Kept) }

func debt(save Save) int {
	total := 1
	for _, packed := range save.Packed {
		total += 1 + len(packed)/bytesPerDebt
	}
	return total
}

// Collect removes the objects that no root and no Pin reaches. Saves do so by themselves from time to time;
// Collect also drops the cache, where that shares the objects' space.
func (s *Store) Collect(ctx context.Context) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if b, ok := s.backend.(interface{ dropCache(context.Context) }); ok {
		b.dropCache(ctx)
	}
	runtime.GC() // lets go of the pins that nothing holds
	return s.collect(context.WithoutCancel(ctx))
}

func (s *Store) collect(ctx context.Context) error {
	texts, err := s.backend.Roots(ctx)
	if err != nil {
		return err
	}
	start := append(s.Pinned(), s.root.Links...)
	for _, text := range texts {
		if r, err := parseRoot(text); err == nil {
			start = append(start, r.Links...)
		}
	}
	keep, err := s.reach(start)
	if err != nil {
		return err
	}
	if err := s.backend.Sweep(ctx, keep); err != nil {
		return err
	}
	s.cache.retain(keep)
	s.root.Kept, s.root.Debt = len(keep), 0
	return nil
}

// reach lists what can be reached from level. It fails if any links cannot be read, since what they
// led to would be taken for garbage. With ErrDamaged it still lists all that it found.
func (s *Store) reach(level []ID) (_ []ID, damage error) {
	seen := map[ID]bool{}
	for len(level) > 0 {
		var linked []ID
		for _, id := range level {
			if !seen[id] && id.linked() {
				linked = append(linked, id)
			}
			seen[id] = true
		}
		objects, err := s.Get(linked...)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, object := range objects {
			if object == nil {
				damage = ErrDamaged
			} else {
				level = append(level, object.Links...)
			}
		}
	}
	delete(seen, ID{})
	return slices.Collect(maps.Keys(seen)), damage
}

// Pin keeps an object and all that it reaches from collection for as long as
// the program holds the Pin. Running work thus keeps its snapshot with nothing to release.
//
// The store holds pins weakly because a vfs.Tree, which has one, is a plain value that is copied all over.
// Were they released by hand, one release too many would delete a file that is being read, and one too few
// would keep its garbage until a reload. This way the worst is that garbage stays for one more collection.
type Pin struct {
	Store *Store
	ID    ID
}

// Pin pins an object.
func (s *Store) Pin(id ID) *Pin {
	pin := &Pin{Store: s, ID: id}
	s.pins.add(pin)
	return pin
}

type pins struct {
	mu  sync.Mutex
	all []weak.Pointer[Pin]
}

func (p *pins) add(pin *Pin) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.all) == cap(p.all) {
		p.all = slices.DeleteFunc(p.all, func(w weak.Pointer[Pin]) bool { return w.Value() == nil })
	}
	p.all = append(p.all, weak.Make(pin))
}

// Pinned lists the objects that have a Pin. One that was dropped counts until Go's collector has run.
func (s *Store) Pinned() (ids []ID) {
	s.pins.mu.Lock()
	defer s.pins.mu.Unlock()
	for _, w := range s.pins.all {
		if pin := w.Value(); pin != nil {
			ids = append(ids, pin.ID)
		}
	}
	return ids
}
