// Package guidance leads a small model through a request. Code does the looking and the checking; the model is asked
// one narrow question at a time, and is offered no tools.
//
// To the loop, a Guide is a model that calls tools, so each read, write and run passes the same gate and joins the same
// log. The work itself is written as plain steps (job.go), which pause at each call until the loop has its result.
package guidance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
)

// smallModel is the size, in parameters, below which a model is guided unasked.
const smallModel = 8e9

// IsSmall reports whether the server has said that its model is a small one.
func IsSmall(info llm.Info) bool { return info.Parameters > 0 && info.Parameters < smallModel }

// Technique is a part of guidance that can be switched off, to measure what it is worth.
type Technique string

// The techniques.
const (
	Context    Technique = "context"    // showing the likely files with the request
	Locate     Technique = "locate"     // asking for the line or the function, where the choice of files is doubtful
	Constraint Technique = "constraint" // having the server force a choice
	Mend       Technique = "mend"       // putting back what a rewrite left out, and adding a missing import
	Rename     Technique = "rename"     // renaming and moving by code
	Compute    Technique = "compute"    // answering from data with a program
	Verify     Technique = "verify"     // running the result, and trying again
	Afresh     Technique = "afresh"     // asking again in a thread of its own: for a file, or for a hidden line
	Isolate    Technique = "isolate"    // having code written in a new thread
	Mutate     Technique = "mutate"     // trying small changes of operators against a failing check
	Resample   Technique = "resample"   // having a file written anew until the checks pass
	Supply     Technique = "supply"     // having the other half of a change written
)

// Techniques lists them all.
func Techniques() []Technique {
	return []Technique{Context, Locate, Constraint, Mend, Rename, Compute, Verify, Isolate, Afresh, Supply, Mutate, Resample}
}

// Problem is something wrong in a file that shows without running it.
type Problem struct {
	Path string
	Line int
	Text string
}

// Env is what guidance needs of a chat.
type Env struct {
	Files func() vfs.Tree
	// Check parses some files and follows their imports.
	Check func(ctx context.Context, tree vfs.Tree, paths ...string) ([]Problem, error)
	// Undeclared lists the names that a script uses and does not declare.
	Undeclared func(ctx context.Context, name, text string) ([]string, error)
	// Denial reports whether the user has denied a call since it was last asked, and what they said.
	Denial func() (reason string, denied bool)
	// Plain, if set, rewrites the user's words without what is meant for the harness.
	Plain func(text string) string
	// Planning, if set, reports whether the user wants a plan, and not yet the work.
	Planning func() bool
	// Yield is called often by long work.
	Yield   func()
	Without []Technique
}

// Guide leads one request. It implements agent.Guide, and must be closed.
type Guide struct {
	env        Env
	job        *job
	next       func() (llm.Message, bool)
	stop       func()
	steered    int // the lines that the user had added to the request when the job began
	handedOver bool
}

// New returns a Guide that has not begun.
func New(env Env) *Guide { return &Guide{env: env, stop: func() {}} }

// HandedOver reports whether the request is one for the model's own calls.
func (g *Guide) HandedOver() bool { return g.handedOver }

// Close ends the work where it stands.
func (g *Guide) Close() {
	g.stop()
	g.job = nil
}

// Reply implements agent.Guide. A line that the user has added since the last step starts the work afresh, from the files as they are.
func (g *Guide) Reply(ctx context.Context, step agent.Step, n int, observe func(agent.Event)) (llm.Message, error) {
	observe(agent.Asking{Step: n})
	request := readRequest(step.Request.Messages)
	if g.env.Plain != nil {
		request.text, request.previous = g.env.Plain(request.text), g.env.Plain(request.previous)
	}
	reason, denied := g.env.Denial()
	if denied && reason == "" && g.job != nil && g.job.ifDenied != nil {
		g.job.ifDenied()
		denied = false
	} else if denied && reason == "" {
		g.Close()
		return llm.Say(llm.Assistant, "I have stopped, because you denied that. What should I do instead?"), nil
	}
	if g.job == nil || denied || request.steered != g.steered {
		g.Close()
		if denied {
			request.text += "\n" + reason
		}
		g.job, g.steered = newJob(g.env, request, step), request.steered
		g.next, g.stop = iter.Pull(g.job.replies)
	}
	j := g.job
	j.ctx, j.step, j.n, j.observe = ctx, step, n, observe
	reply, _ := g.next()
	if len(reply.Calls()) == 0 {
		g.Close()
	}
	g.handedOver = errors.Is(j.err, agent.ErrUnguided)
	return reply, j.err
}

// call is one tool call that guidance wants made.
type call struct {
	name string
	args map[string]any
}

// replies runs the job. Each call of do yields a reply with calls, and the last reply has none.
func (j *job) replies(yield func(llm.Message) bool) {
	j.yield = yield
	if text := j.work(); j.yield != nil {
		j.narration = text
		yield(j.takeReply())
	}
}

// do hands calls to the loop, and returns their results. After an error, or for a tool that is not on, each has failed.
func (j *job) do(calls ...call) []llm.Result {
	results := slices.Repeat([]llm.Result{{IsError: true, Text: "Error: it was not run"}}, len(calls))
	if j.err != nil || len(calls) == 0 {
		return results
	}
	reply := j.takeReply()
	for i, c := range calls {
		args, _ := json.Marshal(c.args) // strings and numbers
		id := fmt.Sprintf("g%04d%04d", len(j.step.Request.Messages)%1e4, i)
		reply.Parts = append(reply.Parts, llm.Part{Type: llm.CallPart, Call: &llm.Call{ID: id, Name: c.name, Args: args}})
	}
	if !j.yield(reply) {
		j.yield, j.err = nil, context.Canceled
		return results
	}
	next := len(results) - 1
	for _, m := range slices.Backward(j.step.Request.Messages) {
		if m.Role == llm.Tool && next >= 0 {
			results[next], next = *m.Parts[0].Result, next-1
		}
	}
	return results
}

// takeReply makes a reply of what has been asked and said since the last one.
func (j *job) takeReply() llm.Message {
	reply := llm.Message{Role: llm.Assistant, Stop: llm.StopEnd, Origin: j.origin, Exchanges: j.unlogged, Took: j.took}
	for _, exchange := range j.unlogged {
		reply.Usage = reply.Usage.Plus(exchange.Usage)
	}
	if j.narration != "" {
		reply.Parts = llm.Say(llm.Assistant, j.narration).Parts
	}
	if j.ending != "" {
		reply.Stop = j.ending
	}
	j.unlogged, j.narration, j.took = nil, "", 0
	return reply
}
