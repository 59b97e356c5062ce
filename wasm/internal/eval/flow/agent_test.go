package flow_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
)

// replayOn plans a flow on an agent, and grades a log as its replay.
func replayOn(t *testing.T, source string, agent map[string]string, log []byte) (files map[string]string, report flow.Report) {
	t.Helper()
	f := parse(t, source)
	plan, err := f.Plan("", vfs.Memory(agent))
	require.NoError(t, err)
	files = map[string]string{}
	for name, data := range plan.Files {
		files[name] = string(data)
	}
	run, err := f.Read(log)
	require.NoError(t, err)
	return files, f.Grade(flow.Run{Mode: plan.Mode, Trace: run, Agent: plan.Agent})
}

func TestARunTakesTheAgentAsItIsNow(t *testing.T) {
	const source = `name: N
input: Go
files: {a.txt: then, AGENTS.md: then, CLAUDE.md: then, .buttercup/tools.md: then, .buttercup/memory.md: then, .buttercup/env.md: then}
expect: [{not_called: mine}]
replies: [{calls: [{tool: edit, args: {path: ./CLAUDE.md}}, {tool: write, args: {path: .claude/skills/new/SKILL.md}}]}]
`
	agent := map[string]string{}
	for _, name := range []string{"a.txt", "b.txt", "docs/AGENTS.md", "AGENTS.md", "CLAUDE.md", ".buttercup/tools.md", ".buttercup/memory.md", ".buttercup/memory/tea.md",
		".buttercup/tools/mine.json", ".buttercup/tasks/a.json", ".claude/settings.json", ".claude/skills/new/SKILL.md", ".claude/skills/old/SKILL.md"} {
		agent[name] = "now"
	}
	log := logOf(llm.Say(llm.User, "Go"), llm.Say(llm.Assistant, "Done"))
	files, report := replayOn(t, source, agent, log)
	assert.Equal(t, map[string]string{
		"a.txt": "then", "CLAUDE.md": "then", ".buttercup/memory.md": "then", ".buttercup/env.md": "then",
		"AGENTS.md": "now", ".buttercup/tools.md": "now", ".buttercup/memory/tea.md": "now", ".buttercup/tools/mine.json": "now", ".claude/skills/old/SKILL.md": "now",
	}, files)
	assert.Equal(t, `PASS N (replay): 1 of 1 check passed
  ok   mine is never called
  note the agent's own files were used, which differ from the flow's copies: .buttercup/tools.md, AGENTS.md
  note a replay asks no model, so only --live tests a changed prompt
  note these came from the flow's files, not from the agent: .buttercup/env.md, .buttercup/memory.md`, report.String())

	files, _ = replayOn(t, source+"isolated: true", agent, log)
	assert.Equal(t, parse(t, source).Files, files)
}

func TestAReplayFailsOnceTheInstructionsHaveChanged(t *testing.T) {
	log := logOf(llm.Say(llm.User, "Go"), llm.Say(llm.Assistant, "Done"))
	draft, err := flow.Draft(log, vfs.Memory(map[string]string{"AGENTS.md": "Be\nkind."}), toolchain.FlowOutcome{})
	require.NoError(t, err)
	for want, agent := range map[string]map[string]string{
		`^PASS`: {"AGENTS.md": "\ufeffBe\r\nkind.\r\n", ".buttercup/memory.md": "Tea."},
		`^FAIL.*\n.*AGENTS.md is as it was.*\n *it has changed`: {"AGENTS.md": "Be\nkind. Or not."},
		`^FAIL.*\n.*AGENTS.md is as it was.*\n *it is gone`:     {},
		`^FAIL.*\n.*system.md is as it was.*\n *it is new`:      {"AGENTS.md": "Be\nkind.", ".buttercup/system.md": ""},
	} {
		_, report := replayOn(t, draft.Source, agent, log)
		assert.Regexp(t, want, report.String())
	}

	changed := map[string]string{"AGENTS.md": "Be quick."}
	_, report := replayOn(t, draft.Source, changed, log)
	advised := regexp.MustCompile(`put (.*) under recorded_with`).FindStringSubmatch(report.String())[1]
	_, report = replayOn(t, regexp.MustCompile(`AGENTS.md: .*`).ReplaceAllString(draft.Source, advised), changed, log)
	assert.True(t, report.Passed(), report.String())
}

func TestADraftHoldsNeitherTheAgentNorItsMemory(t *testing.T) {
	before := map[string]string{"a.txt": "plain"}
	for _, name := range []string{"AGENTS.md", ".buttercup/system.md", ".buttercup/Memory.md", ".buttercup/memory/health.md", ".buttercup/apps/mail.md", ".agents/skills/a/SKILL.md"} {
		before[name] = "asthma"
	}
	draft, err := flow.Draft(logOf(llm.Say(llm.User, "Go"),
		calling("read", map[string]any{"path": "AGENTS.md"}), answer("asthma"),
		calling("memory_update", map[string]any{"name": "health", "old_string": "asthma", "new_string": "mild asthma"}), answer("ok"),
		calling("write", map[string]any{"path": ".buttercup/memory/health.md", "content": "asthma, since 2001"}), answer("ok"),
		llm.Say(llm.Assistant, "Done")), vfs.Memory(before), toolchain.FlowOutcome{})
	require.NoError(t, err)
	assert.NotContains(t, draft.Source, "asthma")
	assert.Equal(t, map[string]string{"a.txt": "plain"}, parse(t, draft.Source).Files)
}

func TestADraftFailsARunThatGoesWrong(t *testing.T) {
	run := func(steps ...llm.Message) []byte {
		return logOf(append([]llm.Message{llm.Say(llm.User, "Total 2 rows")}, steps...)...)
	}
	shell := func(id, result string, changed ...string) []llm.Message {
		call, done := calling("shell", map[string]any{"command": "sum"}), answer(result)
		call.Parts[0].Call.ID, done.Parts[0].Result.CallID, done.Files.Changed = id, id, changed
		return []llm.Message{call, done}
	}
	before := vfs.Memory(map[string]string{"total.txt": "none yet"})
	graded := func(recorded, rerun []byte, mode toolchain.FlowMode, total string) string {
		draft, err := flow.Draft(recorded, before, toolchain.FlowOutcome{Texts: map[string]string{"total.txt": "42"}})
		require.NoError(t, err)
		f := parse(t, draft.Source)
		trace, err := f.Read(rerun)
		require.NoError(t, err)
		return f.Grade(flow.Run{Mode: mode, Trace: trace, Files: vfs.Memory(map[string]string{"total.txt": total})}).String()
	}
	answers := func(reply string) []byte {
		return run(append(shell("a", "2 rows: 42.50"), llm.Say(llm.Assistant, reply))...)
	}
	asked := answers("The 2 rows add up to 42.50.")
	assert.Regexp(t, "^PASS", graded(asked, answers("It is 42.50 in all."), toolchain.FlowLive, ""))
	assert.Contains(t, graded(asked, answers("The 2 rows add up to 7."), toolchain.FlowLive, ""), `FAIL expected that the reply contains "42.50"`)

	writes := run(shell("a", "ok", "total.txt")...)
	assert.Regexp(t, "^PASS", graded(writes, writes, toolchain.FlowLive, "42"))
	assert.Contains(t, graded(writes, writes, toolchain.FlowLive, "41"), `FAIL expected that total.txt contains "42"`)
	assert.Contains(t, graded(writes, run(shell("a", "ok", "total.txt", "other.txt")...), toolchain.FlowLive, "42"), "other.txt was touched")

	twice := func(second string) []byte {
		return run(append(shell("replay_1_1", "ok"), shell("replay_2_1", second)...)...)
	}
	assert.Regexp(t, "^PASS", graded(twice("ok"), twice("ok"), toolchain.FlowReplay, ""))
	assert.Contains(t, graded(twice("ok"), twice("Error: 1 test failed"), toolchain.FlowReplay, ""), "succeeds, as it did when it was recorded")
}

func TestChangesOnlyCannotPassOnAnotherAgentsShellCommand(t *testing.T) {
	for command, want := range map[string]bool{"ls | wc -l": true, "make": false, "echo > a": false} {
		log := `{"role":"assistant","tool_calls":[{"id":"a","name":"Bash","args":{"command":"` + command + `"}}]}`
		assert.Equal(t, want, grade(t, "changes_only: []", log, flow.Run{}).Passed(), command)
	}
}
