package sandbox

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	localArea    = "localStorage"
	sessionArea  = "sessionStorage"
	cookieArea   = "cookies"
	databaseArea = "indexedDB"

	// maxStorage is the most bytes of one area: what js/inner/frame/standins.js allows, were each character three.
	maxStorage = 3_000_000
	// saveAfter keeps a game that stores its score at every frame from saving as often.
	saveAfter = 300 * time.Millisecond
)

// storage is the localStorage, cookies and IndexedDB that one workspace's pages share. It lies outside undo.
type storage struct {
	mu      sync.Mutex
	kept    map[string]map[string]string // by area; nil until first used. An area's map is never changed.
	unsaved bool
}

func (p *Preview) cacheKey() string { return "preview/" + p.Workspace }

// areas gives each area's contents.
func (s *storage) areas(ctx context.Context, p *Preview) map[string]map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil {
		data, _ := p.Cache.CacheGet(context.WithoutCancel(ctx), p.cacheKey())
		if json.Unmarshal(data, &s.kept) != nil || s.kept == nil {
			s.kept = map[string]map[string]string{}
		}
	}
	return maps.Clone(s.kept)
}

func (s *storage) keys(ctx context.Context, p *Preview) []string {
	return slices.Sorted(maps.Keys(s.areas(ctx, p)[localArea]))
}

func (s *storage) set(p *Preview, area string, items map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept[area] = items
	if !s.unsaved {
		s.unsaved = true
		time.AfterFunc(saveAfter, func() { s.save(p) })
	}
}

func (s *storage) save(p *Preview) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved {
		data, _ := json.Marshal(s.kept) // maps of strings cannot fail
		p.Cache.CachePut(context.Background(), p.cacheKey(), data)
		s.unsaved = false
	}
}

// store takes the new contents of one area from the page.
func (t *tab) store(note Note) {
	size := 0
	for key, value := range note.Items {
		size += len(key) + len(value)
	}
	switch {
	case size > maxStorage:
	case note.Area == sessionArea:
		t.session.Store(&note.Items)
	case note.Area == localArea || note.Area == cookieArea || note.Area == databaseArea:
		t.storage.set(t.Preview, note.Area, note.Items)
	}
}

// ClearStorage empties the pages' localStorage, cookies and IndexedDB. It closes the page, which would write them back.
func (p *Preview) ClearStorage() {
	p.Close(errCleared)
	p.storage.mu.Lock()
	p.storage.kept, p.storage.unsaved = map[string]map[string]string{}, true
	p.storage.mu.Unlock()
	p.storage.save(p)
}
