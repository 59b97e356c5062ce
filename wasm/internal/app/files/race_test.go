package files_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

// Each writer adds a line of its own to one file. Whatever was reported as done must be in it, and nothing else.
// The seed decides what the model does and how long each save takes, and thus how they meet.
func TestEditorSavesToolEditsAndShellWritesAreEachAppliedOrRefused(t *testing.T) {
	const rounds = 20
	applied, refused := map[string]int{}, map[string]int{}
	for seed := range uint64(4) {
		Run(t, func(tab *Tab) {
			tab.Drop("a.txt", "END\n")
			tab.Configure(settings.Patch{"maxSteps": 2*rounds + 1})
			model, editor := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
			tab.YieldInSaves(rand.New(rand.NewPCG(seed, 3)))

			var turns []Turn
			var lines []string
			for i := range rounds {
				line, turn := fmt.Sprint("edit", i), Calls("edit", fmt.Sprintf(`{"path":"a.txt","old_string":"END","new_string":"edit%d\nEND"}`, i))
				switch model.IntN(3) {
				case 0:
					line, turn = fmt.Sprint("append", i), Calls("write", fmt.Sprintf(`{"path":"a.txt","content":"append%d\n","append":true}`, i))
				case 1:
					line, turn = fmt.Sprint("shell", i), Calls("shell", fmt.Sprintf(`{"command":"sed -i '1i shell%d' a.txt"}`, i))
				}
				lines, turns = append(lines, line), append(turns, Calls("read", fmt.Sprintf(`{"path":"a.txt","limit":%d}`, 1000+i)), turn)
			}
			tab.Script(turns...)
			finished := make(chan protocol.Done, 1)
			go func() { finished <- Do(t, tab, protocol.Send{Line: "Go."}) }()

			want, log, pause := []string{"END"}, tab.Chat().Log, rand.New(rand.NewPCG(seed, 4))
			note := func(line, refusal string) {
				kind := strings.TrimRight(line, "0123456789")
				if refusal == "" {
					want, applied[kind] = append(want, line), applied[kind]+1
				} else {
					refused[kind]++
					assert.Contains(t, refusal, "a.txt")
				}
			}
			for i := 0; len(finished) == 0; i++ {
				opened, line := Do(t, tab, protocol.OpenFile{Path: "a.txt"}), fmt.Sprint("editor", i)
				Yield(editor)
				// Now and then the user types for so long that a tool's write comes between, whatever the machine's speed.
				for slow := editor.IntN(6) == 0; slow && len(finished) == 0 && log.Tree().Version("a.txt") == opened.Version; {
					Yield(pause)
				}
				if _, err := tab.Handle(tab.T.Context(), save("a.txt", line+"\n"+opened.Text, opened.Version)); err != nil {
					note(line, err.Error())
				} else {
					note(line, "")
				}
				Yield(editor)
			}
			require.True(t, (<-finished).OK)
			cards := tab.Items(protocol.ToolItem)
			for i, line := range lines {
				if card := cards[2*i+1].Card; card.State == protocol.CardDone {
					note(line, "")
				} else {
					note(line, card.Result)
				}
			}
			assert.ElementsMatch(t, want, strings.Fields(tab.File("a.txt")), "seed %d", seed)
		})
	}
	t.Log(applied, refused)
	for _, kind := range []string{"editor", "edit", "append", "shell"} {
		assert.Positive(t, applied[kind], kind)
	}
	assert.Positive(t, refused["editor"], "the writers must meet")
	assert.Positive(t, refused["edit"]+refused["append"]+refused["shell"], "the writers must meet")
}
