package flow

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/phrase"
)

// expectation is one thing that must be true of a run.
type expectation struct {
	line int
	text string // reads on from "expected that"
	// check returns nil if it is true.
	check func(*Run) *miss
	// upperBound marks what a part of a trace can satisfy where the whole would not, such as "never called".
	upperBound bool
}

// miss is how a run differs from what was expected.
type miss struct {
	found string
	// near is the event that came nearest, if any did.
	near *trace.Event
	// skipped is set where the way of running leaves nothing to check.
	skipped bool
}

// kind is one form of an entry under expect. Its first key names it.
type kind struct {
	keys []string
	read func(*reader, fields) []expectation
}

func kinds() []kind {
	return []kind{
		{slices.Concat([]string{"called"}, callKeys(), []string{"times", "at_least", "at_most"}), (*reader).called},
		{slices.Concat([]string{"not_called"}, callKeys()), (*reader).notCalled},
		{[]string{"order"}, func(r *reader, got fields) []expectation { return r.steps(got["order"], "order", inOrder) }},
		{[]string{"sequence"}, func(r *reader, got fields) []expectation { return r.steps(got["sequence"], "sequence", inSequence) }},
		{[]string{"agent"}, func(r *reader, got fields) []expectation { return []expectation{chosen(r.name(got["agent"], "agent"))} }},
		{slices.Concat([]string{"file", "exists"}, textKeys()), (*reader).file},
		{[]string{"changes_only"}, (*reader).changesOnly},
		{[]string{"reply"}, (*reader).reply},
		{[]string{"max_steps"}, func(r *reader, got fields) []expectation {
			return []expectation{maxSteps(r.count(got["max_steps"], "max_steps"))}
		}},
		{[]string{"max_tokens"}, func(r *reader, got fields) []expectation {
			return []expectation{maxTokens(r.count(got["max_tokens"], "max_tokens"))}
		}},
	}
}

func callKeys() []string { return []string{"with", "exactly", "ignoring", "matching", "succeeded"} }
func textKeys() []string { return []string{"contains", "not_contains", "matches", "equals"} }

// expectations reads one entry. It is read twice: to find its kind, then with only that kind's keys.
func (r *reader) expectations(n *yaml.Node) []expectation {
	var names, all []string
	for _, k := range kinds() {
		names = append(names, k.keys[0])
		all = append(all, slices.DeleteFunc(slices.Clone(k.keys), func(key string) bool { return slices.Contains(all, key) })...)
	}
	got := r.fields(n, "an expectation", all...)
	present := slices.DeleteFunc(kinds(), func(k kind) bool { return got[k.keys[0]] == nil })
	switch {
	case len(present) == 0:
		r.fail(n, "an expectation needs one of the keys %s", strings.Join(names, ", "))
		return nil
	case len(present) > 1:
		r.fail(n, "%s and %s are two expectations; start each with a dash", present[0].keys[0], present[1].keys[0])
	}
	k := present[0]
	found := k.read(r, r.fields(n, "the expectation "+k.keys[0], k.keys...))
	for i := range found {
		found[i].line = n.Line
	}
	return found
}

func (r *reader) called(got fields) []expectation {
	least, most := 1, math.MaxInt
	if n := got["at_most"]; n != nil {
		least, most = 0, r.count(n, "at_most")
	}
	if n := got["at_least"]; n != nil {
		if least = r.count(n, "at_least"); least > most {
			r.fail(n, "at_least is more than at_most")
		} else if least == 0 && got["at_most"] == nil {
			r.fail(n, "at_least: 0 could never fail")
		}
	}
	if n := got["times"]; n != nil {
		if got["at_least"] != nil || got["at_most"] != nil {
			r.fail(n, "give times, or at_least and at_most, not both")
		}
		least = r.count(n, "times")
		most = least
	}
	return []expectation{called(r.callPattern(got, "called"), least, most)}
}

func (r *reader) notCalled(got fields) []expectation {
	return []expectation{called(r.callPattern(got, "not_called"), 0, 0)}
}

func (r *reader) callPattern(got fields, key string) callPattern {
	p := callPattern{tool: r.name(got[key], key), matching: map[string]*regexp.Regexp{}}
	if n := got["with"]; n != nil {
		p.args = r.object(n, "with")
	}
	if n := got["exactly"]; n != nil {
		if p.args, p.exact = r.object(n, "exactly"), true; got["with"] != nil {
			r.fail(n, "give with or exactly, not both")
		}
	}
	for _, n := range r.list(got["ignoring"], "ignoring") {
		if p.ignoring = append(p.ignoring, r.term(n, "ignoring")); !p.exact {
			r.fail(n, "ignoring goes with exactly")
		}
	}
	if n := got["matching"]; n != nil {
		r.pairs(n, "matching", func(key, value *yaml.Node) { p.matching[key.Value] = r.pattern(value, "matching") })
	}
	if n := got["succeeded"]; n != nil {
		p.succeeded = new(r.flag(n, "succeeded"))
	}
	return p
}

// steps reads a list of calls, each a tool's name or a mapping like that of called.
func (r *reader) steps(n *yaml.Node, what string, expect func([]callPattern) expectation) []expectation {
	var steps []callPattern
	for _, step := range r.list(n, what) {
		got := fields{"called": step}
		if step.Kind == yaml.MappingNode {
			got = r.fields(step, "a step of "+what, append(callKeys(), "called")...)
		}
		if got["called"] == nil {
			r.fail(step, "this step needs called: and a tool's name")
			return nil
		}
		steps = append(steps, r.callPattern(got, "called"))
	}
	if len(steps) == 0 && (what == "order" || blank(n)) {
		r.fail(n, "%s lists no calls", what)
	}
	return []expectation{expect(steps)}
}

func (r *reader) file(got fields) []expectation {
	name := r.path(got["file"], "file")
	r.checked = append(r.checked, name)
	tests := r.textTests(got)
	if n := got["exists"]; n != nil && !r.flag(n, "exists") {
		if len(tests) > 0 {
			r.fail(n, "a file that does not exist has no text to check")
		}
		return []expectation{fileExists(name, false)}
	}
	if len(tests) == 0 {
		return []expectation{fileExists(name, true)}
	}
	return about(name, fileText(name), tests)
}

func (r *reader) reply(got fields) []expectation {
	n := got["reply"]
	if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
		r.fail(n, "reply takes one of %s, as in reply: {contains: Done}", strings.Join(textKeys(), ", "))
	}
	return about("the reply", finalReply, r.textTests(r.fields(n, "reply", textKeys()...)))
}

// textTests reads what a text must be like. Each key takes one value or a list of them.
func (r *reader) textTests(got fields) (tests []textTest) {
	for _, key := range textKeys() {
		values := []*yaml.Node{got[key]}
		if got[key] == nil {
			continue
		} else if got[key].Kind == yaml.SequenceNode && len(got[key].Content) > 0 {
			values = got[key].Content
		}
		for _, n := range values {
			switch key {
			case "contains":
				tests = append(tests, contains(r.term(n, key)))
			case "not_contains":
				tests = append(tests, lacks(r.term(n, key)))
			case "matches":
				if re := r.pattern(n, key); re != nil {
					tests = append(tests, matches(re))
				}
			case "equals":
				tests = append(tests, equals(r.text(n, key)))
			}
		}
	}
	return tests
}

func quote(text string) string { return trace.JSON(phrase.Clip(text, 120)) }

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}
