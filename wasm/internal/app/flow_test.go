package app

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/protocol"
)

func atFlowDesk(t *testing.T, test func(*desk)) {
	atDesk(t, func(d *desk) {
		d.host.Toolchain = handler.Local{}
		test(d)
	})
}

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
	atFlowDesk(t, func(d *desk) {
		d.drop("my flow.yaml", greetingFlow, "hello.txt", "mine")
		messages := d.active().ws.Len()
		report := d.send("/flow run my flow.yaml")
		assert.Contains(t, report, "PASS Greets (replay): 2 of 3")
		assert.Contains(t, report, "skip the run spends at most 250 tokens")
		assert.Empty(t, d.sent())
		assert.Equal(t, []any{"mine", messages, 1, 1}, []any{d.file("hello.txt"), d.active().ws.Len(), len(d.library.List()), len(d.sessions)})
		assert.True(t, heard[protocol.Trace](d)[0].Reveal)
	})
}

func TestALiveFlowAsksTheModel(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.drop("a.yaml", greetingFlow)
		edit := calls("edit", `{"path":"hello.txt","old_string":"Hello","new_string":"Hello, world"}`)
		assert.Contains(t, d.send("/flow run a.yaml --live", edit), "PASS Greets (live): 3 of 3")
		assert.Equal(t, "Greet the world", d.sent()[0].last())
		assert.Contains(t, d.refusal("/flow run a.yaml --live", calls("list", "{}"), edit), "it spent 300")
		assert.Contains(t, d.refusal("/flow run a.yaml --live", edit, wiretest.Refusal("no such model")), "expected that the run comes to its end")
	})
}

func TestAFlowPassesTheGateAndHearsStopAndItsTimeout(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.configure(Patch{"autoApprove": false})
		d.drop("a.yaml", greetingFlow+"timeout: 1m")
		assert.Contains(t, d.refusal("/flow run a.yaml"), "still running after 1m0s")
		assert.Equal(t, "the flow Greets: edit hello.txt", heard[protocol.Question](d)[0].Title)

		time.AfterFunc(time.Second, d.Stop)
		assert.Equal(t, "Stopped.", d.refusal("/flow run a.yaml"))
		assert.False(t, d.active().working())

		d.choice = "DENY"
		assert.Contains(t, d.refusal("/flow run a.yaml"), "the user denied this call")
	})
}

func TestAFlowNeverRunsACommandButGradesASavedTrace(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.drop("a.yaml", "name: n\ninput: Hi\ncommand: agent\nexpect: [{reply: {contains: Hello}}]",
			"run.json", `[{"role":"assistant","content":"Hello"}]`, "empty.yaml", "")
		assert.Contains(t, d.send(`/flow run a.yaml --trace "run.json"`), "PASS n (saved trace)")
		for line, want := range map[string]string{
			"/flow run a.yaml":                    "never runs one here",
			"/flow run a.yaml --allow-command":    "Usage: /flow",
			"/flow run a.yaml --trace":            "Usage: /flow",
			"/flow run a.yaml --trace empty.yaml": "the trace cannot be read: it is empty",
			"/flow run empty.yaml":                "empty.yaml: it is empty",
			"/flow run b.yaml":                    "no file b.yaml",
			"/trace a.yaml":                       "a.yaml: it holds no JSON",
			"/flow demo":                          "needs a browser",
		} {
			assert.Contains(t, d.refusal(line), want)
		}
	})
}

func TestTheLastRequestBecomesAFlow(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		assert.Contains(t, d.refusal("/flow save"), "no request")
		d.send("Start", calls("write", `{"path":"a.txt","content":"one"}`))
		d.send("Go on", calls("edit", `{"path":"a.txt","old_string":"one","new_string":"two"}`))

		assert.Contains(t, d.send("/flow save"), "flows/go-on.yaml")
		assert.Contains(t, d.file("flows/go-on.yaml"), "input: Go on\n")
		assert.Contains(t, d.file("flows/go-on.yaml"), "a.txt: one\n")
		assert.Contains(t, d.send("/flow run flows/go-on.yaml"), "PASS Go on (replay): 3 of 3")
		assert.Contains(t, d.send("/flow save"), "flows/go-on-2.yaml")
		assert.Contains(t, d.refusal("/flow save a.txt"), "already a file a.txt")

		d.send("/clear")
		assert.Contains(t, d.refusal("/flow save"), "no request")
	})
}

func TestTraceOfTheConversation(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.send("Look", calls("read", `{"path":"gone"}`))
		assert.Regexp(t, `steps +2\ntools +1 call, 1 failed\ntokens +180 in \(0 cached\), 20 out$`, d.send("/trace"))

		picture := llm.Image{Data: []byte("large")}
		seen := llm.Answer(llm.Result{Images: []llm.Image{picture}})
		data, err := json.Marshal(forTrace(llm.Answer(llm.Result{Display: llm.Display{Steps: []llm.Message{seen}}})))
		require.NoError(t, err)
		assert.NotContains(t, string(data), "images")
		assert.Len(t, seen.Parts[0].Result.Images, 1, "the conversation keeps its picture")
	})
}

func TestARequestThatAnEditCutInTwoBecomesOneFlow(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.script(calls("write", `{"path":"a.txt","content":"a"}`))
		d.editWhileAsked(1, "mine.txt")
		d.send("/flow save f.yaml")
		assert.Regexp(t, `(?s)input: Go\.\n.*tool: write.*Done\.`, d.file("f.yaml"))
	})
}

func TestAFlowLeavesTheUsersModeAlone(t *testing.T) {
	atFlowDesk(t, func(d *desk) {
		d.drop("m.yaml", "name: M\ninput: Go\nexpect: [{called: set_mode, succeeded: true}]\nreplies: [{calls: [{tool: set_mode, args: {mode: slides}}]}]")
		assert.Contains(t, d.send("/flow run m.yaml"), "PASS")
		assert.Contains(t, d.send("/flow run m.yaml —live", calls("set_mode", `{"mode":"slides"}`)), "PASS M (live)")
		assert.Contains(t, d.send("/mode"), "The mode is general.")
	})
}

func TestACardThatRanAfterTheRequestIsNoPartOfItsFlow(t *testing.T) {
	withCard(t, hourly, func(d *desk) {
		d.host.Toolchain = handler.Local{}
		d.send("Go on", calls("write", `{"path":"a.txt","content":"one"}`))
		d.script(says("The card has run."))
		d.wait(time.Hour)
		assert.Contains(t, d.shown(), "The card has run.")
		d.send("/flow save f.yaml")
		assert.Contains(t, d.file("f.yaml"), "input: Go on\n")
		assert.NotContains(t, d.file("f.yaml"), "The card has run.")
	})
}
