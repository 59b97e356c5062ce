package store

import (
	"context"
	"sync"
)

// Memory returns an empty store that lasts as long as the program.
func Memory() *Store { return newStore(&MemoryBackend{}, 1) }

// MemoryBackend is a Backend with one place. Opening it a second time is a reload. The zero value is empty.
type MemoryBackend struct {
	mu      sync.Mutex
	root    string
	objects map[ID][]byte
	used    int64
	secrets string
	cache   sync.Map
}

// Roots implements Backend.
func (m *MemoryBackend) Roots(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return []string{m.root}, nil
}

// Read implements Backend.
func (m *MemoryBackend) Read(_ context.Context, _ int, ids []ID) ([][]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	packed := make([][]byte, len(ids))
	for i, id := range ids {
		packed[i] = m.objects[id]
	}
	return packed, nil
}

// Save implements Backend.
func (m *MemoryBackend) Save(_ context.Context, save Save) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	used := m.used
	for i, id := range save.IDs {
		used += int64(len(save.Packed[i]) - len(m.objects[id]))
	}
	if m.objects == nil {
		m.objects = map[ID][]byte{}
	}
	for i, id := range save.IDs {
		m.objects[id] = save.Packed[i]
	}
	m.root, m.used = save.Root, used
	return nil
}

// Sweep implements Backend.
func (m *MemoryBackend) Sweep(_ context.Context, keep []ID) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := m.objects
	m.objects, m.used = map[ID][]byte{}, 0
	for _, id := range keep {
		m.objects[id] = all[id]
		m.used += int64(len(all[id]))
	}
	return nil
}

// Erase implements Backend.
func (m *MemoryBackend) Erase(context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.root, m.objects, m.used, m.secrets = "", nil, 0, ""
	m.cache.Clear()
	return nil
}

// Usage implements Backend.
func (m *MemoryBackend) Usage(context.Context) (Usage, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Usage{Local: Space{Used: m.used}}, nil
}

// Secrets implements Backend.
func (m *MemoryBackend) Secrets(context.Context) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.secrets, nil
}

// SetSecrets implements Backend.
func (m *MemoryBackend) SetSecrets(_ context.Context, text string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.secrets = text
	return nil
}

// CacheGet implements Backend.
func (m *MemoryBackend) CacheGet(_ context.Context, key string) ([]byte, error) {
	value, _ := m.cache.Load(key)
	data, _ := value.([]byte)
	return data, nil
}

// CachePut implements Backend.
func (m *MemoryBackend) CachePut(_ context.Context, key string, data []byte) error {
	m.cache.Store(key, append([]byte{}, data...))
	return nil
}
