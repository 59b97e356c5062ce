package flow

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/phrase"
)

func called(p callPattern, least, most int) expectation {
	often := fmt.Sprintf("called %d to %d times", least, most)
	switch {
	case most == 0:
		often = "never called"
	case least == most:
		often = "called " + times(least)
	case least == 0:
		often = "called at most " + times(most)
	case least == 1 && most == math.MaxInt:
		often = "called"
	case most == math.MaxInt:
		often = "called at least " + times(least)
	}
	return expectation{text: p.tool + " is " + often + p.conditions(), upperBound: most < math.MaxInt, check: func(run *Run) *miss {
		calls := run.Trace.Of(trace.ToolCalled)
		fitting := slices.DeleteFunc(slices.Clone(calls), func(call *trace.Event) bool { return !p.fits(run.Trace, call) })
		switch n := len(fitting); {
		case n > most:
			return &miss{found: fmt.Sprintf("it was called %s: %s", times(n), describe(fitting[most])), near: fitting[most]}
		case n == 0 && least == 0:
			return p.misspelling(run, calls)
		case n >= least:
			return nil
		case n > 0:
			return &miss{found: fmt.Sprintf("it was called only %s, last as %s", times(n), describe(fitting[n-1])), near: fitting[n-1]}
		}
		return p.nearest(run.Trace, calls)
	}}
}

func describe(call *trace.Event) string {
	return trace.Excerpt(call.ToolName) + " " + shortJSON(call.Args)
}

// nearest picks, of calls that do not fit, one of the right tool that differs least, or else the one whose name is closest.
func (p callPattern) nearest(t *trace.Trace, calls []*trace.Event) *miss {
	var best *trace.Event
	var least []int
	for _, call := range calls {
		distance := []int{0, len(p.differences(t, call)), 0}
		if !p.names(call) {
			distance[0] = apart(p.tool, call.ToolName)
		}
		if best != nil && slices.Compare(distance[:2], least[:2]) > 0 {
			continue
		}
		for key, want := range p.args {
			distance[2] += apart(spelling(want), spelling(call.Args[key]))
		}
		if best == nil || slices.Compare(distance, least) < 0 {
			best, least = call, distance
		}
	}
	switch {
	case best == nil:
		return &miss{found: "no tool was called"}
	case !p.names(best):
		return &miss{found: fmt.Sprintf("%s was not called; the nearest call is %s", p.tool, describe(best)), near: best}
	}
	return &miss{found: fmt.Sprintf("the nearest call is %s, but %s", describe(best), p.objections(t, best)), near: best}
}

func (p callPattern) objections(t *trace.Trace, call *trace.Event) string {
	return phrase.Clip(strings.Join(p.differences(t, call), "; "), 600)
}

// apart is the number of edits between the starts of two texts.
func apart(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(phrase.Clip(a, 120)), strings.ToLower(phrase.Clip(b, 120)))
}

func listSteps(steps []callPattern) string {
	var names []string
	for _, step := range steps {
		names = append(names, step.String())
	}
	return phrase.Clip(strings.Join(names, ", "), 600)
}

// inOrder allows other calls between the steps.
func inOrder(steps []callPattern) expectation {
	return expectation{text: "calls come in the order " + listSteps(steps), check: func(run *Run) *miss {
		calls, from := run.Trace.Of(trace.ToolCalled), 0
		for i, step := range steps {
			fits := func(call *trace.Event) bool { return step.fits(run.Trace, call) }
			if at := slices.IndexFunc(calls[from:], fits); at >= 0 {
				from += at + 1
				continue
			}
			for _, early := range slices.Backward(calls[:from]) {
				if fits(early) {
					return &miss{found: fmt.Sprintf("step %d, %s, does not come after %s at %s; its last call is %s",
						i+1, step, steps[i-1].tool, calls[from-1].Where(), describe(early)), near: early}
				}
			}
			m := step.nearest(run.Trace, calls)
			m.found = fmt.Sprintf("step %d is missing: %s", i+1, m.found)
			return m
		}
		return nil
	}}
}

// inSequence allows no other call.
func inSequence(steps []callPattern) expectation {
	return expectation{text: "the calls are exactly " + cmp.Or(listSteps(steps), "none"), upperBound: true, check: func(run *Run) *miss {
		calls := run.Trace.Of(trace.ToolCalled)
		for i, call := range calls {
			switch {
			case i == len(steps):
				return &miss{found: fmt.Sprintf("call %d is one too many: %s", i+1, describe(call)), near: call}
			case !steps[i].names(call):
				return &miss{found: fmt.Sprintf("call %d is not %s but %s", i+1, steps[i].tool, describe(call)), near: call}
			case !steps[i].fits(run.Trace, call):
				return &miss{found: fmt.Sprintf("call %d is %s, but %s", i+1, describe(call), steps[i].objections(run.Trace, call)), near: call}
			}
		}
		switch n := len(calls); n {
		case len(steps):
			return nil
		case 0:
			return &miss{found: "no tool was called"}
		default:
			return &miss{found: fmt.Sprintf("%s is missing after the last call, %s", steps[n].tool, describe(calls[n-1])), near: calls[n-1]}
		}
	}}
}

// chosen is met by a hand-off to the agent, or by a reply of its own.
func chosen(agent string) expectation {
	return expectation{text: "the agent " + agent + " is chosen", check: func(run *Run) *miss {
		m, least := &miss{found: "the trace names no agent"}, math.MaxInt
		for _, e := range run.Trace.Events {
			name := e.To
			if e.Type == trace.ModelCalled {
				name = e.Agent
			}
			if strings.EqualFold(name, agent) {
				return nil
			}
			if distance := apart(name, agent); name != "" && distance < least {
				m, least = &miss{found: "it was not; the nearest that was is " + trace.Excerpt(name), near: e}, distance
			}
		}
		return m
	}}
}
