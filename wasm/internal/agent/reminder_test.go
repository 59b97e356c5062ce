package agent_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

const (
	codeInReply = "Here it is:\n```js\nlet a\n```"
	callInReply = "I will call:\n{\"name\": \"write\", \"arguments\": {\"path\": \"a\"}}\nand that is all."
)

func reminding(line string, script ...turn) *host {
	h := newHost(script...)
	h.step.Reminds, h.log = true, []llm.Message{llm.Say(llm.User, line)}
	return h
}

func TestWorkThatIsOnlyShownIsAskedForAndNotRun(t *testing.T) {
	for reply, note := range map[string]string{
		codeInReply: "code in a reply is not saved",
		callInReply: "did not make it",
		"```json\n{\"name\":\"Read\",\"parameters\":{}}\n```": "did not make it",
	} {
		h := reminding("Make a.js.", says(reply), calls(`write {"path":"b"}`), says("Done."))
		assert.Equal(t, "Done.", h.finish(t))
		assert.Equal(t, []string{"write {b 0}"}, h.ran)
		assert.Contains(t, h.notes(), note)
	}
}

func TestAReminderNeedsNoEnglish(t *testing.T) {
	for line, reply := range map[string]string{"写一个a.js": codeInReply, "Bau mir ein Spiel": "```\n" + strings.Repeat("step();\n", 20) + "```"} {
		h := reminding(line, says(reply), says("Done."))
		assert.Equal(t, "Done.", h.finish(t), line)
	}
}

func TestThreeUnreadableCallsInARowAreAFailureToUseTools(t *testing.T) {
	for failures, script := range [][]turn{
		{calls(`nothing {}`), calls(`nowhere {}`), calls(`read {}`), calls(`nobody {}`), says("Done.")},
		{calls(`nothing {}`), calls(`nowhere {}`), calls(`nobody {}`), says("Done.")},
	} {
		h, failed := reminding("Go.", script...), 0
		h.step.FailedTools = func() { failed++ }
		h.finish(t)
		assert.Equal(t, failures, failed)
	}
}

func TestAModelThatKeepsShowingWorkIsRemindedOnlyTwice(t *testing.T) {
	h := reminding("Make a.js.", says(codeInReply))
	assert.Equal(t, codeInReply, h.finish(t))
	assert.Equal(t, 2, h.attempts)

	h = reminding("Make a.js.", says(codeInReply), says(callInReply))
	assert.Equal(t, callInReply, h.finish(t))
	assert.Equal(t, 3, h.attempts)

	read := calls(`read {}`)
	h = reminding("Make a.js.", says(codeInReply), read, says(codeInReply), read, says(codeInReply))
	assert.Equal(t, codeInReply, h.finish(t))
	assert.Equal(t, 5, h.attempts)
}

func TestAnAnswerIsNotSentBack(t *testing.T) {
	for name, arrange := range map[string]func(*host){
		"not wanted": func(h *host) { h.step.Reminds = false },
		"cut off": func(h *host) {
			cut := llm.Say(llm.Assistant, codeInReply)
			cut.Stop = llm.StopLength
			h.script = []turn{replies(cut, nil)}
		},
		"steered": func(h *host) {
			steer := llm.Say(llm.User, "Only a draft, please.")
			steer.Kind = llm.Steer
			h.log = append(h.log, steer)
		},
		"no code": func(h *host) { h.script = []turn{says(`The record is {"name": "Ada", "parameters": 2}.`)} },
		"work done": func(h *host) {
			h.script = []turn{says(codeInReply + callInReply)}
			h.log = append(h.log, llm.Message{Role: llm.User, Kind: llm.Note, Files: llm.Files{Changed: []string{"a.js"}}})
		},
		"no way to write": func(h *host) {
			h.step.Tools.Tools = slices.DeleteFunc(h.step.Tools.Tools, func(t tool.Tool) bool { return t.Has(tool.Writes) })
		},
	} {
		h := reminding("Make a.js.", says(codeInReply))
		arrange(h)
		h.finish(t)
		assert.Equal(t, 1, h.attempts, name)
	}
}

func TestARequestForNoChangeGetsNoReminderToMakeOne(t *testing.T) {
	for _, line := range []string{
		"Is there a shorter way?", "explain closures", "Give me a regex for dates", "Run the tests and report the output",
		"What does add do?", "Show me the call you would make", "Plan the fix, but don’t change anything", "Continue.", "什么是闭包？",
	} {
		h := reminding(line, says(codeInReply+callInReply))
		h.finish(t)
		assert.Equal(t, 1, h.attempts, line)
	}
}

func TestAShownReadIsAskedForUnlessTheQuestionIsAboutCalls(t *testing.T) {
	for line, attempts := range map[string]int{"What is in a.txt?": 2, "How does a tool call look?": 1} {
		h := reminding(line, says(`{"name": "read", "arguments": {}}`))
		h.finish(t)
		assert.Equal(t, attempts, h.attempts, line)
	}
}
