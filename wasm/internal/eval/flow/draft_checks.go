package flow

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/exec/toolchain"
)

const (
	// draftedChecks keeps a long request's draft readable.
	draftedChecks = 40
	// draftedTerms is how many lines of one file, or words of the reply, a draft looks for.
	draftedTerms = 3
)

// draftExpectations holds the run to the calls that worked, to what it did to the files and, if that is nothing, to its answer.
func draftExpectations(t *trace.Trace, start map[string]string, after toolchain.FlowOutcome) []any {
	files := t.Files()
	expect, changed := draftCalls(t), slices.Sorted(maps.Keys(files))
	for _, name := range changed[:min(len(changed), draftedChecks)] {
		if entry := draftFile(files[name].Artifact, start, after); entry != nil {
			expect = append(expect, entry)
		}
	}
	if len(changed) <= draftedChecks && !slices.ContainsFunc(changed, secret) {
		expect = append(expect, ordered{"changes_only", changed})
	}
	if reply, _, err := finalReply(&Run{Trace: t}); err == nil && len(changed) == 0 && strings.TrimSpace(reply) != "" {
		expect = append(expect, ordered{"reply", ordered{"contains", answerTerms(t, reply)}})
	}
	return append(expect, ordered{"max_steps", 2 * len(t.Of(trace.ModelCalled))})
}

func worked(t *trace.Trace, call *trace.Event) bool {
	result := t.Event(call.Result)
	return result != nil && result.Worked()
}

func draftCalls(t *trace.Trace) (expect []any) {
	var order []any
	seen := map[string]bool{}
	for _, call := range t.Of(trace.ToolCalled) {
		if !worked(t, call) || !replayable(call) {
			continue
		}
		name := cmp.Or(call.Normalized, call.ToolName)
		entry := ordered{"called", name}
		for _, key := range []string{"skill", "name"} {
			if value, ok := call.Args.Text(key); ok && len(entry) == 2 {
				entry = append(entry, "with", ordered{key, value})
			}
		}
		if len(call.Paths) > 0 && len(entry) == 2 {
			entry = append(entry, "with", ordered{"path", call.Paths[0]})
		}
		if !slices.Contains(order, any(name)) {
			order = append(order, name)
		}
		if key := fmt.Sprint(entry); !seen[key] && len(expect) < draftedChecks {
			seen[key], expect = true, append(expect, append(entry, "succeeded", true))
		}
	}
	if len(order) > 1 {
		expect = append(expect, ordered{"order", order})
	}
	return expect
}

// draftFile expects the lines that a file gained, and the absence of those that it lost.
func draftFile(a *trace.Artifact, start map[string]string, after toolchain.FlowOutcome) ordered {
	entry := ordered{"file", a.Path}
	text, known := after.Texts[a.Path]
	if a.Content != nil {
		text, known = *a.Content, true
	}
	switch {
	case secret(a.Path) || isMemory(a.Path):
		return nil
	case a.Change == trace.Deleted || slices.Contains(after.Removed, a.Path):
		return append(entry, "exists", false)
	case !known && a.Change != "written":
		return nil
	case !known || within(a.Path, task.Folder): // a card holds the time at which it was made
		return entry
	}
	if gained := linesOnlyIn(text, start[a.Path]); gained != nil {
		entry = append(entry, "contains", gained)
	}
	if lost := linesOnlyIn(start[a.Path], text); lost != nil {
		entry = append(entry, "not_contains", lost)
	}
	return entry
}

// linesOnlyIn gives the starts of the longest lines that one text has and another has nowhere.
func linesOnlyIn(text, other string) any {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, fmt.Sprintf("%.100s", strings.TrimSpace(line)))
	}
	return longest(lines, func(line string) bool { return !strings.Contains(other, line) })
}

// answerTerms picks what a right answer says however it is worded: the figures and then the words that it took from
// the results. An answer with none is held to its longest line.
func answerTerms(t *trace.Trace, reply string) any {
	var asked, found strings.Builder
	for _, e := range t.Events {
		if e.Type == trace.UserMessage {
			asked.WriteString(strings.ToLower(e.Text) + "\n")
		} else if call := t.Event(e.Call); e.Type == trace.ToolReturned && call != nil && replayable(call) && call.ToolName != "memory_recall" {
			found.WriteString(e.Text + "\n")
		}
	}
	fresh := func(term string) bool { return !strings.Contains(asked.String(), strings.ToLower(term)) }
	taken := func(term string) bool { return fresh(term) && strings.Contains(found.String(), term) }
	figures := regexp.MustCompile(`\d+(?:[.,:]\d+)*`).FindAllString(reply, 200)
	words := regexp.MustCompile(`\pL[\pL\pN_-]{3,}`).FindAllString(reply, 200)
	for _, terms := range []any{longest(figures, taken), longest(words, taken), longest(figures, fresh)} {
		if terms != nil {
			return terms
		}
	}
	line := slices.MaxFunc(strings.Split(reply, "\n"), func(a, b string) int { return len(strings.TrimSpace(a)) - len(strings.TrimSpace(b)) })
	return fmt.Sprintf("%.100s", strings.TrimSpace(line))
}

// longest gives the longest texts that pass a test: nil, one, or a list. It tries only so many, since a test reads a whole file.
func longest(texts []string, passes func(string) bool) any {
	const tried = 2000
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var picked []string
	for _, text := range texts[:min(len(texts), tried)] {
		if len(picked) < draftedTerms && text != "" && !slices.Contains(picked, text) && passes(text) {
			picked = append(picked, text)
		}
	}
	switch len(picked) {
	case 0:
		return nil
	case 1:
		return picked[0]
	}
	return picked
}
