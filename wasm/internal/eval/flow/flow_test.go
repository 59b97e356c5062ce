package flow_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/exec/toolchain"
)

// trip is the trace that most tests grade. Its calls are events 4, 7, 10, 14 and 18.
const trip = `{"role":"user","content":"Book it"}
{"role":"assistant","usage":{"prompt_tokens":90,"completion_tokens":10},"tool_calls":[{"id":"a","name":"search","args":{"to":"Oslo","on":"2026-01-02","zip":"0150","seats":2.0,"id":9007199254740993,"filter":{"stops":0,"tags":["a","b"]}}}]}
{"role":"tool","tool_call_id":"a","content":"Error: try again"}
{"role":"assistant","usage":{"prompt_tokens":190,"completion_tokens":10},"tool_calls":[{"id":"a","name":"search","args":{"to":"Bergen"}}]}
{"role":"tool","tool_call_id":"a","content":"SK1"}
{"role":"assistant","tool_calls":[{"id":"a","name":"transfer_to_billing"}]}
{"role":"tool","tool_call_id":"a","content":"ok"}
{"role":"assistant","tool_calls":[{"id":"a","name":"Write","args":{"file_path":"./ticket.txt","content":"Ticket\r\nFlight SK1 to Bergen\r\n"}}]}
{"role":"tool","tool_call_id":"a","content":"ok"}
{"role":"assistant","tool_calls":[{"id":"a","name":"Edit","args":{"file_path":"unseen.txt","old_string":"a","new_string":"b"}}]}
{"role":"tool","tool_call_id":"a","content":"ok"}
{"role":"assistant","content":"Booked SK1."}
`

func parse(t testing.TB, text string) *flow.Flow {
	t.Helper()
	f, err := flow.Parse([]byte(text))
	require.NoError(t, err, text)
	return f
}

func grade(t testing.TB, expect, log string, run flow.Run) flow.Report {
	t.Helper()
	f := parse(t, "name: Trip\nfiles: {kept.txt: as it was}\nexpect:\n- "+expect)
	var err error
	run.Trace, err = f.Read([]byte(log))
	require.NoError(t, err)
	return f.Grade(run)
}

func TestExpectationsThatHold(t *testing.T) {
	for expect := range strings.Lines(`called: search
{called: SEARCH, times: 2}
{called: search, at_least: 1, at_most: 2}
{called: search, with: {on: 2026-01-02, zip: 0150, seats: 2, filter: {stops: 0}}, succeeded: false}
{called: search, exactly: {to: Bergen}, succeeded: true}
{called: search, exactly: {to: Oslo}, ignoring: [on, zip, seats, id], matching: {filter: '"tags":\["a"'}}
{called: write, with: {path: ticket.txt}}
not_called: delete
{not_called: search, with: {id: 9007199254740992}}
order: [search, {called: search, succeeded: true}, write]
sequence: [search, search, transfer_to_billing, write, edit]
agent: Billing
{file: .\ticket.txt, contains: [Ticket, "Ticket\nFlight"], not_contains: Oslo, matches: '^Flight \w+ to Bergen$'}
{file: ticket.txt, equals: "Ticket\nFlight SK1 to Bergen"}
{file: kept.txt, contains: as it was}
file: unseen.txt
{file: other.txt, exists: no}
reply: {contains: SK1, matches: ^Booked}
max_steps: 6`) {
		report := grade(t, expect, trip, flow.Run{})
		assert.Equal(t, len(report.Checks), report.Count(flow.Passed), report.String())
	}
}

func TestAFailureSaysWhatCameNearestAndWhere(t *testing.T) {
	for expect, want := range map[string]string{
		"called: serach":                                                    `serach was not called; the nearest call is search {"filter"`,
		"{called: search, with: {to: Bergn}}":                               `the nearest call is search {"to":"Bergen"}, but to is "Bergen", not "Bergn", at event 7 (line 4)`,
		"{called: search, with: {filter: {tags: [a, c]}}}":                  `filter.tags[1] is "b", not "c", at event 4 (line 2)`,
		"{called: search, exactly: {}}":                                     `but to was not expected, at event 7`,
		"{called: search, matching: {to: ^Rome}}":                           `which does not match`,
		"{called: search, with: {to: Oslo}, succeeded: true}":               `it failed: "Error: try again", at event 4`,
		"{called: write, succeeded: false}":                                 `it succeeded, at event 14`,
		"{called: search, times: 1}":                                        `it was called 2 times: search {"to":"Bergen"}, at event 7`,
		"{called: search, at_least: 3}":                                     `it was called only 2 times`,
		"not_called: write":                                                 `it was called once: Write`,
		"order: [write, search]":                                            `step 2, search, does not come after write at event 14 (line 8); its last call is search {"to":"Bergen"}, at event 7`,
		"order: [search, pay]":                                              `step 2 is missing: pay was not called`,
		"sequence: [search, write]":                                         `call 2 is not write but search`,
		"sequence: []":                                                      `call 1 is one too many`,
		"sequence: [{called: search, succeeded: true}]":                     `but it failed`,
		"agent: biling":                                                     `the nearest that was is billing, at event 11`,
		"{file: ticket.txt, contains: SK1 to Oslo}":                         `the nearest is its line 2, "Flight SK1 to Bergen", at event 16`,
		"{file: ticket.txt, not_contains: SK1}":                             `its line 2 does: "Flight SK1 to Bergen"`,
		"{file: ticket.txt, equals: Ticket}":                                `it has 2 lines, not 1`,
		"{file: ticket.txt, exists: false}":                                 `it does, at event 16`,
		"file: tickets.txt":                                                 `there is no such file; the nearest that the run changed is ticket.txt`,
		"{file: unseen.txt, not_contains: x}":                               `the trace does not show what the file holds`,
		"reply: {matches: ^Sorry}":                                          `the nearest is its line 1, "Booked SK1.", at event 22 (line 12)`,
		"max_steps: 5":                                                      `it took 6; the first too many is step 6, at event 21`,
		"max_tokens: 299":                                                   `it spent 300, and passed the limit, at event 6`,
		"sequence: [search, search, transfer_to_billing, write, edit, pay]": `pay is missing after the last call`,
	} {
		report := grade(t, expect, trip, flow.Run{})
		assert.False(t, report.Passed(), expect)
		assert.Contains(t, report.Checks[0].Found, want, expect)
		assert.Contains(t, report.String(), "(flow line 4)")
		if assert.Len(t, report.Hints(), 1, expect) {
			assert.Contains(t, report.Checks[0].Found, fmt.Sprint("at event ", report.Hints()[0].Events[0]))
		}
	}
}

func TestWhatCannotBeKnownIsNoPass(t *testing.T) {
	const bare = `{"role":"user","content":"Hi"}` + "\n"
	for _, c := range []struct {
		expect, log string
		run         flow.Run
		want        string
	}{
		{"max_tokens: 9", bare, flow.Run{}, "the trace does not record tokens"},
		{"max_tokens: 9", bare, flow.Run{Mode: toolchain.FlowReplay}, "every expectation was skipped"},
		{"reply: {not_contains: Sorry}", bare, flow.Run{}, "there is no final reply"},
		{"not_called: delete", trip + `{"role":"assistant","tool_`, flow.Run{}, "cannot be told, because the trace's line 13 is cut off"},
		{"not_called: delete", trip, flow.Run{Fault: "the server went away"}, "the server went away"},
		{"file: ticket.txt", trip, flow.Run{Files: fstest.MapFS{}}, "there is no such file; it was last written"},
		{"{file: a, not_contains: x}", trip, flow.Run{Files: fstest.MapFS{"a": {Data: []byte{0}}}}, "binary"},
	} {
		report := grade(t, c.expect, c.log, c.run)
		assert.False(t, report.Passed(), c.expect)
		assert.Contains(t, report.String(), c.want)
	}
	assert.True(t, grade(t, "called: search", trip+"noise", flow.Run{}).Passed(), "a call that was read did happen")
}

func TestBadFlowsAreRefusedWithLineAndCause(t *testing.T) {
	const head, good = "name: n\nexpect:\n- ", "name: n\nexpect: [{called: a}]\n"
	bomb := good + "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 8))
	}
	for text, want := range map[string]string{
		"# nothing":                                "it is empty",
		"name: n":                                  "it expects nothing",
		"name: n\nexpect: []":                      "it expects nothing",
		"expect: [{called: a}]":                    "it has no name",
		"name: n\nexpects: []":                     `line 2: a flow has no key "expects"; the nearest is expect`,
		"name: n\nexpect:\n\t- a":                  "line 3 is indented with a tab",
		"name: n\nexpect: {called: a}":             "line 2: expect takes a list",
		"```yaml\n" + good + "```":                 "line 1 is a Markdown fence",
		"name:\u00a0n\nexpect: []":                 "line 1 has a no-break space",
		good + "x: " + strings.Repeat("[", 20_000): "line 3: it is nested more than 200 deep",
		head + strings.Repeat("- ", 20_000):        "line 3: it is nested more than 200 deep",
		"name: caf\xe9":                            "save it as UTF-8",
		good + "Name: m":                           "line 3: name is given twice",
		good + "---\nname: m":                      "line 3: a second document",
		good + "adapter: codx":                     `line 3: there is no adapter "codx"`,
		good + "timeout: soon":                     "timeout takes seconds",
		good + "files: {../a: b}":                  "outside the workspace",
		good + "files: {a: x, ./a: y}":             "a is given twice",
		good + "input: {a: b}":                     "input takes text",
		good + "replies: [{}]":                     "neither text nor calls",
		good + "x: &x [*x]":                        "nested more than 200 deep",
		bomb:                                       "with its aliases spelt out",

		good + "replies: [{text: a}, {text: b}]":          "would never be played",
		good + "replies: [{calls: [{tol: a}]}]":           "the nearest is tool",
		good + "command: x\nreplies: [{text: a}]":         "both a command and replies",
		good + "#" + strings.Repeat("x", flow.MaxBytes):   "limit for a flow",
		head + "not_caled: a":                             `line 3: an expectation has no key "not_caled"; the nearest is not_called`,
		head + "{called: a, succeded: true}":              "the nearest is succeeded",
		head + "{called: a, contains: b}":                 `the expectation called has no key "contains"`,
		head + "called: a\n  not_called: b":               "two expectations",
		head + "contains: a":                              "needs one of the keys",
		head + "not_called:":                              "not_called is empty",
		head + "not_called: a, b":                         "takes one name",
		head + "not_called: “a”":                          "curly quotes",
		head + "{not_called: a, with: {path: ‘b’}}":       "curly quotes",
		head + "not_called: a\n  with:\n    id: #top":     "line 5: id has no value",
		head + "{called: a, with: {b: 1, b: 2}}":          "b is given twice",
		head + "{called: a, with: {}, exactly: {}}":       "not both",
		head + "{called: a, at_least: 0}":                 "could never fail",
		head + "{called: a, succeeded: maybe}":            "true or false",
		head + "order: []":                                "lists no calls",
		head + "order: [{with: {}}]":                      "needs called",
		head + "reply: Done":                              "as in reply: {contains: Done}",
		head + "reply: {contain: a}":                      "the nearest is contains",
		head + "reply: {matches: '('}":                    "takes a regular expression",
		head + "{file: a, contains: []}":                  "contains takes text",
		head + "{file: a, exists: false, contains: b}":    "no text to check",
		head + "max_tokens: 10,000":                       `plain digits, not "10,000"`,
		head + strings.Repeat("called: a\n- ", 1001) + "": "more than 1000 expectations",
	} {
		_, err := flow.Parse([]byte(text))
		assert.ErrorContains(t, err, want, "%.80s", text)
	}
}

func TestResavedFlowsReadTheSame(t *testing.T) {
	const clean = "name: Trip\nfiles:\n  a.txt: |\n    one\n    two\nexpect:\n  - not_called: write\n  - file: a.txt\n    equals: |\n      one\n      two\n"
	report := func(text string) string {
		f := parse(t, text)
		run, err := f.Read([]byte(trip))
		require.NoError(t, err)
		return f.Grade(flow.Run{Trace: run}).String()
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	assert.Contains(t, report(clean), "1 of 2 checks passed")
	for _, text := range []string{
		"\ufeff" + clean, utf16, clean + "---\n",
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "write", "ｗｒｉｔｅ\u00a0"),
		strings.NewReplacer("name", "Name", "not_called", "Not-Called").Replace(clean),
	} {
		assert.Equal(t, report(clean), report(text))
	}
}

func TestPlan(t *testing.T) {
	const base = "name: n\nexpect: [{called: a}]\n"
	recorded := parse(t, base+"input: Go\ntimeout: 90\nreplies: [{calls: [{tool: a, args: {n: 1, day: 2026-01-02}}]}]")
	plan, err := recorded.Plan("", nil)
	require.NoError(t, err)
	assert.Equal(t, []any{toolchain.FlowReplay, 90 * time.Second}, []any{plan.Mode, plan.Timeout})
	assert.JSONEq(t, `{"n":1,"day":"2026-01-02"}`, string(plan.Replies[0].Calls()[0].Args))
	plan, err = recorded.Plan(toolchain.FlowLive, nil)
	require.NoError(t, err)
	assert.Equal(t, toolchain.FlowLive, plan.Mode)

	for more, want := range map[string]string{"": "no input", "input: Go\ncommand: x": "never runs one here", "input: Go\nadapter: codex": "needs a command"} {
		_, err := parse(t, base+more).Plan("", nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestJUnitIsWellFormedWhateverItHolds(t *testing.T) {
	report := grade(t, "called: search\n- called: \"<\\x01]]>\"\n- max_tokens: 1", trip, flow.Run{Mode: toolchain.FlowReplay})
	data, err := flow.JUnit([]flow.Result{{Path: "a.yaml", Report: report, Took: 1500 * time.Millisecond}, {Path: "b.yaml", Err: errors.New("it is empty")}})
	require.NoError(t, err)
	var read struct {
		Failures []string `xml:"testsuite>testcase>failure"`
		Errors   []string `xml:"testsuite>testcase>error"`
	}
	require.NoError(t, xml.Unmarshal(data, &read))
	assert.Contains(t, string(data), `<testsuites tests="4" failures="1" errors="1" skipped="1" time="1.5">`)
	assert.Equal(t, []string{"it is empty"}, read.Errors)
	require.Len(t, read.Failures, 1)
	assert.Contains(t, read.Failures[0], "]]> was not called")
}

func FuzzFlow(f *testing.F) {
	f.Add(flow.FirstLook)
	f.Add("name: n\nexpect:\n- {called: search, exactly: {a: [1]}, matching: {to: O}}\n- sequence: [a]\n- reply: {matches: x}\n- agent: b")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := flow.Parse([]byte(text))
		if err != nil {
			return
		}
		parsed.Adapter = ""
		run, err := parsed.Read([]byte(trip))
		require.NoError(t, err)
		require.NotEmpty(t, parsed.Grade(flow.Run{Trace: run}).Checks)
	})
}

func TestTheManualsFlowsAreValid(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/flows.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		parse(t, string(block[1]))
	}
}
