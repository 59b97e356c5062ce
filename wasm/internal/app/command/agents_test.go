package command_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestASessionKeepsItsOwnCopyOfATemplate(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/agent new poet --init-from Reviewer")
		tab.Send("/workspace new old --agent poet")
		tab.Send("/workspace switch templates")
		tab.Drop("agenthub/poet/prompts/system.md", "Answer in verse.")
		tab.Send(`/workspace new "new one" —agent=POET`)
		tab.Send("Hello.")
		tab.Send("/workspace switch old")
		tab.Send("Hello.")
		sent := tab.Sent()
		assert.Contains(t, sent[0].System(), "Answer in verse.")
		assert.NotContains(t, sent[1].System(), "verse")
		assert.Equal(t, []string{"read", "list", "glob", "grep", "todo", "framework_docs", "skill"}, sent[1].ToolNames())
		assert.Contains(t, tab.Refusal("/workspace new x --agent pote"), "poet")
		assert.Contains(t, tab.Refusal("/agent new poet"), "already")
		assert.Contains(t, tab.Refusal("/agent new x --blank --init-from poet"), "Usage")
		assert.Contains(t, tab.Refusal("/agent new ../x"), "name of an agent")
	})
}

func TestMemorySkillsAndLogCostNoTokens(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("notes.txt", "\ufeffFrom a file.\r\n")
		tab.Send("/memory a=x = y")
		tab.Send("/MEMORY b = @notes.txt")
		assert.Equal(t, "x = y\n", tab.File(".buttercup/memory/a.md"))
		assert.Contains(t, tab.Send("/memory"), "b (1 line): From a file.")
		assert.Contains(t, tab.Refusal("/memory ../c=1"), "name of a memory layer")
		assert.Contains(t, tab.Refusal("/memory c=@gone.txt"), "gone.txt")
		assert.Contains(t, tab.Send("/skills"), "using-buttercup (built in)")
		assert.Empty(t, tab.Sent())

		tab.Send("First.")
		tab.Send("Second.", Calls("list", "{}"), Says("Listed."))
		assert.Regexp(t, `^\S+ \S+  you: Second.\nagent, after 1 tool call: Listed.$`, tab.Send("/log -n 1"))
		assert.Contains(t, tab.Send("/log"), "First.")
		assert.Contains(t, tab.Refusal("/log -n none"), "Usage")
	})
}
