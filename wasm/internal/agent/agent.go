// Package agent is the loop: ask the model, run the tools it calls, append, repeat.
// Saving, approval and compaction are handed in, so the same loop serves the tab,
// the terminal and sub-agents.
package agent

import (
	"context"
	"errors"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

// Host is everything that the loop needs from the program around it.
type Host interface {
	// Prepare builds the next step from the conversation as it stands.
	Prepare(ctx context.Context) (Step, error)
	// Shrink makes room after the model has refused the conversation as too long.
	Shrink(ctx context.Context) error
	// Record appends a message to the conversation.
	Record(ctx context.Context, m llm.Message)
	// Approve returns nil if a write or an execution may go ahead.
	Approve(ctx context.Context, name string, plan tool.Plan) error
	// Steering takes the messages that arrived while the last step ran.
	Steering() []llm.Message
	// Observe is told of progress, in order.
	Observe(e Event)
}

// Step is one turn of the loop. It is prepared afresh each time, so a change of
// model, mode or tools takes effect in the middle of a request.
type Step struct {
	Model   llm.Model
	Request llm.Request
	Tools   tool.Set
	Limit   tool.Limit // of one result
	Window  int        // the model's context window in tokens, or 0 if it is unknown
	// HasFallback cuts the retries short, because another model can take over.
	HasFallback bool
	// Reminds sends back a reply that shows work instead of doing it.
	Reminds bool
	// Guide, if set, makes the step's reply, with the model's help.
	Guide Guide
	// FailedTools, if set, is called when the model has shown that it cannot call tools. The next step then has a Guide.
	FailedTools func()
}

// Guide leads a model that cannot lead itself: see package guidance.
type Guide interface {
	// Reply makes the reply of step number n. With ErrUnguided it leaves the rest of the request to the model's own calls.
	Reply(ctx context.Context, step Step, n int, observe func(Event)) (llm.Message, error)
}

// ErrUnguided is a Guide's answer to a request that it has no steps for.
var ErrUnguided = errors.New("the request is left to the model")

func (s Step) failedTools() (guided bool) {
	if s.FailedTools != nil {
		s.FailedTools()
	}
	return s.FailedTools != nil
}

// Why a request can end without an answer, besides a failed model call and STOP.
var (
	ErrMaxSteps = errors.New("the step limit was reached")
	ErrStuck    = errors.New("the model made the same call with the same result five times in a row")
	ErrEmpty    = errors.New("the model sent an empty reply, twice")
	// ErrMessageTooLong comes with the server's refusal. The next request is sent the message shortened.
	ErrMessageTooLong = errors.New("the message is too long for the model's context window: " +
		"send less of it, or save it as a file for the agent to read; the chat can go on")
)

// Run carries a request to its end and returns the last reply. However it ends,
// every recorded call has a recorded result.
func Run(ctx context.Context, host Host, maxSteps int) (llm.Message, error) {
	var repeats repeats
	var overflow overflow
	var unreadable unreadable
	for n := 1; n <= maxSteps; n++ {
		step, reply, err := ask(ctx, host, n, &overflow)
		if len(reply.Parts)+len(reply.Exchanges) > 0 {
			host.Record(ctx, reply)
		}
		if err != nil {
			return reply, err
		}

		calls := reply.Calls()
		for i, call := range calls {
			cutOff := reply.Stop == llm.StopLength && i == len(calls)-1
			result := gate(ctx, host, step, call, cutOff)
			if step.Guide == nil { // a guide checks its work with the same calls, and knows when to stop
				result = repeats.check(step.Tools, call, result)
				unreadable.check(step, call, result)
			}
			host.Record(ctx, llm.Answer(result))
		}
		if ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
		if repeats.stuck {
			return reply, ErrStuck
		}

		steering, again := host.Steering(), false
		if len(steering) == 0 && n < maxSteps {
			steering, again = reminder(step, reply)
		}
		for _, m := range steering {
			host.Record(ctx, m)
		}
		if len(calls) == 0 && len(steering) == 0 && !again {
			return reply, nil
		}
	}
	return llm.Message{}, ErrMaxSteps
}
