package app

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/protocol"
)

func TestASessionKeepsItsOwnCopyOfATemplate(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/agent new poet --init-from Reviewer")
		d.send("/workspace new old --agent poet")
		d.send("/workspace switch templates")
		d.drop("agenthub/poet/prompts/system.md", "Answer in verse.")
		d.send(`/workspace new "new one" —agent=POET`)
		d.send("Hello.")
		d.send("/workspace switch old")
		d.send("Hello.")
		sent := d.sent()
		assert.Contains(t, sent[0].system(), "Answer in verse.")
		assert.NotContains(t, sent[1].system(), "verse")
		assert.Equal(t, []string{"read", "list", "glob", "grep", "todo", "framework_docs", "skill"}, sent[1].tools())
		assert.Contains(t, d.refusal("/workspace new x --agent pote"), "poet")
		assert.Contains(t, d.refusal("/agent new poet"), "already")
		assert.Contains(t, d.refusal("/agent new x --blank --init-from poet"), "Usage")
		assert.Contains(t, d.refusal("/agent new ../x"), "name of an agent")
	})
}

func TestThePromptHasItsPartsInOrderAndHoldsStillInARequest(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		d.drop(".buttercup/system.md", "ONE", ".buttercup/env.md", "TWO", "AGENTS.md", "THREE", ".buttercup/memory.md", "FOUR",
			".buttercup/memory/long.md", strings.Repeat("FIVE\n", 60)+"HIDDEN", ".buttercup/apps/mail.md", "SIX",
			".claude/skills/s/SKILL.md", "---\nname: s\ndescription: SEVEN\n---\nBODY $ARGUMENTS")
		d.send("Go.", calls("memory_update", `{"name":"user","old_string":"","new_string":"Likes tea."}`), calls("skill", `{"skill":"s","args":"now"}`))
		d.send("/clear")
		d.send("Again.")
		sent := d.sent()
		assert.Regexp(t, `(?s)^ONE.*TWO.*THREE.*FOUR.*FIVE.*memory_recall.*SIX.*<available_skills>.*SEVEN`, sent[0].system())
		assert.NotRegexp(t, "HIDDEN|BODY", sent[0].system())
		assert.Equal(t, sent[0].system(), sent[2].system())
		assert.Contains(t, sent[2].last(), "BODY now")
		assert.Contains(t, sent[3].system(), "Likes tea.")

		var parts []string
		for _, part := range d.active().promptView().Parts {
			parts = append(parts, part.Text)
		}
		assert.Equal(t, sent[3].system(), strings.Join(parts[:len(parts)-1], "\n\n"))
	})
}

func TestBrokenFilesAreReportedOnceWithTheirLines(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.drop(".buttercup/config.yaml", "agent: a\nmax_iterations: many\n", ".buttercup/tools.md", "read\nwrit\n",
			".buttercup/tasks/t.json", "{\n\"name\": \"t\",\n}", ".buttercup/skills/s/SKILL.md", "---\nname: s\ndescription: [\n---\n")
		d.send("Go.")
		d.send("Again.")
		sent := d.sent()
		for _, place := range []string{"config.yaml:2", "tools.md:2", "tasks/t.json:3", "SKILL.md:3"} {
			assert.Contains(t, sent[0].last(), place)
			assert.Contains(t, d.shown(), place)
		}
		assert.Equal(t, "Again.", sent[1].last())
		assert.Equal(t, []string{"read"}, sent[1].tools())
	})
}

func TestMaxIterationsOnlyLowersTheLimit(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(Patch{"maxSteps": 2})
		list := calls("list", "{}")
		for config, want := range map[string]string{"max_iterations: 1": "1 step ", "max_iterations: 9": "2 steps"} {
			d.drop(".buttercup/config.yaml", config)
			assert.Contains(t, d.refusal("Go.", list, list, list), want)
		}
	})
}

func TestAFileCannotSendAConversationElsewhereUnasked(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.configure(Patch{"provider": "xai", "baseUrl": "https://vendor.test", "apiKey": "k", "model": "m"})
		d.configure(Patch{"provider": "vllm"})
		wentTo := func(config, choice string) string {
			d.choice = choice
			d.drop(".buttercup/config.yaml", config)
			d.send("Go.")
			sent := d.sent()
			require.Len(t, sent, 1)
			return sent[0].Model + " " + strings.TrimSuffix(sent[0].URL, "/v1/chat/completions")
		}
		assert.Equal(t, "other http://localhost:1", wentTo("model: other", ""))
		assert.Equal(t, "m http://localhost:1", wentTo("provider: openai", ""))
		assert.Contains(t, d.shown(), "openai has not been set up")
		assert.Equal(t, "m http://localhost:1", wentTo("provider: xai", "DENY"))
		d.send("/agent forget")
		assert.Equal(t, "m https://vendor.test", wentTo("provider: xai", "ALLOW"))
		d.reopen(0)
		assert.Equal(t, "m https://vendor.test", wentTo("provider: xai", ""))
		assert.Len(t, heard[protocol.Question](d), 2)
	})
}

func TestTheFallbackTakesOverInTheMiddleOfARequest(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.choice = "ALLOW"
		d.drop(".buttercup/config.yaml", "fallback_model: other")
		busy := wiretest.Answer{Status: 503}
		assert.Equal(t, "Saved.", d.send("Go.", calls("list", "{}"), busy, busy, says("Saved.")))
		d.send("The next request starts with the first model.")
		var models []string
		for _, a := range d.sent() {
			models = append(models, a.Model)
		}
		assert.Equal(t, []string{"m", "m", "m", "other", "m"}, models)
	})
}

func TestASubAgentHasAFreshContextAndSharesTheGate(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		d.configure(Patch{"autoApprove": false})
		d.choice = "ALLOW"
		d.send("A secret of the parent's.", calls("sub_agent", `{"name":"n","task":"Write it.","mode":"executor"}`),
			calls("write", `{"path":"a.txt","content":"a"}`), says("Written."),
			calls("sub_agent", `{"name":"n","task":"Look.","mode":"explorer"}`), calls("delete", `{"path":"a.txt"}`), says("Could not."))
		sent := d.sent()
		require.Len(t, sent, 7)
		assert.Len(t, sent[1].Messages, 2)
		assert.NotContains(t, sent[1].tools(), "sub_agent")
		assert.Equal(t, "Written.", sent[3].last())
		assert.Len(t, sent[3].Messages, 4)
		assert.NotContains(t, sent[4].tools(), "write")
		assert.Equal(t, "a", d.file("a.txt"))
		assert.Len(t, heard[protocol.Question](d), 3)

		d.reopen(0)
		page, _, err := d.active().page(3)
		require.NoError(t, err)
		assert.Len(t, page.Items[1].Card.Steps, 3)
	})
}

func TestAButterflySessionImportsAsASession(t *testing.T) {
	atDesk(t, func(d *desk) {
		answer := d.drop("night/core/system.md", "You watch.", "night/core/config.yaml", "agent: owl\r\nduty:\r\n  interval: 60\r\n", "night/docs/a.md", "a")
		assert.Contains(t, answer, "arm")
		d.send("/workspace switch night")
		d.send("Go.")
		assert.Contains(t, d.sent()[0].system(), "You watch.")
		assert.Equal(t, "a", d.file("docs/a.md"))
	})
}

func TestMemorySkillsAndLogCostNoTokens(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.drop("notes.txt", "\ufeffFrom a file.\r\n")
		d.send("/memory a=x = y")
		d.send("/MEMORY b = @notes.txt")
		assert.Equal(t, "x = y\n", d.file(".buttercup/memory/a.md"))
		assert.Contains(t, d.send("/memory"), "b (1 line): From a file.")
		assert.Contains(t, d.refusal("/memory ../c=1"), "name of a memory layer")
		assert.Contains(t, d.refusal("/memory c=@gone.txt"), "gone.txt")
		assert.Contains(t, d.send("/skills"), "using-buttercup (built in)")
		assert.Empty(t, d.sent())

		d.send("First.")
		d.send("Second.", calls("list", "{}"), says("Listed."))
		assert.Regexp(t, `^\S+ \S+  you: Second.\nagent, after 1 tool call: Listed.$`, d.send("/log -n 1"))
		assert.Contains(t, d.send("/log"), "First.")
		assert.Contains(t, d.refusal("/log -n none"), "Usage")
	})
}
