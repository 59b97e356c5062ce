package files_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
)

func save(path, text, version string) protocol.SaveFile {
	return protocol.SaveFile{Buffer: protocol.Buffer{Path: path, Text: text, Version: version}}
}

func TestASaveNamesTheVersionThatItStartedFrom(t *testing.T) {
	Run(t, func(tab *Tab) {
		first := Do(t, tab, save("./x.js", "one", ""))
		assert.Equal(t, "x.js", first.Path)
		assert.Equal(t, "x.js exists already", tab.Refused(save("x.js", "", "")))
		Do(t, tab, save("x.js", "two", first.Version))
		assert.Contains(t, tab.Refused(save("x.js", "three", first.Version)), "has changed since you opened it")
		assert.Contains(t, tab.Refused(save("lib/", "", "")), "lib/ names a folder")
		assert.Equal(t, "two", tab.File("x.js"))
	})
}

func TestASaveKeepsTheFilesEncodingAndLineEnds(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "\ufeffone\r\ntwo\r\n")
		assert.Equal(t, "one\ntwo\n", Do(t, tab, protocol.OpenFile{Path: "a.txt"}).Text)
		tab.Edit("a.txt", "one\n2\n")
		assert.Equal(t, "\ufeffone\r\n2\r\n", string(Do(t, tab, protocol.ReadBytes{Path: "a.txt"}).Data[0]))
	})
}

func TestSavesOfOneFileInARowAreOneStepAndOneNote(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "imported")
		for i := range 30 {
			tab.Edit("a.txt", fmt.Sprint(i))
		}
		assert.Len(t, tab.Items(protocol.NoteItem), 2)
		tab.Edit("b.txt", "b")
		tab.Edit("a.txt", "after b")
		tab.Send("/undo")
		tab.Send("/undo")
		tab.Edit("a.txt", "after an undo")
		tab.Send("/undo")
		assert.Equal(t, "29", tab.File("a.txt"))
		tab.Send("/undo")
		assert.Equal(t, "imported", tab.File("a.txt"))
	})
}

func TestUnsavedTextOutlivesAReloadAndUndoUntilItIsSavedOrDropped(t *testing.T) {
	Run(t, func(tab *Tab) {
		kept := func() []protocol.Buffer {
			tab.Reopen(0)
			return Last[protocol.Buffers](tab.Screen).Buffers
		}
		version := Do(t, tab, save("a.txt", "saved", "")).Version
		typed := protocol.Buffer{Path: "a.txt", Text: "typed further", Version: version}
		tab.Must(protocol.KeepBuffer{Buffer: typed})
		tab.Send("Go.")
		tab.Send("/undo")
		assert.Equal(t, []protocol.Buffer{typed}, kept())

		version = Do(t, tab, save("a.txt", "typed", version)).Version
		assert.Len(t, kept(), 1, "it holds more than was saved")
		Do(t, tab, save("a.txt", typed.Text, version))
		assert.Empty(t, kept())
		tab.Must(protocol.KeepBuffer{Buffer: typed})
		tab.Must(protocol.DropBuffer{Path: "a.txt"})
		assert.Empty(t, kept())
	})
}

func TestRevertAsksBeforeItLosesALaterChangeAndLosesNoneMadeMeanwhile(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "old")
		tab.Send("Go.", Writes("a.txt", "new"))
		revert := tab.Items(protocol.ChangesItem)[0].Changes[0].Revert.Args.(protocol.RevertFile)
		tab.Edit("a.txt", "later")
		refusal := make(chan string)
		go func() { refusal <- tab.Refused(revert) }()
		tab.Wait(0)
		tab.Edit("a.txt", "while it asked")
		tab.Answer("REVERT ANYWAY")
		assert.Contains(t, <-refusal, "a.txt")
		assert.Equal(t, "while it asked", tab.File("a.txt"))

		tab.Choice.Store("REVERT ANYWAY")
		tab.Must(revert)
		assert.Equal(t, "old", tab.File("a.txt"))
	})
}

func TestMoveAndDeleteAreStepsThatTheModelHearsOf(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("src/a.js", "a", "b.js", "b")
		tab.Must(protocol.MoveFile{From: "src", To: "lib"})
		tab.Must(protocol.DeleteFile{Path: "b.js"})
		assert.Equal(t, []string{"lib/a.js"}, tab.Paths())
		assert.Equal(t, "lib is a folder", tab.Refused(protocol.ReadText{Path: "lib"}))
		tab.Send("Go.")
		assert.Regexp(t, "(?s)added lib/a.js; removed src/a.js.*removed b.js", tab.Sent()[0].All())
	})
}
