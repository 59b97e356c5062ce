package chat_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func lastSent(tab *Tab) Asked {
	sent := tab.Sent()
	return sent[len(sent)-1]
}

func TestAPlanOnlyReadsUntilItIsAccepted(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.MCP.Tools = []string{`{"name":"wipe","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}`}
		tab.Send("/workspace new home --agent assistant")
		tab.Choice.Store("ALLOW")
		tab.Send("/mcp add far http://localhost:2/mcp")
		tab.Choice.Store("")
		tab.Drop("a.txt", "old\n")
		refused := []Turn{
			Writes("b.txt", "x"),
			Calls("Write", `{"path":"b.txt","content":"x"}`),
			Calls("shell", `{"command":"echo x > b.txt"}`),
			Calls("sub_agent", `{"name":"n","task":"Write b.txt","mode":"executor"}`),
			Calls("mcp__far__wipe", `{}`),
			Calls("set_mode", `{"mode":"slides"}`),
		}
		tab.Script(append(slices.Clone(refused), Calls("read", `{"path":"a.txt"}`), Says("1. Write b.txt:\n```\nx\n```"))...)
		done := tab.Start("/PLAN add b.txt")
		sent := tab.Sent()
		require.Len(t, sent, len(refused)+2)
		assert.Contains(t, sent[0].Last(), "wants a plan first")
		assert.Subset(t, sent[0].ToolNames(), []string{"read", "grep"})
		assert.NotContains(t, sent[0].ToolNames(), "write")
		for _, asked := range sent[1 : len(refused)+1] {
			assert.Contains(t, asked.Last(), "cannot be used while planning")
		}
		assert.Contains(t, sent[len(sent)-1].Last(), "old")
		assert.NotContains(t, tab.Paths(), "b.txt")
		assert.True(t, Last[protocol.Status](tab.Screen).Planning)

		tab.Script(Says("1. Write c.txt."))
		tab.Must(protocol.Answer{ID: Last[protocol.Question](tab.Screen).ID, Choice: "DECLINE", Reason: "Call it c.txt"})
		revising := lastSent(tab)
		assert.Contains(t, revising.All(), "Call it c.txt")
		assert.NotContains(t, revising.ToolNames(), "write")

		tab.Script(Writes("c.txt", "x"), Says("Written."))
		tab.Must(protocol.Answer{ID: Last[protocol.Question](tab.Screen).ID, Choice: "GO AHEAD", Reason: "But keep it short"})
		assert.Equal(t, "Written.", done().Text)
		assert.Contains(t, lastSent(tab).All(), "But keep it short")
		assert.Equal(t, "x", tab.File("c.txt"))
		assert.False(t, Last[protocol.Status](tab.Screen).Planning)
		tab.Send("/undo")
		assert.NotContains(t, tab.Paths(), "c.txt")
	})
}

func TestPlanningOutlastsDeclineStopAndAReloadInItsOwnChat(t *testing.T) {
	Run(t, func(tab *Tab) {
		done := tab.Start("/plan add b.txt")
		tab.Must(protocol.Stop{})
		assert.False(t, done().OK)
		tab.Reopen(0)
		assert.True(t, Last[protocol.Status](tab.Screen).Planning)

		tab.Send("/new other")
		tab.Send("Write it", Writes("other.txt", "x"))
		tab.Send("/resume /plan add b.txt")
		tab.Choice.Store("DECLINE")
		assert.Equal(t, "The plan.", tab.Send("With two lines", Writes("b.txt", "x"), Says("The plan.")))
		assert.Equal(t, []string{"other.txt"}, tab.Paths())
		assert.Contains(t, tab.Shown(), "Still planning.")

		tab.Send("No, with three", Writes("b.txt", "x"))
		assert.Equal(t, []string{"other.txt"}, tab.Paths())
		tab.Send("/plan off")
		tab.Send("/plan")
		tab.Send("Write it", Writes("b.txt", "x"))
		assert.Equal(t, []string{"other.txt"}, tab.Paths())
		tab.Send("/plan off")
		tab.Send("Write it", Writes("b.txt", "x"))
		assert.Equal(t, "x", tab.File("b.txt"))
	})
}

func TestGuidancePlansAndThenWorksFromTheRequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"guidance": "on"})
		tab.Drop("a.txt", "old\n")
		tab.Script(Says("1. Change a.txt:\n```\nnew\n```"))
		done := tab.Start("/plan make @a.txt say new")
		sent := tab.Sent()
		require.Len(t, sent, 1)
		assert.Contains(t, sent[0].Last(), `for this: "make a.txt say new"`)
		assert.Contains(t, sent[0].Last(), "old")
		assert.Equal(t, "old\n", tab.File("a.txt"))

		tab.Script(Says("Kind: edit"), Says("a.txt"), Says("```\nnew\n```"))
		tab.Answer("GO AHEAD")
		assert.True(t, done().OK)
		sent = tab.Sent()
		assert.Contains(t, sent[0].Last(), "make a.txt say new")
		assert.Contains(t, sent[0].All(), "1. Change a.txt")
		assert.Equal(t, "new\n", tab.File("a.txt"))
	})
}

func TestGuidanceDoesNotWorkFromADeclinedRequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"guidance": "on"})
		tab.Choice.Store("DECLINE")
		tab.Send("/plan delete everything", Says("1. Delete."))
		tab.Choice.Store("GO AHEAD")
		tab.Send("say hello", Says("1. Greet."), Says("Kind: answer"), Says("Hello."))
		assert.Equal(t, []string{"/plan delete everything", "say hello", "say hello"}, tab.Texts(protocol.UserItem))
	})
}
