package store

import "context"

// InPage reports whether this is a browser's store.
func (s *Store) InPage() bool {
	_, ok := s.backend.(*pageBackend)
	return ok
}

// Generation names the last save, and is 0 if there has been none. The channel is closed by the next.
func (s *Store) Generation() (int64, <-chan struct{}) {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.root.Generation, s.superseded
}

// CacheDerived is CachePut for what was made from one generation's data. It keeps nothing if there has been
// a save since, or if everything was erased.
func (s *Store) CacheDerived(ctx context.Context, generation int64, key string, data []byte) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.root.Generation == generation && !s.erased {
		s.CachePut(ctx, key, data)
	}
}
