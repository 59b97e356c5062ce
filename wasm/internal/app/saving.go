package app

import (
	"context"
	"fmt"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// saveWithin is how long a message from the middle of a request may wait for a save to share.
const saveWithin = 30 * time.Millisecond

// keep appends a message. A call or a result is saved with the next change to the files or, if none comes at
// once, by itself: a quick step thus costs one save and not three. Any other message is saved before keep returns,
// and so is every message in a terminal, where other programs read the log as it grows.
func (s *session) keep(ctx context.Context, m llm.Message) {
	waiting := s.ws.Queue(m)
	if m.Role != llm.Tool && len(m.Calls()) == 0 || s.app.host.Page == nil {
		s.save(ctx)
		return
	}
	time.AfterFunc(saveWithin, func() {
		if waiting() {
			s.save(ctx)
		}
	})
}

// save saves the messages that wait, even after STOP. A failure does not end
// the work: they stay in memory and go with the next save.
func (s *session) save(ctx context.Context) {
	err := s.ws.Append(context.WithoutCancel(ctx))

	s.mu.Lock()
	told := s.unsaved
	s.unsaved = err != nil
	s.mu.Unlock()
	if err != nil && !told {
		s.fail(fmt.Errorf("the conversation is not being saved: %w", err))
	}
}
