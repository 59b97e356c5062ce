package trace_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/model/llm"
)

type story struct{ *trace.Recorder }

func tell(start map[string]string, fn func(story)) *trace.Trace {
	s := story{trace.NewRecorder()}
	s.User("Go")
	fn(s)
	return s.Finish("test", start)
}

// use is one step with one call. A result that starts with "Error" is a failure.
func (s story) use(name string, args trace.Args, result string) {
	s.Reply("m", "", nil)
	s.Call("id", name, args)
	s.Return("id", result, strings.HasPrefix(result, "Error"))
}

func TestHints(t *testing.T) {
	test, fix := trace.Args{"command": "test"}, trace.Args{"path": "a", "content": "b"}
	usage := func(input, cached int) *trace.Usage { return &trace.Usage{Input: input, Cached: cached} }
	for name, c := range map[string]struct {
		run  func(story)
		want string
	}{
		"a repeat":                     {func(s story) { s.use("sh", test, "1"); s.use("sh", test, "1") }, "repeated_call [4 7]"},
		"the same file written twice":  {func(s story) { s.use("write", fix, "ok"); s.use("write", fix, "ok") }, "repeated_call [4 8]"},
		"polling":                      {func(s story) { s.use("sh", test, "1"); s.use("sh", test, "2") }, ""},
		"a test run again after a fix": {func(s story) { s.use("sh", test, "1"); s.use("write", fix, "ok"); s.use("sh", test, "1") }, ""},
		"three failures": {func(s story) {
			for i := range 3 {
				s.use("get", trace.Args{"n": i}, "Error")
			}
		}, "failing_tool [5 8 11]"},
		"failures with a success between": {func(s story) {
			for i, result := range []string{"Error", "Error", "ok", "Error"} {
				s.use("get", trace.Args{"n": i}, result)
			}
		}, ""},
		"no result":              {func(s story) { s.Reply("m", "", nil); s.Call("a", "get", nil) }, "unanswered_call [4]"},
		"a call that ends a run": {func(s story) { s.Reply("m", "", nil); s.Call("a", "submit", nil) }, ""},
		"a large result":         {func(s story) { s.use("get", nil, strings.Repeat("x", 20_001)) }, "oversized_result [5]"},
		"a changed system prompt": {func(s story) {
			s.System(llm.DigestOf("It is 9:00"))
			s.use("get", nil, "ok")
			s.System(llm.DigestOf("It is 9:01"))
			s.Reply("m", "Done", nil)
		}, "broken_prefix [3 6]"},
		"a compaction": {func(s story) { s.use("get", nil, "ok"); s.Compacted("So far", 2); s.Reply("m", "Done", nil) }, ""},
		"a lost cache": {func(s story) { s.Reply("m", "", usage(5000, 4000)); s.Reply("m", "", usage(5100, 0)) }, "broken_prefix [3 4]"},
		"a kept cache": {func(s story) { s.Reply("m", "", usage(5000, 4000)); s.Reply("m", "", usage(5100, 5000)) }, ""},
	} {
		var got []string
		for _, hint := range tell(nil, c.run).Hints() {
			got = append(got, fmt.Sprint(hint.Rule, " ", hint.Events))
		}
		assert.Equal(t, c.want, strings.Join(got, ", "), name)
	}
}

func TestFingerprintsFindTheFirstDifference(t *testing.T) {
	prompt := func(texts ...string) []trace.Message {
		messages := []trace.Message{{Role: "system", Text: "12345678"}}
		for _, text := range texts {
			messages = append(messages, trace.Message{Role: "user", Text: text})
		}
		return messages
	}
	steps := tell(nil, func(s story) {
		for _, messages := range [][]trace.Message{prompt("aaaa", "bb"), prompt("aaaa", "bb", "c"), prompt("aaaa", "BB", "c", "d"), nil} {
			s.Prompt(messages)
			s.Reply("m", "", nil)
		}
	}).Of(trace.ModelCalled)
	fields := func(f *trace.Fingerprint) []any { return []any{f.Basis, f.Kept, f.SharedBytes, f.Differs, f.Broken} }
	assert.Equal(t, []any{"recorded", 0, 0, "", false}, fields(steps[0].Fingerprint))
	assert.Equal(t, []any{"recorded", 2, 14, "message 3", false}, fields(steps[1].Fingerprint))
	assert.Equal(t, []any{"recorded", 1, 12, "message 2", true}, fields(steps[2].Fingerprint))
	assert.Equal(t, []any{"unknown", 0, 0, "unknown", false}, fields(steps[3].Fingerprint))

	data, err := json.Marshal(steps[1].Fingerprint)
	require.NoError(t, err)
	assert.Contains(t, string(data), `"bytes":8,"tokens_estimate":2},"tools":"unknown"`)
}

func TestEveryAgentsToolsYieldTheFile(t *testing.T) {
	patch := func(lines ...string) trace.Args {
		return trace.Args{"input": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"}
	}
	for _, c := range []struct {
		tool   string
		args   trace.Args
		result string
		want   map[string]string
	}{
		{"Write", trace.Args{"file_path": `C:\work\b`, "content": "new"}, "ok", map[string]string{"b": "new"}},
		{"write", trace.Args{"path": "./a", "content": "3\n", "append": true}, "ok", map[string]string{"a": "1\n2\n3\n"}},
		{"write", trace.Args{"path": "b", "content": "new"}, "failed: read-only", map[string]string{}},
		{"Edit", trace.Args{"file_path": "a", "old_string": "2", "new_string": "two"}, "ok", map[string]string{"a": "1\ntwo\n"}},
		{"Edit", trace.Args{"file_path": "unseen", "old_string": "2", "new_string": "two"}, "ok", map[string]string{"unseen": "edited"}},
		{"str_replace_editor", trace.Args{"command": "create", "path": "b", "file_text": "new"}, "ok", map[string]string{"b": "new"}},
		{"str_replace_editor", trace.Args{"command": "view", "path": "a"}, "ok", map[string]string{}},
		{"move", trace.Args{"from": "a", "to": "b"}, "ok", map[string]string{"a": "deleted", "b": "1\n2\n"}},
		{"apply_patch", patch("*** Update File: a", "@@", " 1", "-2", "+two", "*** Add File: b", "+new"), "ok", map[string]string{"a": "1\ntwo\n", "b": "new\n"}},
		{"apply_patch", patch("*** Update File: a", "*** Move to: b", "@@", "-1"), "ok", map[string]string{"a": "deleted", "b": "2\n"}},
		{"apply_patch", patch("*** Update File: a", "@@", "-9"), "ok", map[string]string{"a": "edited"}},
		{"shell", trace.Args{"command": []any{"apply_patch", patch("*** Delete File: a")["input"]}}, "ok", map[string]string{"a": "deleted"}},
	} {
		got := map[string]string{}
		for name, e := range tell(map[string]string{"a": "1\n2\n"}, func(s story) { s.Directory = `C:\work`; s.use(c.tool, c.args, c.result) }).Files() {
			if got[name] = e.Artifact.Change; e.Artifact.Content != nil {
				got[name] = *e.Artifact.Content
			}
		}
		assert.Equal(t, c.want, got, "%s %s", c.tool, c.args)
	}
}

func TestStatusIsThatOfTheLastTurn(t *testing.T) {
	assert.Equal(t, trace.Completed, tell(nil, func(s story) { s.State(trace.StateError, "busy"); s.Reply("m", "Done", nil) }).Status())
	assert.Equal(t, trace.Failed, tell(nil, func(s story) { s.Reply("m", "Do", nil); s.State(trace.StateError, "cut") }).Status())
	assert.Equal(t, trace.Incomplete, tell(nil, func(s story) { s.Reply("m", "Done", nil); s.User("More") }).Status())
}

func TestALongRunsViewIsBoundedAndKeepsWhatHintsPointAt(t *testing.T) {
	run := tell(nil, func(s story) {
		for i := range 3000 {
			s.At("", time.Unix(1_700_000_000+int64(i), 0))
			s.Reply("m", "", &trace.Usage{Input: 10, Cached: 4, Output: 1})
		}
		s.Call("a", "get", nil)
	})
	view := run.View()
	assert.Less(t, len(view.Rows), 2200)
	assert.Contains(t, view.Note, "not shown")
	assert.Equal(t, view.Hints[1].Events[0], view.Rows[len(view.Rows)-2].Event)
	assert.Equal(t, "1.0 s", view.Rows[3].Took)
	assert.Len(t, view.Bars, 120)
	assert.Equal(t, trace.Bar{Label: "step 1, the costliest of steps 1 to 25", Event: 3, Cached: 4, Fresh: 6, Output: 1}, view.Bars[0])
}

func TestALongTraceShowsItsCostliestStepAndItsFailedCalls(t *testing.T) {
	run := tell(nil, func(s story) {
		for i := range 3000 {
			s.Reply("m", "", &trace.Usage{Input: cmp.Or(map[int]int{2511: 90_000}[i], 1000), Output: 1})
			s.Call("a", "get", trace.Args{"n": i})
			s.Return("a", "no luck", i >= 2800 && i%4 == 0)
		}
	})
	view, peak := run.View(), run.Of(trace.ModelCalled)[2511].Number
	assert.Contains(t, view.Bars, trace.Bar{Label: "step 2512, the costliest of steps 2501 to 2525", Event: peak, Fresh: 90_000, Output: 1})
	assert.True(t, slices.ContainsFunc(view.Rows, func(row trace.Row) bool { return row.Event == peak }))
	assert.Len(t, slices.DeleteFunc(view.Rows, func(row trace.Row) bool { return !row.Failed }), 50)
	assert.Equal(t, []int{peak}, view.Hints[1].Events)
	assert.Contains(t, view.Text, "hint    50 calls failed; the first was get, with “no luck”. (events 8405, ")
	assert.Contains(t, view.Text, "hint    Step 2512 cost the most: 90000 tokens in, 1 out.")
}

func TestTheTotalsCountTheFailuresThatHintsTellOf(t *testing.T) {
	run := tell(nil, func(s story) {
		for i := range 3 {
			s.Reply("m", "", nil)
			s.Call("a", "book", trace.Args{"n": i})
			s.Return("a", "Error: no seats", false)
		}
		s.use("pay", nil, "Error: declined")
	})
	summary := run.Summary()
	assert.Contains(t, summary.String(), "4 calls, 4 failed (3 judged by the result's text)\n")
	assert.Contains(t, summary.String(), "book failed 3 times in a row")
	assert.Equal(t, []int{1, 3}, []int{summary.ToolErrors, summary.TextErrors})
	assert.True(t, run.View().Rows[3].Failed)
}
