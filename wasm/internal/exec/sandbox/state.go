package sandbox

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/protocol"
)

// maxRoutes bounds what is kept of one frame's history.
const maxRoutes = 200

var errAsking = errors.New("the page is waiting for the user to answer a dialog; try again when they have")

// pageState is what a frame has said of itself since it was mounted.
type pageState struct {
	mu sync.Mutex
	// visits are the frame's own history, up to where it is now.
	visits []visit
	shown  protocol.PreviewPage
	// typed holds "user" and "agent" once each has filled something in.
	typed []string
	// asking is true while a dialog holds the frame's thread. interrupt ends the question that waits for that thread.
	asking    bool
	interrupt context.CancelCauseFunc
}

// history lists the frame's visits. The last is where it is now.
func (f *frame) history() []visit {
	f.state.mu.Lock()
	defer f.state.mu.Unlock()
	return slices.Clone(f.state.visits)
}

func (f *frame) here() visit {
	visits := f.history()
	return visits[len(visits)-1]
}

// change alters the state, and tells the pane if that concerns it.
func (f *frame) change(alter func(*pageState)) {
	s := &f.state
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.shown
	alter(s)
	if s.shown.Route = s.visits[len(s.visits)-1].route(); s.shown != before && f.life.Err() == nil {
		f.tab.Emit(s.shown)
	}
}

// take notes what a frame says of itself.
func (s *pageState) take(note Note) {
	switch note.Kind {
	case "route":
		if next := s.visits[0]; strings.HasPrefix(note.Text, root) {
			next.address = note.Text
			s.visits = append(s.visits[:max(min(note.Depth, len(s.visits), maxRoutes), 0)], next)
		}
	case "empty", "filled":
		s.shown.Empty = note.Kind == "empty"
	case "typed":
		if len(s.typed) < 2 {
			s.typed = append(s.typed, note.Text)
		}
	case "asking", "answered":
		if s.asking = note.Kind == "asking"; s.asking && s.interrupt != nil {
			s.interrupt(errAsking)
		}
	}
}

func (f *frame) typedBy(who string) bool {
	f.state.mu.Lock()
	defer f.state.mu.Unlock()
	return slices.Contains(f.state.typed, who)
}

// isAsking reports whether the open page has a dialog up. Another page would have to wait for the same thread.
func (p *Preview) isAsking() bool {
	_, f := p.open()
	if f == nil {
		return false
	}
	f.state.mu.Lock()
	defer f.state.mu.Unlock()
	return f.state.asking
}

// unlessAsking gives a context that ends when a dialog opens, or at once if one is open.
func (f *frame) unlessAsking(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	f.state.mu.Lock()
	defer f.state.mu.Unlock()
	if f.state.interrupt = cancel; f.state.asking {
		cancel(errAsking)
	}
	return ctx, cancel
}
