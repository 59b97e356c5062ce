package workspace

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/storage/store"
)

// Format 1 had one conversation for each workspace, which becomes its first chat. The upgrade is made in memory and
// writes nothing: the first save swaps the root as any other does, so a crash leaves either format, whole.

func (x *index) upgrade(s *store.Store) {
	for i := range x.Workspaces {
		if e := &x.Workspaces[i]; e.Format1 != nil {
			old := e.Format1.upgraded()
			const enough = 16                                                             // notes may come before the first line
			start, _ := old.Log.read(s.Pin(old.Log.ID), 0, min(old.Log.Len, enough), nil) // it can do without a title
			old.FirstLine = firstLine(start)
			e.Tree, e.Format1 = old.Tree, nil
			e.addChat(e.ID, chatEntry{conversation: old.conversation})
		}
	}
}

func (s state) upgraded() state {
	if s.Seen = s.Tree; s.Log.Len > 0 {
		s.Plan = unknownPlan
	}
	return s
}

// upgraded gives the steps ids below 0, which no later step has, and the kinds that their labels stood for.
func (h history) upgraded(workspace string) history {
	if last(h.Undo).ID != 0 || last(h.Redo).ID != 0 {
		return h
	}
	h.Undo, h.Redo = slices.Clone(h.Undo), slices.Clone(h.Redo)
	id := 0
	for _, marks := range [][]mark{h.Undo, h.Redo} {
		for i := range marks {
			m := &marks[i]
			id--
			if m.ID, m.Chat, m.State = id, chatID(workspace, 1), m.State.upgraded(); strings.HasPrefix(m.Label, "the request ") {
				m.Kind = Request
			}
		}
	}
	return h
}
