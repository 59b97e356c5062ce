package toolchain

import (
	"maps"
	"slices"
	"sync"
)

// Needs is what a job has asked of the core. A page that is linked again needs nearly the same, and asking
// for it piece by piece would take longer than linking it. The zero value is empty.
type Needs struct {
	mu sync.Mutex
	// files holds the lookups that the job has made, and cached what it has read of the cache or put there.
	files  map[lookup]bool
	cached map[string][]byte

	// These come from the job before.
	ready   map[lookup]answer
	earlier map[string][]byte
}

// Like gives a Host that has at hand what an earlier job needed, if there was one, and notes what this one needs.
// The files are asked for anew, all at once. What the cache held is taken to hold still.
func (h Host) Like(earlier *Needs) (Host, *Needs) {
	needs := &Needs{files: map[lookup]bool{}, cached: map[string][]byte{}, ready: map[lookup]answer{}}
	if earlier != nil {
		earlier.mu.Lock()
		lookups := slices.Collect(maps.Keys(earlier.files))
		needs.earlier = maps.Clone(earlier.cached)
		earlier.mu.Unlock()
		for i, found := range h.findMany(lookups) {
			needs.ready[lookups[i]] = found
		}
	}
	h.needs = needs
	return h, needs
}

// file notes a lookup, and gives its answer if that is at hand. A nil Needs has none.
func (n *Needs) file(l lookup) answer {
	if n == nil {
		return answer{}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.files) < aheadCount {
		n.files[l] = true
	}
	return n.ready[l]
}

func (n *Needs) recall(key string) (data []byte, ok bool) {
	if n != nil {
		data, ok = n.earlier[key]
	}
	return data, ok
}

func (n *Needs) keep(key string, data []byte) {
	if n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.cached[key] = data
	}
}
