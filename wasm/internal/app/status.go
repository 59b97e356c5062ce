package app

import (
	"fmt"
	"slices"
	"time"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
)

// setStatus changes the status bar and draws it. A nil change only draws.
func (s *session) setStatus(change func(*protocol.Status)) {
	maxSteps, window := s.maxSteps(), s.window()
	s.mu.Lock()
	if change != nil {
		change(&s.status)
	}
	s.status.MaxSteps, s.status.Window = maxSteps, window
	status := s.status
	s.mu.Unlock()
	s.emit(status)
}

func (s *session) phase() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.Phase
}

// working reports whether a model is at work in this session.
func (s *session) working() bool { return s.phase() != "idle" }

func (s *session) setPhase(phase, detail string) {
	was := s.working()
	s.setStatus(func(st *protocol.Status) {
		st.Phase, st.Detail, st.Since, st.RetryAt = phase, detail, time.Now().UnixMilli(), 0
	})
	if was != s.working() {
		s.app.showLamp()
		s.app.stir()
	}
}

// observe draws the loop's progress.
func (s *session) observe(e agent.Event) {
	switch e := e.(type) {
	case agent.Asking:
		s.live.Begin(s.ws.Len())
		s.setStatus(func(st *protocol.Status) { st.Step = e.Step })
		s.setPhase("waiting", "")
	case agent.Streamed:
		if e.Type == llm.NoticeDelta {
			s.notify(e.Text)
			return
		}
		if s.phase() != "streaming" {
			s.setPhase("streaming", "")
		}
		s.live.Write(llm.Delta(e))
	case agent.Retrying:
		s.showRetry(e)
	case agent.Running:
		s.live.Running(e.Display)
		s.setPhase("tool", e.Display.Title)
	}
}

func (s *session) showRetry(e agent.Retrying) {
	s.notify(fmt.Sprintf("Trying again (%d of %d): %s", e.Try, e.OutOf, e.Cause))
	s.setPhase("retrying", fmt.Sprintf("try %d of %d", e.Try, e.OutOf))
	s.setStatus(func(st *protocol.Status) { st.RetryAt = time.Now().Add(e.Wait).UnixMilli() })
}

// spend adds a model call to the request's totals.
func (s *session) spend(u llm.Usage) {
	s.setStatus(func(st *protocol.Status) {
		st.Input, st.Cached, st.Output = st.Input+u.Input, st.Cached+u.Cached, st.Output+u.Output
	})
}

// measure shows how full the window would be if a request were sent now.
func (s *session) measure() {
	tokens := 0
	if c, err := s.recentContext(); err == nil && len(c.Messages) > 0 {
		step := s.outline(s.window(), s.readBrief())
		tokens = c.Tokens(compact.Overhead(step.Request))
	}
	s.setStatus(func(st *protocol.Status) { st.Context = tokens })
}

// recentContext is enough of the context to tell its size. Where the server has counted the tokens
// lately, that is one page of messages, so that a long conversation opens as fast as a short one.
func (s *session) recentContext() (compact.Context, error) {
	end := s.ws.Len()
	recent, err := s.ws.Messages(max(end-pageSize, 0), end)
	counted := slices.ContainsFunc(recent, func(m llm.Message) bool { return m.Usage.Input > 0 })
	if !counted || slices.ContainsFunc(recent, func(m llm.Message) bool { return m.Kind == llm.Summary }) {
		return compact.Load(s.ws)
	}
	return compact.Context{Messages: recent}, err
}
