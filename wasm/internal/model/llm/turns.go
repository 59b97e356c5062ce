package llm

import (
	"bytes"
	"slices"
)

// Turns cuts a log into stretches that can be repaired one after another. Each but the first, which may be
// empty, starts with a reply that Repair keeps whatever follows.
func Turns(log []Message) [][]Message {
	turns, from := make([][]Message, 0, len(log)/2+1), 0
	for i := range log {
		if log[i].isSureToBeSent() {
			turns, from = append(turns, log[from:i]), i
		}
	}
	return append(turns, log[from:])
}

func (m *Message) isSureToBeSent() bool {
	return m.Role == Assistant && slices.ContainsFunc(m.Parts, func(p Part) bool {
		return p.says() || p.Type == CallPart && p.Call != nil && m.Stop != StopAborted
	})
}

// Repairer does turn by turn what Repair does at once.
type Repairer struct {
	To    Origin
	taken map[string]bool
}

// Turn is one that a Repairer has repaired.
type Turn struct {
	logged []Message
	ids    []string // that its calls were given
}

// Repair repairs the next turn.
func (r *Repairer) Repair(logged []Message, first bool) (Turn, []Message) {
	if r.taken == nil {
		r.taken = map[string]bool{}
	}
	h := history{to: r.To, taken: r.taken, follows: !first}
	h.add(logged)
	var turn Turn
	for _, m := range logged {
		m.Parts = slices.Clone(m.Parts) // its owner may go on to change it
		turn.logged = append(turn.logged, m)
	}
	for _, m := range h.messages {
		for _, call := range m.Calls() {
			turn.ids = append(turn.ids, call.ID)
		}
	}
	return turn, h.messages
}

// Forget takes back the last turns.
func (r *Repairer) Forget(turns []Turn) {
	for _, turn := range turns {
		for _, id := range turn.ids {
			delete(r.taken, id)
		}
	}
}

// Is reports whether some messages of a log are the turn's, in all that can reach a model.
func (t Turn) Is(logged []Message) bool {
	if len(logged) != len(t.logged) {
		return false
	}
	for i := range logged {
		a, b := &logged[i], &t.logged[i]
		if a.Role != b.Role || a.Origin != b.Origin || a.Stop != b.Stop || !slices.EqualFunc(a.Parts, b.Parts, samePart) {
			return false
		}
	}
	return true
}

func samePart(a, b Part) bool {
	return a.Type == b.Type && a.Text == b.Text && bytes.Equal(a.Replay, b.Replay) &&
		(a.Image == b.Image || a.Image != nil && b.Image != nil && sameImage(*a.Image, *b.Image)) &&
		(a.Call == b.Call || a.Call != nil && b.Call != nil && sameCall(a.Call, b.Call)) &&
		(a.Result == b.Result || a.Result != nil && b.Result != nil && sameResult(a.Result, b.Result))
}

func sameImage(a, b Image) bool { return a.MediaType == b.MediaType && bytes.Equal(a.Data, b.Data) }

func sameCall(a, b *Call) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Broken == b.Broken && bytes.Equal(a.Args, b.Args)
}

func sameResult(a, b *Result) bool {
	return a.CallID == b.CallID && a.Text == b.Text && a.IsError == b.IsError && slices.EqualFunc(a.Images, b.Images, sameImage)
}
