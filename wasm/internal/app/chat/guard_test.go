package chat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
)

// editDuringARequest saves a file by hand while the model thinks, and returns what lets the model go on with a turn.
func editDuringARequest(tab *Tab, then Turn) (release func()) {
	slow, release := Slowly("", then)
	tab.Script(slow)
	tab.Start("Go.")
	tab.Edit("a.txt", "mine")
	return release
}

func assertGuarded(tab *Tab) {
	tab.T.Helper()
	tab.Send("Overwrite it.", Writes("a.txt", "theirs"))
	assert.Equal(tab.T, "mine", tab.File("a.txt"))
	tab.Send("Read it first.", Calls("read", `{"path":"a.txt"}`), Writes("a.txt", "theirs"))
	assert.Equal(tab.T, "theirs", tab.File("a.txt"))
}

func TestAnEditDuringARequestIsGuardedAtOnceAndAStepOfItsOwn(t *testing.T) {
	Run(t, func(tab *Tab) {
		editDuringARequest(tab, Writes("a.txt", "theirs"))()
		assert.Equal(t, "mine", tab.File("a.txt"))
		assert.Contains(t, tab.Sent()[1].All(), "The user added a.txt.")
		assert.Contains(t, tab.Send("/undo"), "Undid the rest of the request “Go.”: removed 4 messages")
		assert.Equal(t, "Undid your edit of a.txt: removed a.txt.", tab.Send("/undo"))
	})
}

func TestTheGuardHoldsThroughWhateverFollowsTheEdit(t *testing.T) {
	for name, follow := range map[string]func(tab *Tab, release func()){
		"a reload in the request": func(tab *Tab, _ func()) { tab.Reopen(0) },
		"STOP":                    func(tab *Tab, _ func()) { tab.Must(protocol.Stop{}) },
		"undo":                    func(tab *Tab, release func()) { release(); tab.Send("/undo") },
		"undo and a reload":       func(tab *Tab, release func()) { release(); tab.Send("/undo"); tab.Reopen(0) },
		"/clear and a reload":     func(tab *Tab, release func()) { release(); tab.Send("/clear"); tab.Reopen(0) },
		"a new chat":              func(tab *Tab, release func()) { release(); tab.Send("/new") },
		"/storage free": func(tab *Tab, release func()) {
			release()
			tab.Send("/undo")
			tab.Choice.Store("FREE")
			tab.Send("/storage free")
		},
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(tab *Tab) {
				follow(tab, editDuringARequest(tab, Says("Done.")))
				assertGuarded(tab)
			})
		})
	}
}

func TestAChatIsToldOfAndKeptFromAnotherChatsWork(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Start.", Writes("a.txt", "first"))
		tab.Send("/new")
		tab.Send("Change it.", Writes("a.txt", "mine"))
		tab.Send("/resume 1")
		tab.Sent()
		assertGuarded(tab)
		assert.Contains(t, tab.Sent()[0].All(), "The user or another chat modified a.txt.")
	})
}

func TestAnAgentThatHasReadAnEditMayWriteTwiceInOneRequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		release := editDuringARequest(tab, Calls("read", `{"path":"a.txt"}`))
		tab.Script(Writes("a.txt", "one"), Writes("a.txt", "two"))
		release()
		assert.Equal(t, "two", tab.File("a.txt"))
	})
}

func TestASubAgentCannotWriteOverAnEditMadeSinceItRead(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new home --agent assistant")
		tab.Edit("a.txt", "first")
		slow, release := Slowly("", Writes("a.txt", "theirs"))
		tab.Script(Calls("sub_agent", `{"name":"n","task":"t","mode":"executor"}`), Calls("read", `{"path":"a.txt"}`), slow)
		tab.Start("Go.")
		tab.Edit("a.txt", "mine")
		release()
		assert.Equal(t, "mine", tab.File("a.txt"))
	})
}
