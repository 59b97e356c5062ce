package app

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

func (d *desk) edit(path, text string) {
	require.NoError(d.t, d.active().byHand(d.t.Context(), "your edit", vfs.Change{Path: path, Data: []byte(text)}))
}

// editWhileAsked runs a request, allows its questions, and edits a file while the last one waits.
func (d *desk) editWhileAsked(questions int, path string) {
	d.configure(Patch{"autoApprove": false})
	go d.Send(d.t.Context(), Input{Line: "Go."})
	for i := range questions {
		if synctest.Wait(); i == questions-1 {
			d.edit(path, "mine")
		}
		require.NoError(d.t, d.answer(d.t.Context(), struct{ ID, Choice string }{heard[protocol.Question](d)[i].ID, "ALLOW"}))
	}
	synctest.Wait()
}

func TestAnEditDuringARequestIsAStepOfItsOwn(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.script(calls("write", `{"path":"a.txt","content":"a"}`))
		d.editWhileAsked(1, "mine.txt")
		assert.Contains(t, d.send("/undo"), "the request “Go.”: removed a.txt;")
		assert.Equal(t, "Undid your edit: removed mine.txt.", d.send("/undo"))
	})
}

func TestAnUnreadEditStaysGuardedAfterClearAndAReload(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.edit("a.txt", "mine")
		d.send("/clear")
		d.reopen(0)
		d.send("Go.", calls("write", `{"path":"a.txt","content":"a"}`))
		assert.Equal(t, "mine", d.file("a.txt"))
	})
}

func TestASubAgentCannotWriteOverAnEditMadeSinceItRead(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("/workspace new home --agent assistant")
		d.edit("a.txt", "first")
		d.script(calls("sub_agent", `{"name":"n","task":"t","mode":"executor"}`), calls("read", `{"path":"a.txt"}`),
			calls("write", `{"path":"a.txt","content":"a"}`))
		d.editWhileAsked(2, "a.txt")
		assert.Equal(t, "mine", d.file("a.txt"))
	})
}

func TestAPageThatEndsAtACallHoldsItsResult(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("Go.", calls("list", "{}"))
		page, _, err := d.active().page(2)
		require.NoError(t, err)
		assert.Equal(t, "done", page.Items[1].Card.State)
	})
}

func TestAnOptionThatBearsOnTheConnectionKeepsItReady(t *testing.T) {
	atDesk(t, func(d *desk) {
		require.NoError(t, d.setOption(t.Context(), Patch{"recoveries": false}))
		synctest.Wait()
		lamps := heard[protocol.Lamp](d)
		assert.Equal(t, "ready", lamps[len(lamps)-1].State)
	})
}

func TestAPlanIsFoundAgainHoweverItsCallWasSpelt(t *testing.T) {
	for name, args := range map[string]string{
		"TodoWrite": `{"todos":[{"content":"Dig","status":"in_progress"}]}`,
		"use_tool":  `{"name":"todo","arguments":{"items":[{"text":"Dig","status":"active"}]}}`,
	} {
		atDesk(t, func(d *desk) {
			d.send("Plan.", calls(name, args))
			d.active().show()
			plans := heard[protocol.Todos](d)
			assert.Equal(t, []protocol.Todo{{Text: "Dig", Status: "active"}}, plans[len(plans)-1].Items, name)
		})
	}
}
