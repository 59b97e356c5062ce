package trace

import (
	"cmp"
	"fmt"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// maxEntries bounds a trace's events and, apart from them, its fingerprinted messages.
const maxEntries = 2_000_000

// Recorder builds a Trace. An adapter tells it what happened, in order, and may
// amend the events that it gets back until Finish.
type Recorder struct {
	// RunID is the run's own id, if it has one.
	RunID string
	// Directory is where the agent worked. The paths of files are given relative to it.
	Directory string
	// Total: see Trace.
	Total int

	events  []*Event
	source  string
	now     time.Time
	threads map[string]*thread
	thread  *thread
	waiting map[string][]*Event // unanswered calls by id
	touched map[*Event][]string // by result: files that it is known to have changed
	pieces  int
	skipped []Problem
}

// NewRecorder starts a trace.
func NewRecorder() *Recorder {
	r := &Recorder{threads: map[string]*thread{}, waiting: map[string][]*Event{}, touched: map[*Event][]string{}}
	r.Enter(Thread{})
	return r
}

// Thread is one agent's conversation. A prompt is compared with the one before it in the same thread.
type Thread struct {
	Key   string
	Agent string
	// Delegated marks a sub-agent, whose last reply is not the run's final response.
	Delegated bool
}

// Enter makes the following events part of a thread. The first thread has the key "".
func (r *Recorder) Enter(t Thread) {
	if r.threads[t.Key] == nil {
		r.threads[t.Key] = &thread{}
	}
	r.thread = r.threads[t.Key]
	r.thread.Thread = t
}

// At gives the following events their place in the file, and their time, which may be zero.
func (r *Recorder) At(source string, now time.Time) { r.source, r.now = source, now }

// Skip records that what stands at the current place matters but cannot be understood. why reads on from "line 3".
func (r *Recorder) Skip(why string) {
	r.skipped = append(r.skipped, Problem{Source: r.source, Text: why})
}

// Err is not nil once the trace has outgrown its limit. Reading should then stop.
func (r *Recorder) Err() error {
	if len(r.events) > maxEntries || r.pieces > maxEntries {
		return fmt.Errorf("it holds more than %d events or messages, which is the limit", maxEntries)
	}
	return nil
}

func (r *Recorder) add(e *Event) *Event {
	e.Source, e.Time, e.Agent, e.Delegated, e.thread = r.source, r.now, r.thread.Agent, r.thread.Delegated, r.thread
	r.thread.last = r.now
	r.events = append(r.events, e)
	return e
}

// System and Tools say what the thread's following model calls carry besides messages.
func (r *Recorder) System(d llm.Digest) { r.thread.system = d }

// Tools: see System.
func (r *Recorder) Tools(d llm.Digest) { r.thread.tools = d }

// User records what the user said.
func (r *Recorder) User(text string) {
	r.thread.push("user", text)
	r.add(&Event{Type: UserMessage, Text: text})
}

// Context records a message that the model was given but that nobody said in this run.
func (r *Recorder) Context(text string) {
	r.thread.push("context", text)
	r.State(StateContext, text)
}

// Compacted records that a summary replaced all but the last kept messages.
func (r *Recorder) Compacted(summary string, kept int) {
	history := r.thread.history
	kept = min(max(kept, 0), len(history))
	r.pieces += kept
	r.thread.replace(append([]Piece{piece("summary", summary)}, history[len(history)-kept:]...))
	r.thread.compacted = true
	r.State(StateCompacted, summary)
}

// Spent gives the latest event the tokens of a model call that was no step, such as a summary's.
func (r *Recorder) Spent(usage *Usage) { r.events[len(r.events)-1].Usage = usage }

// State records a change of the agent's state.
func (r *Recorder) State(key, text string) { r.add(&Event{Type: StateChanged, Key: key, Text: text}) }

// Handoff records that another agent takes over or is given a task. Hand-offs
// made by a well-known tool call are found without it.
func (r *Recorder) Handoff(to string) { r.add(&Event{Type: AgentHandoff, To: to}) }

// Reply records a model call that ends now. It is taken to have begun with the
// thread's last event, unless the adapter knows better and calls Span.
func (r *Recorder) Reply(model, text string, usage *Usage) *Event {
	t := r.thread
	began := t.last
	e := r.add(&Event{Type: ModelCalled, Model: model, Text: text, Usage: usage, Fingerprint: t.fingerprint()})
	e.Span(began, r.now)
	r.pieces += len(e.Fingerprint.Added)
	t.reply = len(t.history)
	t.push("assistant", text)
	return e
}

// Extend adds text to the thread's latest reply, which then ends now.
func (r *Recorder) Extend(reply *Event, text string) {
	r.thread.fold(text)
	r.thread.last = r.now
	reply.Span(reply.Time, r.now)
	if text != "" {
		reply.more = append(reply.more, text)
	}
}

// Span sets when an event began and how long it took, if both times are known.
func (e *Event) Span(start, end time.Time) {
	if !start.IsZero() && !end.Before(start) {
		e.Time, e.Millis = start, new(end.Sub(start).Milliseconds())
	}
}

// Call records a tool call of the thread's latest reply.
func (r *Recorder) Call(id, name string, args Args) *Event {
	if args == nil {
		args = Args{}
	}
	r.thread.fold(name, args.String())
	e := r.add(&Event{Type: ToolCalled, CallID: id, ToolName: cmp.Or(name, Unknown), Args: args})
	r.waiting[id] = append(r.waiting[id], e)
	return e
}

// Return records a result. Ids get reused, so it answers the latest unanswered call with its id.
func (r *Recorder) Return(id, text string, failed bool) *Event {
	r.thread.push("tool", text)
	e := r.add(&Event{Type: ToolReturned, CallID: id, Text: text, Failed: failed})
	if calls := r.waiting[id]; len(calls) > 0 {
		call := calls[len(calls)-1]
		r.waiting[id] = calls[:len(calls)-1]
		e.call, call.result = call, e
		if call.Millis == nil {
			call.Span(call.Time, r.now)
		}
	}
	return e
}

// NestedCall records, with its result, a call that a script of the model's made. Neither is part of any prompt.
func (r *Recorder) NestedCall(id, name string, args Args, text string, failed bool) *Event {
	call := r.add(&Event{Type: ToolCalled, CallID: id, ToolName: name, Args: args, Nested: true})
	call.result = r.add(&Event{Type: ToolReturned, CallID: id, Text: text, Failed: failed, Nested: true, call: call})
	return call
}

// Waiting returns the call that Return would answer for an id, or nil.
func (r *Recorder) Waiting(id string) *Event {
	if calls := r.waiting[id]; len(calls) > 0 {
		return calls[len(calls)-1]
	}
	return nil
}

// Touched names files that a result's call changed, where the trace lists them.
func (r *Recorder) Touched(result *Event, paths []string) { r.touched[result] = paths }
