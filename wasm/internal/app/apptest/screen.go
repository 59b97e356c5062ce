package apptest

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/app"
	"buttercup/wasm/internal/protocol"
)

// Screen is a client that keeps its events, and the transcript and the files as a page would draw them.
// It fails the test if an event is out of order, or is about a chat that is not on screen.
type Screen struct {
	*app.Client

	mu     sync.Mutex
	events []protocol.Envelope
	where  protocol.Where
	items  []protocol.Item
	paths  map[string]bool
}

func (tab *Tab) connect(also protocol.Sink) *Screen {
	s := &Screen{paths: map[string]bool{}}
	s.Client = tab.App.Connect(func(e protocol.Envelope) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, e)
		assert.Equal(tab.T, len(s.events), e.Seq)
		if s.draw(e) {
			assert.Equal(tab.T, s.where, e.Where, "%T", e.Event)
		}
		also(e.Event)
	})
	return s
}

// draw reports whether the event is one that only the chat on screen may send.
func (s *Screen) draw(envelope protocol.Envelope) bool {
	at := func(id string) int {
		return slices.IndexFunc(s.items, func(item protocol.Item) bool { return item.ID == id })
	}
	switch e := envelope.Event.(type) {
	case protocol.Workspaces:
		s.where = envelope.Where
	case protocol.Transcript:
		s.items = slices.Clone(e.Items)
	case protocol.Item:
		if i := at(e.ID); i >= 0 {
			s.items[i] = e
		} else {
			s.items = append(s.items, e)
		}
	case protocol.Delta:
		if i := at(e.ID); i >= 0 {
			s.items[i].Text += e.Text
		}
	case protocol.Retract:
		s.items = slices.DeleteFunc(s.items, func(item protocol.Item) bool { return item.ID == e.ID })
	case protocol.Files:
		if e.Reset {
			clear(s.paths)
		}
		for _, f := range e.Put {
			s.paths[f.Path] = true
		}
		for _, path := range e.Removed {
			delete(s.paths, path)
		}
	case protocol.Status, protocol.Queue, protocol.Todos, protocol.Draft, protocol.Buffers:
	default:
		return false
	}
	return true
}

// Where names the chat on screen.
func (s *Screen) Where() protocol.Where {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.where
}

// Items is the transcript or, given kinds, its items of those.
func (s *Screen) Items(kinds ...protocol.ItemKind) []protocol.Item {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.items), func(item protocol.Item) bool { return len(kinds) > 0 && !slices.Contains(kinds, item.Kind) })
}

// Texts is the texts of Items.
func (s *Screen) Texts(kinds ...protocol.ItemKind) (texts []string) {
	for _, item := range s.Items(kinds...) {
		texts = append(texts, item.Text)
	}
	return texts
}

// Said is what the user and the model have said in the transcript.
func (s *Screen) Said() []string { return s.Texts(protocol.UserItem, protocol.AssistantItem) }

// Shown is all the text of the transcript.
func (s *Screen) Shown() string { return strings.Join(s.Texts(), "\n") }

// Paths is the FILES panel, sorted.
func (s *Screen) Paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.paths))
}

// Events lists all that the client has been sent.
func (s *Screen) Events() []protocol.Envelope {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Heard lists the events of one type.
func Heard[E protocol.Event](s *Screen) (all []E) {
	for _, envelope := range s.Events() {
		if e, ok := envelope.Event.(E); ok {
			all = append(all, e)
		}
	}
	return all
}

// Last is the newest event of one type, or the zero value.
func Last[E protocol.Event](s *Screen) (last E) {
	if all := Heard[E](s); len(all) > 0 {
		return all[len(all)-1]
	}
	return last
}
