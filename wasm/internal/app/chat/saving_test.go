package chat_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
)

func TestACallIsSavedWithinItsTimeThoughItsRequestGoesOn(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, _ := Slowly("", Says("never"))
		tab.Script(Calls("list", "{}"), slow)
		tab.Start("Look.")
		tab.Wait(30 * time.Millisecond)
		tab.Reopen(0)
		assert.Equal(t, protocol.CardDone, tab.Items(protocol.ToolItem)[0].Card.State)
	})
}

func TestTheFinalReplyIsSavedBeforeTheLineIsDone(t *testing.T) {
	Run(t, func(tab *Tab) {
		Do(t, tab, protocol.Send{Line: "Hello."})
		tab.Reopen(0)
		assert.Equal(t, []string{"Hello.", "Done."}, tab.Texts())
	})
}

func TestAFailingStoreIsSaidOnceAndLosesNothingOnceItWorks(t *testing.T) {
	Run(t, func(tab *Tab) {
		unsaved := func() bool { return Last[protocol.Workspaces](tab.Screen).List[0].Unsaved }
		tab.FailSaves(store.ErrFull)
		tab.Send("one")
		tab.Send("two")
		assert.Equal(t, 1, strings.Count(tab.Shown(), "not being saved"))
		assert.True(t, unsaved())
		assert.Contains(t, tab.Refused(protocol.SetDraft{Text: "typed"}), "storage is full")

		tab.FailSaves(nil)
		tab.Send("three")
		assert.False(t, unsaved())
		tab.Reopen(0)
		assert.Equal(t, []string{"one", "two", "three"}, tab.Texts(protocol.UserItem))
		assert.Equal(t, "typed", Last[protocol.Draft](tab.Screen).Text)
	})
}

func TestThePlanOutlivesAHundredMessagesAndFollowsUndo(t *testing.T) {
	for name, args := range map[string]string{
		"TodoWrite": `{"todos":[{"content":"Dig","status":"in_progress"}]}`,
		"use_tool":  `{"name":"todo","arguments":{"items":[{"text":"Dig","status":"active"}]}}`,
	} {
		Run(t, func(tab *Tab) {
			plan := func() []protocol.Todo { return Last[protocol.Todos](tab.Screen).Items }
			want := []protocol.Todo{{Text: "Dig", Status: "active"}}
			tab.Send("Plan.", Calls(name, args))
			for range 60 {
				tab.Send("More.")
			}
			tab.Reopen(0)
			assert.Equal(t, want, plan(), name)
			tab.Send("/clear")
			assert.Empty(t, plan())
			tab.Send("/undo")
			assert.Equal(t, want, plan())
		})
	}
}

func TestAPageThatEndsAtACallHoldsItsResult(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Go.", Calls("list", "{}"))
		assert.Equal(t, protocol.CardDone, Do(t, tab, protocol.LoadEarlier{Before: 2}).Items[1].Card.State)
	})
}
