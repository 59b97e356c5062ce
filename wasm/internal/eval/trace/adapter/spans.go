package adapter

import (
	"cmp"
	"slices"
	"time"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/model/llm"
)

// span is a model call or a tool call in a format that records each with its start and end.
type span struct {
	source     string
	start, end time.Time
	thread     trace.Thread
	failure    string // what went wrong, if something did

	// A model call has a reply. prompt is empty where the trace does not hold it.
	reply  *trace.Message
	prompt []trace.Message
	tools  llm.Digest

	// A tool call's ID and Args may be missing; the model's own call then supplies them.
	call   trace.Call
	result string
}

// playSpans records spans, which are in order. A tool call shows three times: in a reply, as
// a span and in later prompts. The spans count, and the others only if no tool has a span.
func playSpans(r *trace.Recorder, spans []span) {
	p := player{Recorder: r, asked: map[string][]trace.Call{}, byID: map[string]trace.Call{}, agents: map[string]bool{}}
	p.toolSpans = slices.ContainsFunc(spans, func(s span) bool { return s.reply == nil })
	for _, s := range spans {
		p.finishTools(s.start)
		p.enter(s)
		if s.reply != nil {
			p.model(s)
		} else {
			p.tool(s)
		}
	}
	p.finishTools(time.Time{})
}

type player struct {
	*trace.Recorder
	toolSpans bool
	asked     map[string][]trace.Call // the latest replies' calls that have had no span, by tool
	byID      map[string]trace.Call
	agents    map[string]bool // the threads that have begun
	current   trace.Thread
	running   []span // the last to end comes first
}

func (p *player) enter(s span) {
	p.At(s.source, s.start)
	if !p.agents[s.thread.Key] && len(p.agents) > 0 && s.thread.Agent != p.current.Agent && s.thread.Agent != "" {
		p.Enter(p.current)
		p.Handoff(s.thread.Agent)
	}
	p.agents[s.thread.Key], p.current = true, s.thread
	p.Enter(s.thread)
}

func (p *player) model(s span) {
	for _, m := range s.prompt {
		if m.Role == "tool" && !p.toolSpans && p.Waiting(m.CallID) != nil {
			p.Return(m.CallID, m.Text, m.Failed)
		}
	}
	p.Tools(s.tools)
	p.Prompt(s.prompt)
	reply := p.Reply(s.reply.Model, s.reply.Text, s.reply.Usage)
	reply.Time, reply.Millis = s.start, nil
	reply.Span(s.start, s.end)
	p.At(s.source, s.end)
	for _, call := range s.reply.Calls {
		delete(p.asked, call.Name)
	}
	for _, call := range s.reply.Calls {
		p.asked[call.Name], p.byID[call.ID] = append(p.asked[call.Name], call), call
		if !p.toolSpans {
			p.Call(call.ID, call.Name, call.Args)
		}
	}
	if s.failure != "" {
		p.State(trace.StateError, s.failure)
	}
}

func (p *player) tool(s span) {
	asked, known := p.byID[s.call.ID]
	if queue := p.asked[s.call.Name]; s.call.ID == "" && len(queue) > 0 {
		asked, p.asked[s.call.Name] = queue[0], queue[1:]
		known = len(s.call.Args) == 0 // without an id, a span's own arguments are surer
	}
	if known && asked.Name == s.call.Name {
		s.call.Args = asked.Args
	}
	s.call.ID = cmp.Or(s.call.ID, s.source)
	p.Call(s.call.ID, s.call.Name, s.call.Args).Span(s.start, s.end)
	if s.end.IsZero() && s.result == "" && s.failure == "" {
		return // it was still running when the trace was saved
	}
	at, _ := slices.BinarySearchFunc(p.running, s, func(a, b span) int { return b.end.Compare(a.end) })
	p.running = slices.Insert(p.running, at, s)
}

// finishTools records the results of the tools that had ended by a time; by the zero time, all have.
func (p *player) finishTools(by time.Time) {
	const mostAtOnce = 1000 // keeps each insertion short
	for len(p.running) > 0 {
		s := p.running[len(p.running)-1]
		if !by.IsZero() && s.end.After(by) && len(p.running) < mostAtOnce {
			return
		}
		p.running = p.running[:len(p.running)-1]
		p.At(s.source, s.end)
		p.Enter(s.thread)
		p.Return(s.call.ID, cmp.Or(s.result, s.failure), s.failure != "")
	}
}

// inherit works out a value for each node of a tree from its parent's, visiting each once. A loop of parents is cut.
func inherit[N comparable, T any](parent func(N) (N, bool), own func(node N, above T) T) func(N) T {
	done := map[N]T{}
	return func(node N) (value T) {
		var chain []N
		for at, ok := node, true; ok; at, ok = parent(at) {
			if known, seen := done[at]; seen {
				value = known
				break
			}
			done[at], chain = value, append(chain, at)
		}
		for _, at := range slices.Backward(chain) {
			value = own(at, value)
			done[at] = value
		}
		return value
	}
}
