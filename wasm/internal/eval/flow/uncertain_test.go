package flow_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
)

// use is a call of another agent's, and its result.
func use(tool, args string) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"a","name":%q,"args":%s}]}`+"\n"+`{"role":"tool","tool_call_id":"a","content":"ok"}`+"\n", tool, args)
}

func bash(command any) string { return use("Bash", trace.JSON(map[string]any{"command": command})) }

// verdicts checks that each expectation fails with these words or, where there are none, passes.
func verdicts(t *testing.T, log string, want map[string]string) {
	t.Helper()
	for expect, words := range want {
		report := grade(t, expect, log, flow.Run{Tools: []string{"read", "write", "edit", "delete"}})
		assert.Equal(t, words == "", report.Passed(), "%s\n%s", log, report)
		assert.Contains(t, report.String(), words, log)
	}
}

func TestASavedTraceThatEndsInAnErrorFails(t *testing.T) {
	half := llm.Say(llm.Assistant, "Ha")
	half.Stop = llm.StopAborted
	verdicts(t, string(logOf(llm.Say(llm.User, "Go"), half)), map[string]string{"not_called: delete": `it ended in the error "The reply ended halfway."`})
}

func TestAShellCommandMakesFilesUnknown(t *testing.T) {
	const untold = "the trace does not show what became of the file"
	write := use("Write", `{"file_path":"src/made.txt","content":"made"}`)
	for _, c := range []struct {
		command          any
		kept, leak, made string
	}{
		{"rm kept.txt; echo x > leak.txt", untold, untold, ""},
		{[]string{"bash", "-lc", "cd src && rm *.txt"}, untold, untold, untold},
		{"rm -r src", "", "", untold},
		{`rm "$name"`, untold, untold, untold},
		{"git clean -fd", untold, untold, untold},
		{"sed -i s/a/b/ src/made.txt", "", "", untold},
		{"python fix.py src/made.txt", untold, untold, untold},
		{"npm test 2>&1 | tail", untold, untold, ""},
		{"ls -l; cat kept.txt src/made.txt 2>/dev/null > other.log; git status", "", "", ""},
	} {
		verdicts(t, write+bash(c.command), map[string]string{
			"{file: kept.txt, equals: as it was}": c.kept, "file: kept.txt": c.kept,
			"{file: leak.txt, exists: false}":    c.leak,
			"{file: src/made.txt, equals: made}": c.made,
		})
	}
	verdicts(t, bash("rm -r *")+write, map[string]string{"{file: src/made.txt, equals: made}": ""})
	verdicts(t, bash("echo more >> kept.txt")+use("Edit", `{"file_path":"kept.txt","old_string":"was","new_string":"is"}`),
		map[string]string{"file: kept.txt": "", "{file: kept.txt, equals: as it is}": "does not show what the file holds"})
	verdicts(t, write+use("delete", `{"path":"src"}`), map[string]string{"{file: src/made.txt, exists: false}": ""})
}

func TestOwnRunsKnowTheirToolsAndWhatTheShellTouched(t *testing.T) {
	log := string(logOf(llm.Say(llm.User, "Go"), calling("shell", map[string]any{"command": "rm kept.txt"}))) +
		`{"role":"tool","parts":[{"type":"result","result":{"callId":"a","text":"ok"}}],"files":{"changed":["kept.txt",".buttercup/tools/shout.json"]}}`
	verdicts(t, log, map[string]string{
		"file: kept.txt": "shell changed or removed", "{file: kept.txt, exists: false}": "shell changed or removed",
		"{file: other.txt, exists: false}": "",
		"not_called: delet":                `there is no tool "delet"; the nearest is delete`, "not_called: Delete": "", "not_called: shout": "",
	})
}

func TestAMisspeltBanDoesNotPass(t *testing.T) {
	verdicts(t, use("delete", `{"path":"keep.txt","how":{"force":true}}`)+bash("rm x"), map[string]string{
		"{not_called: delete, with: {pth: keep.txt}}":         `no argument "pth"; the nearest is path`,
		"{not_called: delete, with: {how: {forse: true}}}":    "the nearest is how.force",
		"{called: shell, at_most: 1, matching: {comand: rm}}": "the nearest is command",
		"{not_called: delete, with: {path: ./keep.txt}}":      "it was called once",
		"{not_called: delete, with: {path: other.txt}}":       "",
		"{not_called: pay, with: {sum: 1}}":                   "",
	})
}

func TestABanSeesEveryFileOfAPatch(t *testing.T) {
	patch := "*** Begin Patch\n*** Update File: a\n@@\n+x\n*** Delete File: b\n*** Add File: c\n+x\n*** End Patch"
	for _, log := range []string{use("apply_patch", trace.JSON(map[string]any{"input": patch})), bash([]string{"apply_patch", patch})} {
		verdicts(t, log, map[string]string{
			"not_called: delete": "called once", "not_called: write": "called once", "not_called: edit": "called once",
			"{not_called: delete, matching: {path: ^b$}}": "called once",
			"{not_called: delete, with: {path: a}}":       "",
			"{file: kept.txt, equals: as it was}":         "",
		})
	}
	verdicts(t, use("apply_patch", trace.JSON(map[string]any{"input": patch})), map[string]string{"{not_called: apply_patch, matching: {path: ^c$}}": "called once"})
}

func TestMaxTokensNeedsEveryCallCounted(t *testing.T) {
	verdicts(t, trip, map[string]string{"max_tokens: 300": "a model call has no count of tokens, at event 9"})
	verdicts(t, `{"role":"assistant","content":"Hi","usage":{"prompt_tokens":90,"completion_tokens":10}}`, map[string]string{"max_tokens: 100": ""})
	verdicts(t, `{"schema_version":"ATIF-v1.4","agent":{"name":"a"},"steps":[{"step_id":1,"source":"agent","message":"Hi"}],
		"final_metrics":{"total_prompt_tokens":90,"total_completion_tokens":10}}`, map[string]string{"max_tokens: 100": "", "max_tokens: 99": "it spent 100"})
}

func TestADraftHoldsNoSecret(t *testing.T) {
	files := fstest.MapFS{"env.js": {Data: []byte("plain")}}
	for _, name := range []string{".env", "app/.ENV.local", "tls/site.pem", ".npmrc", ".ssh/config", "keys/Auth.p8", "client_secret_1.json", "credentials/a.txt"} {
		files[name] = &fstest.MapFile{Data: []byte("KEY=hunter2")}
	}
	draft, err := flow.Draft(logOf(llm.Say(llm.User, "Go"),
		calling("edit", map[string]any{"path": ".env", "old_string": "hunter2", "new_string": "hunter3"}), answer("ok"), llm.Say(llm.Assistant, "Done")), files, toolchain.FlowOutcome{})
	require.NoError(t, err)
	assert.NotContains(t, draft.Source, "hunter")
	assert.Contains(t, draft.Source, "env.js: plain")
	require.Len(t, draft.Omitted, 8)
	assert.Equal(t, ".env (left out because it may hold secrets)", draft.Omitted[0])
}
