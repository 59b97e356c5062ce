package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

func learned(event string) (*wire.Shortcut, *wire.Block) {
	var shortcut wire.Shortcut
	block := wire.NewReply(llm.Origin{}, nil).Open(llm.TextPart)
	shortcut.Learn([]byte(event), "content", "first", block)
	return &shortcut, block
}

// FuzzShortcut checks that what is taken is the learned event with another string, and that this is decoded rightly.
func FuzzShortcut(f *testing.F) {
	for _, seed := range []string{"a", "é", `\n\"\\\ud83d\ude00`, `\ud83d`, "\xff", `a\`, `\x`, "a\nb", "", `a","stop":"now`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		shortcut, block := learned(`{"id":1,"content":"first","n":2}`)
		var want string
		quoted := `"` + inside + `"`
		isText := json.Unmarshal([]byte(quoted), &want) == nil && want != ""
		require.Equal(t, isText, shortcut.Take([]byte(`{"id":1,"content":`+quoted+`,"n":2}`)))
		require.Equal(t, want, block.Text())
	})
}

func TestAShortcutIsTakenOnlyWhereItIsSure(t *testing.T) {
	for _, unsure := range []string{`{"content":"first","more":{"content":"first"}}`, `{"content": "first","more":{"content":"x"}}`} {
		shortcut, _ := learned(unsure)
		require.False(t, shortcut.Take([]byte(unsure)))
	}
	const event = `{"id":1,"content":"first"}`
	shortcut, _ := learned(event)
	require.True(t, shortcut.Take([]byte(event)))
	require.False(t, shortcut.Take([]byte(`{"id":2,"content":"first"}`)))
	require.False(t, shortcut.Take([]byte(event)), "the event between may have changed what this one means")
}
