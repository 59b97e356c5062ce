package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
)

const gap = "1\n2\n3\n4\n5\n6\n7\n"

func edits(path, old, text string) Turn {
	return Calls("edit", fmt.Sprintf(`{"path":%q,"old_string":%q,"new_string":%q}`, path, old, text))
}

func bytesOf(t *testing.T, tab *Tab, path string) string {
	return string(Do(t, tab, protocol.ReadBytes{Path: path}).Data[0])
}

func TestAHunkGoesBackInTheFilesOwnBytesAndCanBeUndone(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, saved := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\ufeff" + crlf(text) },
		"CR":           func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"Windows-1252": func(text string) string { return strings.ReplaceAll(text, "7", "\xe9") },
		"UTF-16": func(text string) string {
			return "\xff\xfe" + strings.Join(strings.Split(crlf(text), ""), "\x00") + "\x00"
		},
	} {
		Run(t, func(tab *Tab) {
			tab.Drop("a.txt", saved("top one\n"+gap+"end one"))
			tab.Send("Go.", edits("a.txt", "top one", "top two"), edits("a.txt", "end one", "end two"))
			file := Do(t, tab, protocol.ReviewChanges{}).Files[0]
			require.Len(t, file.Hunks, 2, name)
			assert.Equal(t, protocol.HunkRow{Sign: "+", Line: 1, Parts: []string{"top ", "two"}}, file.Hunks[0].Rows[1], name)

			tab.Send("/revert a.txt --hunk 2")
			assert.Equal(t, saved("top two\n"+gap+"end one"), bytesOf(t, tab, "a.txt"), name)
			assert.Equal(t, "hunk 2 of a.txt was not reverted: it is already as it was", tab.Refused(protocol.RevertChange{Path: "a.txt", Hunk: 2}))
			tab.Send("/revert a.txt")
			assert.Equal(t, saved("top one\n"+gap+"end one"), bytesOf(t, tab, "a.txt"), name)
			tab.Send("/undo")
			tab.Send("/undo")
			assert.Equal(t, saved("top two\n"+gap+"end two"), bytesOf(t, tab, "a.txt"), name)
		})
	}
}

func TestALaterEditStaysAndOneInTheSameLinesRefuses(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "a\n"+gap+"b\n")
		tab.Send("Go.", edits("a.txt", "a", "A"), edits("a.txt", "b", "B"), Writes("new.txt", "n"))
		tab.Edit("a.txt", "mine\nA\n"+gap+"B too\n")
		tab.Edit("new.txt", "mine")
		file := Do(t, tab, protocol.ReviewChanges{}).Files[0]
		assert.Equal(t, []protocol.ChangeState{protocol.ChangedSince, "", protocol.ChangedSince}, []protocol.ChangeState{file.State, file.Hunks[0].State, file.Hunks[1].State})
		for line, want := range map[string]string{
			"a.txt --hunk 2": "those lines have changed since", "a.txt": "those lines have changed since", "new.txt": "it has changed since",
			"a.txt --hunk 3": "no such hunk", "a.txt --hunk x": "Usage", "other.txt": "did not change other.txt", "a.txt --request 2": "/edit lists them",
		} {
			assert.Contains(t, tab.Refusal("/revert "+line), want)
		}
		tab.Send("/revert a.txt --request 1 --hunk 1")
		assert.Equal(t, "mine\na\n"+gap+"B too\n", tab.File("a.txt"))
		tab.Send("Again.")
		assert.Contains(t, lastSent(tab), "The user modified a.txt")
	})
}

func TestAPathIsFoundAsPeopleWriteIt(t *testing.T) {
	Run(t, func(tab *Tab) {
		const path = "src/Cafe\u0301 menu.js"
		tab.Send("Go.", Writes(path, "x"), Writes("@a.js", "x"), Writes("a.js", "x"))
		for _, written := range []string{`./src/Café menu.js`, `src\café menu.js`, `@"src/Café menu.js"`} {
			assert.Contains(t, tab.Send("/review "+written), "1 of 3 files changed.\n\nadded "+path)
			assert.Contains(t, tab.Send("/revert "+written), "Reverted "+path)
			tab.Send("/undo")
		}
		assert.Contains(t, tab.Refusal("/revert menu.js"), "did not change menu.js. It changed @a.js, a.js")
		tab.Send("/revert @a.js")
		assert.Equal(t, []string{"a.js", path}, tab.Paths())
	})
}

func TestARequestThatAnEditPartedIsOneReviewInPages(t *testing.T) {
	Run(t, func(tab *Tab) {
		var turns []Turn
		for i := range 22 {
			turns = append(turns, Writes(fmt.Sprintf("f%02d.txt", i), "x"))
		}
		slow, release := Slowly("Wait", Writes("f00.txt", "y"))
		tab.Script(append(turns, slow)...)
		done := tab.Start("Go.")
		tab.Wait(0)
		tab.Edit("mine.txt", "mine")
		release()
		done()
		first := Do(t, tab, protocol.ReviewChanges{})
		assert.Equal(t, []any{"22 files changed.", 20, 2, "y"}, []any{first.Summary, len(first.Files), first.Rest, first.Files[0].After})
		assert.Equal(t, "f20.txt", Do(t, tab, protocol.ReviewChanges{From: first.Next}).Files[0].Path)
		assert.Equal(t, "1 of 22 files changed.\n\nadded f21.txt +1 −0\n@@ hunk 1, line 1\n+x", tab.Send("/review F21"))
	})
}

func TestEditingAMessageRunsInANewChatAndKeepsOthersWork(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "a\n"+gap+"b\n")
		tab.Send("First.", Writes("first.txt", "1"), Says("One."))
		tab.Send("Second.", edits("a.txt", "a", "A"), Writes("second.txt", "2"), Says("Two."))
		tab.Send("Third.", edits("a.txt", "A", "AA"), Says("Three."))
		tab.Edit("a.txt", "AA\n"+gap+"mine\n")
		tab.Send("/new")
		tab.Send("Other.", Writes("other.txt", "o"))
		tab.Send("/resume 1")
		assert.Contains(t, tab.Send("/edit"), "2. Second.")
		assert.Equal(t, "/edit 2 Second.", tab.Send("/edit 2"))
		assert.Contains(t, tab.Shown(), "send it:\n/edit 2 Second.", "for a client that has no prompt to fill")

		assert.Equal(t, "Better.", tab.Send("/edit 2 Second,\nagain.", Says("Better.")))
		assert.Equal(t, []string{"First.", "One.", "Second,\nagain.", "Better."}, tab.Said())
		assert.Equal(t, []string{"a.txt", "first.txt", "other.txt"}, tab.Paths())
		assert.Equal(t, "a\n"+gap+"mine\n", tab.File("a.txt"))
		sent := lastSent(tab)
		assert.Contains(t, sent, "added other.txt; modified a.txt.")
		assert.NotContains(t, sent, "second.txt")

		tab.Send("/edit 1 From the start.") // that request ran in the first chat
		assert.Equal(t, []string{"a.txt", "other.txt"}, tab.Paths())
		for range 4 {
			tab.Send("/undo")
		}
		assert.Equal(t, "AA\n"+gap+"mine\n", tab.File("a.txt"))
		tab.Reopen(0)
		tab.Send("/resume 1")
		assert.Equal(t, []string{"First.", "One.", "Second.", "Two.", "Third.", "Three."}, tab.Said())
	})
}

func TestEditingAsksWhenAFileCannotGoBack(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Go.", Writes("a.txt", "a"), Writes("b.txt", "b"))
		tab.Edit("a.txt", "mine")
		tab.Choice.Store("CANCEL")
		assert.Contains(t, tab.Refusal("/edit 1 Again."), "no file was changed")
		assert.Contains(t, Last[protocol.Question](tab.Screen).Detail, "not taken back: a.txt.")
		assert.Len(t, tab.Chat().Workspace.Chats(), 1)

		tab.Send("/edit last --keep-files Kept.")
		assert.Equal(t, []string{"a.txt", "b.txt"}, tab.Paths())
		tab.Send("/resume 1")
		tab.Choice.Store("RUN ANYWAY")
		tab.Send("/edit m0 Again.", Writes("c.txt", "c"))
		assert.Equal(t, []string{"a.txt", "c.txt"}, tab.Paths())
		assert.Equal(t, "mine", tab.File("a.txt"))

		for range 25 {
			tab.Send("More.")
		}
		tab.Send("/edit 1 Once more.")
		assert.Contains(t, Last[protocol.Question](tab.Screen).Detail, "too long ago for undo to take back: c.txt.")
	})
}

func TestAnEditedMessageOfAChatThatPlansMayOnlyRead(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Go.")
		require.NoError(t, tab.Chat().SetPlanning(t.Context(), true))
		tab.Start("/edit 1 Again.")
		tab.Wait(0)
		all := tab.Sent()
		assert.Contains(t, all[len(all)-1].All(), "Again.")
		assert.NotContains(t, all[len(all)-1].ToolNames(), "write")
		tab.Must(protocol.Stop{})
	})
}

func TestEditingIsRefusedDuringARequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		slow, release := Slowly("Wait", Says("."))
		tab.Script(slow)
		done := tab.Start("Go.")
		tab.Wait(0)
		assert.Contains(t, tab.Start("/edit 1 Other.")().Text, "request is running")
		release()
		assert.True(t, done().OK)
	})
}

func lastSent(tab *Tab) string {
	all := tab.Sent()
	return all[len(all)-1].All()
}
