package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/pause"
)

const (
	maxRetries = 5
	// A server that does not answer at all is seldom back within seconds.
	maxUnreachableRetries = 2
	// longestWait is the longest Retry-After that is waited for rather than reported.
	longestWait = 2 * time.Minute
	// stallLimit is long because a local model can load, or read a prompt, for minutes in silence.
	stallLimit = 15 * time.Minute
)

const (
	cutOffNote = "Your reply reached the output limit before any call was complete, so nothing was run. " +
		"Think less, and write a long file in several smaller write calls, the later ones with append: true."
	lostCallNote = "Your reply arrived empty. If it was a tool call, the server could not read it, and nothing was run. " +
		"Send it again as valid JSON, with one of these exact names: %s."
	overthoughtNote = "Your reasoning reached the output limit before you had answered. Think less, and answer."
	repeatedNote    = "Your reply began to repeat itself, so it was stopped, and nothing in it was run or saved. " +
		"Send it again, shorter, and say each thing once. If a file needs the same text many times, make it with a loop in code."
)

// Why a step has no reply of use after a second try, besides ErrEmpty.
var (
	ErrRepeated    = errors.New("the model's reply kept repeating itself and was stopped, twice: reword the request, or try another model")
	ErrOverthought = errors.New("the model's reasoning reached the output limit before it answered: " +
		"lower the effort setting, or raise the server's limit or the context window")
	ErrCutOff = errors.New("the model's reply reached the output limit before it held any words or a whole call: " +
		"ask for less at once, lower the effort setting, or raise the server's limit")
)

// NoAnswer reports whether a request ended because the model's replies were of no use, so that another try may help.
func NoAnswer(err error) bool {
	return slices.ContainsFunc([]error{ErrEmpty, ErrRepeated, ErrOverthought, ErrCutOff}, func(one error) bool { return errors.Is(err, one) })
}

// ask gets one step's reply. Room is made in a conversation that is too long,
// and a reply that is of no use is asked for again, once.
func ask(ctx context.Context, host Host, n int, overflow *overflow) (Step, llm.Message, error) {
	overflow.newStep()
	retried := false
	for {
		step, err := host.Prepare(ctx)
		if err != nil {
			return step, llm.Message{}, err
		}
		if step.Guide != nil {
			reply, err := step.Guide.Reply(ctx, step, n, host.Observe)
			if !errors.Is(err, ErrUnguided) {
				return step, reply, err
			}
			host.Record(ctx, reply) // for its tokens
			continue
		}
		reply, err := Complete(ctx, overflow.fit(step, host), n, host.Observe)
		if llm.FaultOf(err) == llm.TooLong {
			if err = overflow.makeRoom(ctx, host, step.Request, err); err == nil {
				continue
			}
		}
		cutInCall := reply.Stop == llm.StopLength && droppedCall(reply) && !retried
		if err != nil || !empty(reply) && !cutInCall && reply.Stop != llm.StopRepeated {
			return step, reply, err
		}
		host.Record(ctx, reply) // its tokens were spent; an empty one is never sent back
		cause, note, final := explain(step, reply)
		if retried {
			return step, llm.Message{}, final
		}
		retried = true
		host.Observe(Retrying{Cause: errors.New(cause), Try: 1, OutOf: 1})
		if note != "" {
			host.Record(ctx, llm.NewNote(note))
		}
	}
}

func empty(reply llm.Message) bool {
	return strings.TrimSpace(reply.Text()) == "" && len(reply.Calls()) == 0 && reply.Stop != llm.StopRefusal
}

// droppedCall reports whether a reply without calls cost more tokens than it has
// bytes. Ollama drops a call that is unfinished, malformed or to an undeclared
// tool, and only the count shows that there was one.
func droppedCall(reply llm.Message) bool {
	const marks = 8 // tokens that open and close a turn
	return len(reply.Calls()) == 0 && reply.Usage.Output > len(reply.Text())+len(reply.Reasoning())+marks
}

// explain says why a reply is asked for again: to the user, and to the model if it can do better. final is for a second such reply.
func explain(step Step, reply llm.Message) (cause, note string, final error) {
	var names []string
	for _, spec := range step.Request.Tools {
		names = append(names, spec.Name)
	}
	switch {
	case reply.Stop == llm.StopRepeated:
		return "the reply began to repeat itself, and was stopped", repeatedNote, ErrRepeated
	case reply.Stop == llm.StopLength && strings.TrimSpace(reply.Reasoning()) != "" && !droppedCall(reply):
		return "the reasoning reached the output limit", overthoughtNote, ErrOverthought
	case reply.Stop == llm.StopLength:
		return "the reply reached the output limit", cutOffNote, ErrCutOff
	case droppedCall(reply) && len(names) > 0 && !step.Tools.Strict:
		note = fmt.Sprintf(lostCallNote, strings.Join(names, ", "))
	}
	return "the reply was empty", note, ErrEmpty
}

// Complete gets one reply, trying again after transient faults with a wait that doubles.
// Only a reply whose Stop is llm.StopEnd is whole: one that repeated itself comes with llm.StopRepeated and no error.
func Complete(ctx context.Context, step Step, n int, observe func(Event)) (llm.Message, error) {
	for try := 1; ; try++ {
		observe(Asking{Step: n})
		reply, err := attempt(ctx, step.Model, step.Request, observe)
		fault, ok := errors.AsType[*llm.Error](err)
		if !ok || !fault.Retryable() {
			return reply, err
		}
		retries := maxRetries
		if fault.Fault == llm.Unreachable {
			retries = maxUnreachableRetries
		}
		if step.HasFallback {
			retries = 1
		}
		wait := max(fault.RetryAfter, time.Second<<(try-1))
		if wait > longestWait {
			return reply, fmt.Errorf("%w (the server asks for a wait of %s)", err, wait.Round(time.Second))
		}
		if try > retries {
			return reply, err
		}
		observe(Retrying{Cause: err, Wait: wait, Try: try, OutOf: retries})
		if err := pause.For(ctx, wait); err != nil {
			return reply, err
		}
	}
}

// attempt streams one reply. Of a reply that ends halfway it keeps the words and
// drops the calls, which must never run.
func attempt(ctx context.Context, model llm.Model, req llm.Request, observe func(Event)) (llm.Message, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() {
		cancel(&llm.Error{Fault: llm.CutOff, Message: fmt.Sprintf("the server sent nothing for %.0f minutes", stallLimit.Minutes())})
	})
	defer stall.Stop()

	start := time.Now()
	reply, err := model.Stream(ctx, req, func(d llm.Delta) {
		stall.Reset(stallLimit)
		observe(Streamed(d))
	})
	reply.Role, reply.Took = llm.Assistant, time.Since(start).Milliseconds()
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	reply.Stop = llm.StopAborted
	reply.Parts = slices.DeleteFunc(reply.Parts, func(p llm.Part) bool { return p.Type == llm.CallPart })
	return reply, err
}
