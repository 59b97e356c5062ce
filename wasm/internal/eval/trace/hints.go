package trace

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// oversized is the size of a result, in bytes, that crowds a local model's window: about 5,000 tokens.
	oversized = 20_000
	// cacheable is the smallest prompt, in tokens, that vendors cache.
	cacheable = 1024
)

// Hint is something to fix, found by a rule.
type Hint struct {
	Rule string `json:"rule"`
	Text string `json:"text"`
	// Events are the numbers of the events that show it.
	Events []int `json:"events"`
}

// Hints applies every rule. The hints come in the order of their first events.
func (t *Trace) Hints() []Hint {
	hints := slices.Concat(t.repeatedCalls(), t.failingTools(), t.unansweredCalls(), t.oversizedResults(), t.brokenPrefixes())
	slices.SortStableFunc(hints, func(a, b Hint) int { return cmp.Compare(a.Events[0], b.Events[0]) })
	return append([]Hint{}, hints...)
}

// groups collects event numbers under keys, in the order in which the keys first came.
type groups[K comparable] struct {
	open map[K]int
	all  [][]int
}

func (g *groups[K]) add(key K, number int) {
	if g.open == nil {
		g.open = map[K]int{}
	}
	if _, ok := g.open[key]; !ok {
		g.open[key], g.all = len(g.all), append(g.all, nil)
	}
	g.all[g.open[key]] = append(g.all[g.open[key]], number)
}

func (g *groups[K]) hints(atLeast int, rule string, text func(events []int) string) (hints []Hint) {
	for _, events := range g.all {
		if len(events) >= atLeast {
			hints = append(hints, Hint{Rule: rule, Text: text(events), Events: events})
		}
	}
	return hints
}

// repeatedCalls finds the same call with the same result, where no new request or changed file gave cause to try again.
func (t *Trace) repeatedCalls() []Hint {
	var g groups[[4]string]
	var last [4]string
	var lastGroup int
	for _, e := range t.Events {
		if e.Type == UserMessage {
			last = [4]string{}
		}
		if e.Type == UserMessage || e.Type == ArtifactProduced {
			g.open = nil
		}
		if result := t.Event(e.Result); result != nil {
			key := [4]string{e.Agent, e.ToolName, e.Args.String(), result.Text}
			if g.open == nil && key == last { // writing the same file again is no cause
				g.open = map[[4]string]int{key: lastGroup}
			}
			g.add(key, e.Number)
			last, lastGroup = key, g.open[key]
		}
	}
	return g.hints(2, "repeated_call", func(events []int) string {
		call := t.Event(events[0])
		return fmt.Sprintf("%s %s was called %d times with the same result. Have the result say what to do next, or stop the loop on a repeat.",
			call.ToolName, Excerpt(call.Args.String()), len(events))
	})
}

// failingTools finds a tool that failed three times with no success between.
func (t *Trace) failingTools() []Hint {
	var g groups[string]
	for _, e := range t.Of(ToolReturned) {
		if e.Worked() {
			delete(g.open, e.ToolName)
		} else if e.Call != 0 {
			g.add(e.ToolName, e.Number)
		}
	}
	return g.hints(3, "failing_tool", func(events []int) string {
		last := t.Event(events[len(events)-1])
		return fmt.Sprintf("%s failed %d times in a row, last with “%s”. Check its description, and that its errors say how to call it.",
			last.ToolName, len(events), Excerpt(last.Text))
	})
}

func (t *Trace) unansweredCalls() (hints []Hint) {
	for _, e := range t.Of(ToolCalled) {
		if e.Result == 0 && !e.finishes() {
			hints = append(hints, Hint{"unanswered_call", e.ToolName +
				" got no result. Most vendors refuse such a history: answer every call, even a stopped or failed one.", []int{e.Number}})
		}
	}
	return hints
}

func (t *Trace) oversizedResults() (hints []Hint) {
	for _, e := range t.Of(ToolReturned) {
		if len(e.Text) > oversized && !e.Nested {
			hints = append(hints, Hint{"oversized_result", fmt.Sprintf(
				"%s returned %d bytes (estimate: %d tokens), which every later step pays for. Cut or page the result.",
				cmp.Or(e.ToolName, "A tool"), len(e.Text), len(e.Text)/bytesPerToken), []int{e.Number}})
		}
	}
	return hints
}

// brokenPrefixes goes by the fingerprints and, since many traces lack the system prompt, by the cache counts too.
func (t *Trace) brokenPrefixes() (hints []Hint) {
	for _, e := range t.Of(ModelCalled) {
		before := t.Event(e.Previous)
		if before == nil {
			continue
		}
		events := []int{before.Number, e.Number}
		if f := e.Fingerprint; f.Broken {
			hints = append(hints, Hint{"broken_prefix", fmt.Sprintf(
				"The prompt differs from the one before at %s, so all from there was read afresh. Keep what has been sent unchanged, and append.", f.Differs), events})
		} else if f.Kept > 0 && cacheLost(before.Usage, e.Usage) {
			hints = append(hints, Hint{"broken_prefix", fmt.Sprintf(
				"Only %d tokens came from the cache, though the call before sent %d. The cache expired, or something changed that the trace does not record.",
				e.Usage.Cached, before.Usage.Input), events})
		}
	}
	return hints
}

func cacheLost(before, now *Usage) bool {
	return before != nil && now != nil && before.Cached >= cacheable && now.Input >= before.Input && now.Cached < before.Cached/2
}
