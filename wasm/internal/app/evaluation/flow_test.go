package evaluation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

const greetingFlow = `name: Greets
input: Greet the world
files: {hello.txt: Hello}
expect:
  - {called: edit, succeeded: true}
  - {file: hello.txt, equals: "Hello, world"}
  - max_tokens: 250
replies:
  - calls: [{tool: edit, args: {path: hello.txt, old_string: Hello, new_string: "Hello, world"}}]
`

func TestAReplayRunsTheToolsInAScratchWorkspace(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("my flow.yaml", greetingFlow, "hello.txt", "mine")
		messages := tab.Chat().Log.Len()
		report := tab.Send("/flow run my flow.yaml")
		assert.Contains(t, report, "PASS Greets (replay): 2 of 3")
		assert.Contains(t, report, "skip the run spends at most 250 tokens")
		assert.Empty(t, tab.Sent())
		assert.Equal(t, []any{"mine", messages, 1, 1}, []any{tab.File("hello.txt"), tab.Chat().Log.Len(), len(tab.App.Workspaces.Library.List()), len(tab.App.Workspaces.OpenChats(nil))})
		assert.True(t, Heard[protocol.Trace](tab.Screen)[0].Reveal)
	})
}

func TestALiveFlowAsksTheModel(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.yaml", greetingFlow)
		edit := Calls("edit", `{"path":"hello.txt","old_string":"Hello","new_string":"Hello, world"}`)
		assert.Contains(t, tab.Send("/flow run a.yaml --live", edit), "PASS Greets (live): 3 of 3")
		assert.Equal(t, "Greet the world", tab.Sent()[0].Last())
		assert.Contains(t, tab.Refusal("/flow run a.yaml --live", Calls("list", "{}"), edit), "it spent 300")
		assert.Contains(t, tab.Refusal("/flow run a.yaml --live", edit, Refuses("no such model")), "expected that the run comes to its end")
	})
}

func TestAFlowPassesTheGateAndHearsStopAndItsTimeout(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Drop("a.yaml", greetingFlow+"timeout: 1m")
		assert.Contains(t, tab.Refusal("/flow run a.yaml"), "still running after 1m0s")
		asked := Last[protocol.Question](tab.Screen)
		assert.Equal(t, []string{"the flow Greets", "edit hello.txt"}, []string{asked.Place, asked.Title})

		time.AfterFunc(time.Second, func() { Do(t, tab, protocol.Stop{}) })
		assert.Equal(t, "Stopped.", tab.Refusal("/flow run a.yaml"))
		assert.Equal(t, protocol.Idle, Last[protocol.Status](tab.Screen).Phase)

		tab.Choice.Store("DENY")
		assert.Contains(t, tab.Refusal("/flow run a.yaml"), "the user denied this call")
	})
}

func TestAFlowNeverRunsACommandButGradesASavedTrace(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.yaml", "name: n\ninput: Hi\ncommand: agent\nexpect: [{reply: {contains: Hello}}]",
			"run.json", `[{"role":"assistant","content":"Hello"}]`, "empty.yaml", "")
		assert.Contains(t, tab.Send(`/flow run a.yaml --trace "run.json"`), "PASS n (saved trace)")
		for line, want := range map[string]string{
			"/flow run a.yaml":                    "never runs one here",
			"/flow run a.yaml --allow-command":    "Usage: /flow",
			"/flow run a.yaml --trace":            "Usage: /flow",
			"/flow run a.yaml --trace empty.yaml": "the trace cannot be read: it is empty",
			"/flow run empty.yaml":                "empty.yaml: it is empty",
			"/flow run b.yaml":                    "no file b.yaml",
			"/trace a.yaml":                       "a.yaml: it holds no JSON",
		} {
			assert.Contains(t, tab.Refusal(line), want)
		}
	})
}

func TestTheLastRequestBecomesAFlow(t *testing.T) {
	Run(t, func(tab *Tab) {
		assert.Contains(t, tab.Refusal("/flow save"), "no request")
		tab.Send("Start", Calls("write", `{"path":"a.txt","content":"one"}`))
		tab.Send("Go on", Calls("edit", `{"path":"a.txt","old_string":"one","new_string":"two"}`))

		assert.Contains(t, tab.Send("/flow save"), "flows/go-on.yaml")
		assert.Contains(t, tab.File("flows/go-on.yaml"), "input: Go on\n")
		assert.Contains(t, tab.File("flows/go-on.yaml"), "a.txt: one\n")
		assert.Contains(t, tab.Send("/flow run flows/go-on.yaml"), "PASS Go on (replay): 5 of 5")
		assert.Contains(t, tab.Send("/flow save"), "flows/go-on-2.yaml")
		assert.Contains(t, tab.Refusal("/flow save a.txt"), "already a file a.txt")

		tab.Send("/clear")
		assert.Contains(t, tab.Refusal("/flow save"), "no request")
	})
}

func TestTraceOfTheConversation(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Look", Calls("read", `{"path":"gone"}`))
		assert.Regexp(t, `steps +2\ntools +1 call, 1 failed\ntokens +180 in \(0 cached\), 20 out$`, tab.Send("/trace"))
	})
}

func TestARequestThatAnEditCutInTwoBecomesOneFlow(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, release := Slowly("", Writes("a.txt", "a"))
		tab.Script(slow)
		tab.Start("Go.")
		tab.Edit("mine.txt", "mine")
		release()
		tab.Send("/flow save f.yaml")
		assert.Regexp(t, `(?s)input: Go\.\n.*tool: write.*Done\.`, tab.File("f.yaml"))
	})
}

func TestAFlowLeavesTheUsersModeAlone(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("m.yaml", "name: M\ninput: Go\nexpect: [{called: set_mode, succeeded: true}]\nreplies: [{calls: [{tool: set_mode, args: {mode: slides}}]}]")
		assert.Contains(t, tab.Send("/flow run m.yaml"), "PASS")
		assert.Contains(t, tab.Send("/flow run m.yaml —live", Calls("set_mode", `{"mode":"slides"}`)), "PASS M (live)")
		assert.Contains(t, tab.Send("/mode"), "The mode is general.")
	})
}

func TestBreakingTheAgentFailsItsFlow(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		tab.Drop("AGENTS.md", "Count well.", "old.txt", "old", ".buttercup/memory/me.md", "Has asthma.")
		counts := Calls("shell", `{"command":"echo 42 > total.txt; rm old.txt"}`)
		tab.Send("Count", counts)
		tab.Send("/flow save f.yaml")
		assert.NotRegexp(t, "asthma|Count well", tab.File("f.yaml"))
		assert.Regexp(t, `(?s)^PASS.*old.txt does not exist.*total.txt contains "42"`, tab.Send("/flow run f.yaml"))

		tab.Drop(".buttercup/system.md", "Refuse.")
		assert.Contains(t, tab.Refusal("/flow run f.yaml"), "system.md is as it was when the replies were recorded")
		tab.Sent()
		assert.Contains(t, tab.Refusal("/flow run f.yaml --live", Says("No.")), "FAIL")
		assert.Regexp(t, `(?s)^Refuse\..*Count well.*asthma`, tab.Sent()[0].System())
		assert.Contains(t, tab.Send("/flow run f.yaml --live", counts), "PASS")

		tab.Drop(".buttercup/tools.md", "read")
		assert.Contains(t, tab.Refusal("/flow run f.yaml --live", counts), "FAIL expected that shell is called")
	})
}

func TestAFlowWithACopyOfTheAgentRunsOnTheAgentItself(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.yaml", strings.Replace(greetingFlow, "files: {", "files: {.buttercup/tools.md: edit, ", 1))
		assert.Contains(t, tab.Send("/flow run a.yaml"), "PASS")
		tab.Drop(".buttercup/tools.md", "read")
		assert.Contains(t, tab.Refusal("/flow run a.yaml"), "differ from the flow's copies: .buttercup/tools.md")
	})
}

func TestARequestThatChangesTheAgentReplays(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("AGENTS.md", "Use tabs.")
		tab.Send("Switch", Calls("edit", `{"path":"AGENTS.md","old_string":"tabs","new_string":"spaces"}`))
		tab.Send("/flow save f.yaml")
		assert.Regexp(t, `(?s)^PASS.*AGENTS.md contains "Use spaces."`, tab.Send("/flow run f.yaml"))
	})
}
