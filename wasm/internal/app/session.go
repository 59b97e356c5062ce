package app

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/tools/tool"
)

// errStopped is the cause with which STOP ends a context.
var errStopped = errors.New("stopped")

// session is a workspace at work. It runs one thing at a time, and draws only while it is on screen.
type session struct {
	app     *App
	ws      *workspace.Workspace
	live    *transcript.Live
	network *network
	edits   edits
	sandbox sandboxState
	sources func() []tool.Source // made on first use
	turn    chan struct{}        // full while something runs

	kitCache   kitCache
	refused    []string     // the models of config.yaml that the user has denied; only the holder of turn uses it
	scheduling sync.Mutex   // held while the ledger changes
	beating    atomic.Bool  // a card runs, or waits for its turn
	asking     atomic.Int32 // how many questions wait for the user

	mu          sync.Mutex
	cancel      context.CancelCauseFunc
	status      protocol.Status
	request     *request  // the one that is running
	heldUntil   time.Time // no card runs before it, while there is something to redo
	namedWindow int       // the window of the model that config.yaml names, while that is in use
	unsaved     bool      // the last message could not be saved, and the user has been told
}

func (a *App) active() *session { return a.session(a.library.Active()) }

func (a *App) session(ws *workspace.Workspace) *session {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[ws.ID()]; s != nil && s.ws == ws {
		return s
	}
	a.sessions[ws.ID()] = a.newSession(ws)
	return a.sessions[ws.ID()]
}

func (a *App) newSession(ws *workspace.Workspace) *session {
	s := &session{app: a, ws: ws, turn: make(chan struct{}, 1), status: protocol.Status{Phase: "idle"}}
	s.sources = sync.OnceValue(s.toolSources)
	s.live = transcript.NewLive(s.emit)
	s.network = &network{session: s, asking: make(chan struct{}, 1)}
	ws.Watch(func(before, after vfs.Tree) {
		s.showFileChanges(before, after)
		s.prelink(after)
		if kitVersion(before) != kitVersion(after) {
			s.showTools()
			a.stir()
		}
	})
	return s
}

func (s *session) onScreen() bool { return s.app.library.Active() == s.ws }

func (s *session) emit(e protocol.Event) {
	if s.onScreen() {
		s.app.host.Emit(e)
	}
}

// notify tells the user something that the model need not know.
func (s *session) notify(text string, actions ...protocol.Action) {
	s.emit(s.app.item("notice", text, actions...))
}

func (s *session) fail(err error, actions ...protocol.Action) {
	s.emit(s.app.item("error", sentence(err), actions...))
}

// exclusively runs fn when nothing else runs in this session. STOP ends its context.
func (s *session) exclusively(ctx context.Context, fn func(context.Context) (string, error)) (string, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s.mu.Lock()
	s.cancel = cancel
	s.mu.Unlock()
	return fn(ctx)
}

func (s *session) setRunning(r *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.request = r
}

// running returns the request that is running, or nil.
func (s *session) running() *request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.request
}

func (s *session) isUnattended() bool {
	r := s.running()
	return r != nil && r.unattended
}

func (s *session) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel != nil {
		s.cancel(errStopped)
	}
}

// record appends a message and draws it.
func (s *session) record(ctx context.Context, m llm.Message) {
	m.Time = time.Now().UnixMilli()
	s.live.Record(s.ws.Len(), m)
	s.keep(ctx, m)
}
