package flow_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
)

func logOf(messages ...llm.Message) (log []byte) {
	for _, m := range messages {
		log = append(log, trace.JSON(m)+"\n"...)
	}
	return log
}

func calling(name string, args map[string]any) llm.Message {
	call := llm.Call{ID: "a", Name: name, Args: json.RawMessage(trace.JSON(args))}
	return llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Type: llm.CallPart, Call: &call}}}
}

func answer(text string) llm.Message {
	return llm.Answer(llm.Result{CallID: "a", Text: text, IsError: strings.HasPrefix(text, "Error")})
}

func TestDraft(t *testing.T) {
	steer := llm.Say(llm.User, "In French")
	steer.Kind = llm.Steer
	draft, err := flow.Draft(logOf(
		llm.Say(llm.User, "Greet: the ../world"),
		calling("use_tool", map[string]any{"name": "delete"}), answer("delete takes a path"),
		calling("read", map[string]any{"path": "gone"}), answer("Error: no such file"),
		llm.Say(llm.Assistant, "Hm."), steer,
		calling("edit", map[string]any{"path": "a.txt", "old_string": "Hi", "new_string": "Salut"}), answer("ok"),
		llm.Say(llm.Assistant, "Done."),
	), fstest.MapFS{
		"a.txt":          {Data: []byte("A long first line\nHi\n")},
		"big.txt":        {Data: []byte(strings.Repeat("x", 300<<10))},
		"logo.png":       {Data: []byte{0}},
		"flows/old.yaml": {Data: []byte("name: old")},
	}, toolchain.FlowOutcome{})
	require.NoError(t, err)
	assert.Equal(t, "flows/greet-the-world-in-french", draft.Path)
	assert.Equal(t, []string{"big.txt", "logo.png"}, draft.Omitted)
	assert.Equal(t, `name: 'Greet: the ../world In French'
intent: Say here what this flow is to keep working.
adapter: buttercup
input: |-
  Greet: the ../world

  In French
expect:
  - called: edit
    with:
      path: a.txt
    succeeded: true
  - file: a.txt
    contains: Salut
    not_contains: Hi
  - changes_only:
      - a.txt
  - max_steps: 10
files:
  a.txt: |
    A long first line
    Hi
recorded_with: {}
replies:
  - calls:
      - tool: read
        args:
          path: gone
  - calls:
      - tool: edit
        args:
          new_string: Salut
          old_string: Hi
          path: a.txt
        succeeded: true
  - text: Done.
`, draft.Source)

	_, err = flow.Draft(logOf(llm.Say(llm.User, "Hi")), fstest.MapFS{}, toolchain.FlowOutcome{})
	assert.ErrorContains(t, err, "no reply")
}

func TestADraftKeepsAnyTextAndPassesOnItsOwnRequest(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "8"))
	require.NoError(t, flag.Set("rapid.checks", "400"))
	pieces := rapid.SampledFrom([]string{"a", " ", "\t", "\n", "\r\n", "\r", "#", ": ", "- ", "---", "'", `"`, "“", "null", "true", "1e3", "007", "<<", "~", "\u2028", "\u0085", "\u00a0", "\x1b", "🌼"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(all []string) string { return strings.Join(all, "") })
	rapid.Check(t, func(t *rapid.T) {
		start := text.Draw(t, "start")
		args := map[string]any{"path": "b", "content": text.Draw(t, "content"), text.Draw(t, "key"): []any{1.5, 1e300, nil, true, map[string]any{}}}
		log := logOf(llm.Say(llm.User, "Go"+text.Draw(t, "input")), calling("write", args), answer("ok"), llm.Say(llm.Assistant, "Done"))
		draft, err := flow.Draft(log, fstest.MapFS{"a": {Data: []byte(start)}}, toolchain.FlowOutcome{})
		require.NoError(t, err)
		f, err := flow.Parse([]byte(draft.Source))
		require.NoError(t, err)
		require.Equal(t, start, f.Files["a"])
		require.JSONEq(t, trace.JSON(args), string(f.Replies[0].Calls()[0].Args))
		run, err := f.Read(log)
		require.NoError(t, err)
		report := f.Grade(flow.Run{Trace: run})
		require.True(t, report.Passed(), report.String())
	})
}
