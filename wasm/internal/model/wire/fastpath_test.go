package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

func learned(event string) (*wire.FastPath, *wire.Block) {
	var fast wire.FastPath
	block := wire.NewReply(llm.Origin{}, nil).Open(llm.TextPart)
	fast.Learn([]byte(event), "content", "first", block)
	return &fast, block
}

// FuzzFastPath checks that what is taken is the learned event with another string, and that this is decoded rightly.
func FuzzFastPath(f *testing.F) {
	for _, seed := range []string{"a", "é", `\n\"\\\ud83d\ude00`, `\ud83d`, "\xff", `a\`, `\x`, "a\nb", "", `a","stop":"now`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		fast, block := learned(`{"id":1,"content":"first","n":2}`)
		var want string
		quoted := `"` + inside + `"`
		isText := json.Unmarshal([]byte(quoted), &want) == nil && want != ""
		require.Equal(t, isText, fast.Take([]byte(`{"id":1,"content":`+quoted+`,"n":2}`)))
		require.Equal(t, want, block.Text())
	})
}

func TestTheFastPathIsTakenOnlyWhereItIsSure(t *testing.T) {
	for _, unsure := range []string{`{"content":"first","more":{"content":"first"}}`, `{"content": "first","more":{"content":"x"}}`} {
		fast, _ := learned(unsure)
		require.False(t, fast.Take([]byte(unsure)))
	}
	const event = `{"id":1,"content":"first"}`
	fast, _ := learned(event)
	require.True(t, fast.Take([]byte(event)))
	require.False(t, fast.Take([]byte(`{"id":2,"content":"first"}`)))
	require.False(t, fast.Take([]byte(event)), "the event between may have changed what this one means")
}
