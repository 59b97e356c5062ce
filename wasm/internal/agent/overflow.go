package agent

import (
	"context"
	"fmt"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
)

const shortenedNotice = "An earlier message is too long for the context window, so the model is sent only its start and its end."

// overflow makes room during one request: by a compaction, once a step, and then by shortening oversized messages.
type overflow struct {
	shortener compact.Shortener
	told      bool  // of the shortening
	shrunk    bool  // in this step
	notShrunk error // why that failed
}

func (o *overflow) newStep() { o.shrunk, o.notShrunk = false, nil }

// fit returns the step as it is sent.
func (o *overflow) fit(step Step, host Host) Step {
	var shortened bool
	step.Request.Messages, shortened = o.shortener.Apply(step.Request, step.Window)
	if shortened && !o.told {
		o.told = true
		host.Observe(Streamed{Type: llm.NoticeDelta, Text: shortenedNotice})
	}
	return step
}

// makeRoom answers a server's refusal of req as too long. It returns nil if another try is worth it.
func (o *overflow) makeRoom(ctx context.Context, host Host, req llm.Request, refusal error) error {
	if !o.shrunk {
		if o.shrunk, o.notShrunk = true, host.Shrink(ctx); o.notShrunk == nil {
			return nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case o.shortener.Tighten(req.Messages):
		return nil
	case o.shortener.MostlyLive(req):
		return fmt.Errorf("%w (%w)", refusal, ErrMessageTooLong)
	case o.notShrunk != nil:
		return fmt.Errorf("%w (%w)", refusal, o.notShrunk)
	}
	return refusal
}
