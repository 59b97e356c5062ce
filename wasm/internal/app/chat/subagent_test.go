package chat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func TestASubAgentHasAFreshContextAndSharesTheGate(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Choice.Store("ALLOW")
		tab.Send("A secret of the parent's.", Calls("sub_agent", `{"name":"n","task":"Write it.","mode":"executor"}`),
			Calls("write", `{"path":"a.txt","content":"a"}`), Says("Written."),
			Calls("sub_agent", `{"name":"n","task":"Look.","mode":"explorer"}`), Calls("delete", `{"path":"a.txt"}`), Says("Could not."))
		sent := tab.Sent()
		require.Len(t, sent, 7)
		assert.Len(t, sent[1].Messages, 2)
		assert.NotContains(t, sent[1].ToolNames(), "sub_agent")
		assert.Equal(t, "Written.", sent[3].Last())
		assert.Len(t, sent[3].Messages, 4)
		assert.NotContains(t, sent[4].ToolNames(), "write")
		assert.Equal(t, "a", tab.File("a.txt"))
		assert.Len(t, Heard[protocol.Question](tab.Screen), 3)

		tab.Reopen(0)
		assert.Len(t, tab.Items(protocol.ToolItem)[0].Card.Steps, 3)
	})
}
