package chat_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func TestThePromptHasItsPartsInOrderAndHoldsStillInARequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		tab.Drop(".buttercup/system.md", "ONE", ".buttercup/env.md", "TWO", "AGENTS.md", "THREE", ".buttercup/memory.md", "FOUR",
			".buttercup/memory/long.md", "HIDDEN"+strings.Repeat("\nFIVE", 60), ".buttercup/apps/mail.md", "SIX",
			".claude/skills/s/SKILL.md", "---\nname: s\ndescription: SEVEN\n---\nBODY $ARGUMENTS")
		tab.Send("Go.", Calls("memory_update", `{"name":"user","old_string":"","new_string":"Likes tea."}`), Calls("skill", `{"skill":"s","args":"now"}`))
		tab.Send("/clear")
		tab.Send("Again.")
		sent := tab.Sent()
		assert.Regexp(t, `(?s)^ONE.*TWO.*THREE.*FOUR.*memory_recall.*FIVE.*SIX.*<available_skills>.*SEVEN`, sent[0].System())
		assert.NotRegexp(t, "HIDDEN|BODY", sent[0].System())
		assert.Equal(t, sent[0].System(), sent[2].System())
		assert.Contains(t, sent[2].Last(), "BODY now")
		assert.Contains(t, sent[3].System(), "Likes tea.")

		var parts []string
		for _, part := range Do(t, tab, protocol.ShowPrompt{}).Parts {
			parts = append(parts, part.Text)
		}
		assert.Equal(t, sent[3].System(), strings.Join(parts[:len(parts)-1], "\n\n"))
	})
}

func TestBrokenFilesAreReportedOnceWithTheirLines(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop(".buttercup/config.yaml", "agent: a\nmax_iterations: many\n", ".buttercup/tools.md", "read\nwrit\n",
			".buttercup/tasks/t.json", "{\n\"name\": \"t\",\n}", ".buttercup/skills/s/SKILL.md", "---\nname: s\ndescription: [\n---\n")
		tab.Send("Go.")
		tab.Send("Again.")
		sent := tab.Sent()
		for _, place := range []string{"config.yaml:2", "tools.md:2", "tasks/t.json:3", "SKILL.md:3"} {
			assert.Contains(t, sent[0].Last(), place)
			assert.Contains(t, tab.Shown(), place)
		}
		assert.Equal(t, "Again.", sent[1].Last())
		assert.Equal(t, []string{"read"}, sent[1].ToolNames())
	})
}

func TestMaxIterationsOnlyLowersTheLimit(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"maxSteps": 2})
		list := Calls("list", "{}")
		for config, want := range map[string]string{"max_iterations: 1": "1 step ", "max_iterations: 9": "2 steps"} {
			tab.Drop(".buttercup/config.yaml", config)
			assert.Contains(t, tab.Refusal("Go.", list, list, list), want)
		}
	})
}

func TestSetModeHoldsFromTheNextStepAndIsSaved(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("A deck, please", Calls("set_mode", `{"mode": "Slides"}`))
		steps := tab.Sent()
		require.Len(t, steps, 2)
		assert.Contains(t, steps[0].System(), "# Mode: general")
		assert.Contains(t, steps[1].System(), "# Mode: slides")
		assert.NotContains(t, steps[1].System(), "# Mode: general")
		shown := Heard[protocol.Settings](tab.Screen)
		assert.Equal(t, "slides", shown[len(shown)-1].Values["mode"])

		tab.Reopen(0)
		assert.Contains(t, tab.Send("/mode"), "The mode is slides.")
	})
}
