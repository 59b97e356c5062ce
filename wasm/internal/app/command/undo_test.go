package command_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
)

func shownUndo(tab *Tab) protocol.Undo {
	return protocol.Undo{Step: Last[protocol.Workspaces](tab.Screen).UndoStep}
}

func TestUndoPressedDuringARequestTakesBackWhatItShowedOrNothing(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Earlier.", Writes("earlier.txt", "e"))
		slow, release := Slowly("", Writes("later.txt", "l"))
		tab.Script(slow)
		tab.Start("Later.")
		pressed := tab.Begin(shownUndo(tab))
		release()
		assert.Contains(t, pressed().Text, "Undid the request “Later.”")
		assert.Equal(t, []string{"earlier.txt"}, tab.Paths())

		slow, release = Slowly("", Writes("later.txt", "l"))
		tab.Script(slow)
		tab.Start("Again.")
		tab.Edit("mine.txt", "m")
		assert.Equal(t, "your edit of mine.txt", Last[protocol.Workspaces](tab.Screen).Undo)
		pressed = tab.Begin(shownUndo(tab))
		release()
		assert.Contains(t, pressed().Text, "Nothing was undone")
		assert.Equal(t, []string{"earlier.txt", "later.txt", "mine.txt"}, tab.Paths())
	})
}

func TestADoubleClickOnUndoTakesOneStep(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Edit("a.txt", "a")
		tab.Edit("b.txt", "b")
		button := shownUndo(tab)
		assert.Equal(t, []bool{true, false}, []bool{Do(t, tab, button).OK, Do(t, tab, button).OK})
		assert.Equal(t, []string{"a.txt"}, tab.Paths())
	})
}

func TestATypedUndoFollowsItsOwnChatsLinesAndNoOtherWork(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, release := Slowly("", Writes("a.txt", "a"))
		tab.Script(slow, Says("Done."), Writes("b.txt", "b"))
		tab.Start("First.")
		tab.Start("Second.")
		typed := tab.Start("/undo")
		release()
		assert.Contains(t, typed().Text, "Undid the request “Second.”")

		slow, release = Slowly("", Says("Done."))
		tab.Script(slow, Writes("other.txt", "o"))
		tab.Start("Third.")
		typed = tab.Start("/undo")
		tab.Send("/new")
		tab.Start("From another chat.")
		release()
		assert.Contains(t, typed().Text, "Nothing was undone")
		assert.Equal(t, []string{"a.txt", "other.txt"}, tab.Paths())
	})
}

func TestUndoNamesAnotherChatAndRewindsOnlyThatOne(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("One.", Writes("a.txt", "a"))
		tab.Send("/new second")
		tab.Send("Two.", Writes("b.txt", "b"))
		tab.Send("/resume one.")
		assert.Equal(t, "Undid the request “Two.” (in the chat “second”): removed b.txt; removed 4 messages.", tab.Send("/undo"))
		assert.Equal(t, []string{"One.", "Done."}, tab.Said())
		tab.Reopen(0)
		tab.Send("/redo")
		tab.Send("/resume second")
		assert.Equal(t, []string{"Two.", "Done."}, tab.Said())
	})
}

func TestClearEmptiesOneChatAndWipeAlsoTheFiles(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("One.", Writes("a.txt", "a"))
		tab.Send("/new")
		tab.Send("Two.")
		tab.Send("/clear")
		assert.Empty(t, tab.Said())
		assert.Regexp(t, `1\. One\. \(w1c1\): 4 messages\n  2\. New chat \(w1c2\): 0 messages, this one$`, tab.Send("/chats"))
		tab.Choice.Store("WIPE")
		tab.Send("/wipe")
		assert.Empty(t, tab.Paths())
		tab.Send("/undo")
		tab.Send("/undo")
		assert.Equal(t, []any{[]string{"a.txt"}, []string{"Two.", "Done."}}, []any{tab.Paths(), tab.Said()})
	})
}
