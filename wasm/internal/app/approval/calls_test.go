package approval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func asking(t *testing.T, test func(*Tab), turns ...Turn) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"autoApprove": false})
		tab.Script(turns...)
		tab.Start("Go.")
		test(tab)
	})
}

func TestAnAnswerActsOnceAndOnItsOwnQuestion(t *testing.T) {
	asking(t, func(tab *Tab) {
		first := protocol.Answer{ID: Last[protocol.Question](tab.Screen).ID, Choice: "ALLOW"}
		assert.Contains(t, tab.Refused(protocol.Answer{ID: first.ID, Choice: "MAYBE"}), "the choices are ALLOW, ALLOW ALL, DENY")
		tab.Must(first)
		tab.Must(first)
		assert.Equal(t, []string{"a"}, tab.Paths())
		tab.Answer("ALLOW ALL")
		assert.Equal(t, []string{"a", "b", "c"}, tab.Paths())

		tab.Script(Writes("d", ""))
		tab.Start("The next request asks again.")
		assert.Len(t, Heard[protocol.Question](tab.Screen), 3)
	}, Writes("a", ""), Writes("b", ""), Writes("c", ""))
}

func TestADenialCarriesItsReasonToTheModel(t *testing.T) {
	asking(t, func(tab *Tab) {
		q := Last[protocol.Question](tab.Screen)
		assert.True(t, q.TakesReason)
		tab.Must(protocol.Answer{ID: q.ID, Choice: "DENY", Reason: "Put it in docs/."})
		assert.Contains(t, tab.Sent()[1].Last(), "They say: Put it in docs/.")
		assert.Empty(t, tab.Paths())
	}, Writes("a", ""))
}

func TestAToolThatIsSwitchedOffWhileItsQuestionIsOpenDoesNotRun(t *testing.T) {
	asking(t, func(tab *Tab) {
		tab.Must(protocol.SwitchTool{Name: "write"})
		tab.Answer("ALLOW")
		assert.Contains(t, tab.Sent()[1].Last(), "switched write off")
		assert.Empty(t, tab.Paths())
	}, Writes("a", ""))
}

func TestStopWithdrawsAQuestion(t *testing.T) {
	asking(t, func(tab *Tab) {
		tab.Must(protocol.Stop{})
		assert.Equal(t, Last[protocol.Question](tab.Screen).ID, Last[protocol.Answered](tab.Screen).ID)
		tab.Answer("ALLOW")
		assert.Empty(t, tab.Paths())
	}, Writes("a", ""))
}

func TestASecretsFileGoesToAVendorOnlyWithConsent(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop(".env", "TOKEN=hunter2")
		read := func(choice string) (leaked bool, questions int) {
			tab.Send("/new")
			tab.Choice.Store(choice)
			before := len(Heard[protocol.Question](tab.Screen))
			tab.Send("Look.", Calls("read", `{"path":".env"}`), Calls("read", `{"path":"./.env"}`))
			sent := tab.Sent()
			return strings.Contains(sent[len(sent)-1].All(), "hunter2"), len(Heard[protocol.Question](tab.Screen)) - before
		}
		pair := func(leaked bool, questions int) []any { return []any{leaked, questions} }
		assert.Equal(t, []any{true, 0}, pair(read("DENY")), "a local model")
		tab.Configure(settings.Patch{"provider": "xai", "baseUrl": "https://vendor.test", "apiKey": "k", "model": "m"})
		assert.Equal(t, []any{false, 1}, pair(read("DENY")))
		assert.Equal(t, []any{true, 1}, pair(read("ALLOW")))
	})
}

func TestStopDeclinesTheQuestionOfACommandThatAnswersAtOnce(t *testing.T) {
	Run(t, func(tab *Tab) {
		done := tab.Start("/workspace delete main")
		tab.Must(protocol.Stop{})
		assert.Equal(t, "Nothing was deleted.", done().Text)
	})
}
