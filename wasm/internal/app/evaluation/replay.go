package evaluation

import (
	"context"
	"errors"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// replay is an llm.Model that gives recorded replies, whatever it is asked.
type replay struct {
	replies []llm.Message
	pace    time.Duration
}

// Stream implements llm.Model.
func (r *replay) Stream(ctx context.Context, _ llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if len(r.replies) == 0 {
		return llm.Message{}, errors.New("the recorded replies have run out")
	}
	reply := r.replies[0]
	r.replies = r.replies[1:]
	reply.Origin, reply.Stop = llm.Origin{Model: "scripted replay, no model"}, llm.StopEnd
	if r.pace == 0 {
		return reply, nil
	}
	for word := range strings.SplitAfterSeq(reply.Text(), " ") {
		select {
		case <-time.After(r.pace):
			emit(llm.Delta{Type: llm.TextDelta, Text: word})
		case <-ctx.Done():
			return llm.Message{}, ctx.Err()
		}
	}
	return reply, nil
}
