package wire

import (
	"bytes"
	"slices"
	"sync"

	"buttercup/wasm/internal/model/llm"
)

// History keeps what a client made of each turn of its last request, since the next nearly always begins with
// the same turns. The zero value is ready, and safe for concurrent use.
type History[T any] struct {
	mu       sync.Mutex
	key      any
	repairer llm.Repairer
	turns    []llm.Turn
	made     []T
}

// Encode repairs a log, and gives what encode makes of each turn, given what it made of those before.
// The key must change with whatever else encode depends on. What is returned must not be changed.
func (h *History[T]) Encode(log []llm.Message, to llm.Origin, key any, encode func(turn []llm.Message, before []T) T) []T {
	h.mu.Lock()
	defer h.mu.Unlock()
	if key != h.key || to != h.repairer.To {
		h.key, h.repairer, h.turns, h.made = key, llm.Repairer{To: to}, nil, nil
	}
	turns, same := llm.Turns(log), 0
	for same < min(len(turns), len(h.turns)) && h.turns[same].Is(turns[same]) {
		same++
	}
	if same < len(h.turns) {
		h.repairer.Forget(h.turns[same:])
		h.turns, h.made = slices.Clone(h.turns[:same]), slices.Clone(h.made[:same])
	}
	for _, logged := range turns[same:] {
		turn, repaired := h.repairer.Repair(logged, len(h.turns) == 0)
		h.turns = append(h.turns, turn)
		h.made = append(h.made, encode(repaired, h.made))
	}
	return h.made
}

// Tools keeps the encoded tools of a client's last request. The zero value is ready, and safe for concurrent use.
type Tools struct {
	mu      sync.Mutex
	specs   []llm.ToolSpec
	encoded Items
}

// Encode gives the items that declare makes of the tools.
func (t *Tools) Encode(specs []llm.ToolSpec, declare func(llm.ToolSpec) any) Items {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.EqualFunc(specs, t.specs, sameTool) {
		var all []any
		for _, spec := range specs {
			all = append(all, declare(spec))
		}
		t.specs, t.encoded = slices.Clone(specs), Encode(all)
	}
	return t.encoded
}

func sameTool(a, b llm.ToolSpec) bool {
	return a.Name == b.Name && a.Description == b.Description && bytes.Equal(a.Schema, b.Schema)
}
