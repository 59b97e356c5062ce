package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"buttercup/wasm/internal/platform/bridge"
)

// clearingTime is how long a browser is given to finish clearing a site's data, once it has begun.
const clearingTime = time.Second

// Watch looks after a browser's store until ctx ends. When IndexedDB has been cleared, before the start or
// since, it writes back all that memory and localStorage still hold. It then calls lost if that was not
// everything, with the error if the writing failed. For any other store it returns at once.
func (s *Store) Watch(ctx context.Context, lost func(error)) {
	b, ok := s.backend.(*pageBackend)
	if !ok {
		return
	}
	go func() {
		for b.awaitClearing(ctx) == nil {
			s.suspectLoss()
		}
	}()
	for known := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.suspect:
		}
		missing, err := s.writeBack(ctx, b)
		if err != nil || missing > known {
			lost(err)
		}
		known = missing
	}
}

func (s *Store) suspectLoss() {
	select {
	case s.suspect <- struct{}{}:
	default: // it is suspected already
	}
}

// awaitClearing returns when the browser has closed IndexedDB and left localStorage.
// Whoever clears both means the data to go, so nothing is written until they save again.
func (b *pageBackend) awaitClearing(ctx context.Context) error {
	if b.local == nil || b.database == nil {
		return errors.ErrUnsupported
	}
	for {
		if _, err := bridge.Ask[any](ctx, b.page, "storage.closed", nil); err != nil {
			return err
		}
		time.Sleep(clearingTime)
		if root, err := b.local.root(ctx); root != "" || err != nil {
			return err
		}
	}
}

// writeBack completes the place that confirms saves, and counts the objects that it could not find.
func (s *Store) writeBack(ctx context.Context, b *pageBackend) (missing int, err error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.erased || s.root.Data == nil {
		return 0, nil
	}
	wanted, err := s.reach(append(s.Pinned(), s.root.Links...))
	if err != nil && !errors.Is(err, ErrDamaged) {
		return 0, err
	}
	target := b.places[len(b.places)-1]
	lacking, err := target.lacks(ctx, wanted)
	if err != nil {
		return 0, err
	}
	var remembered Save
	elsewhere := slices.DeleteFunc(lacking, func(id ID) bool {
		hit, ok := s.cache.get(id)
		if ok {
			remembered.IDs = append(remembered.IDs, id)
			remembered.Packed = append(remembered.Packed, s.deflater.pack(hit.object.raw(), id.Bulky()))
		}
		return ok
	})
	if len(b.places) == 2 {
		if err := b.refill(ctx, b.local, b.database, elsewhere); err != nil {
			return 0, err
		}
	}
	if err := s.write(ctx, remembered, s.root.Data, s.root.Links); err != nil {
		return 0, err
	}
	b.behind = false // that write found the place without a root
	lacking, err = target.lacks(ctx, wanted)
	return len(lacking), err
}

func (p place) lacks(ctx context.Context, wanted []ID) ([]ID, error) {
	names, err := p.list(ctx)
	_, missing := compare(names, wanted)
	return missing, err
}
