package wire_test

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/model/wire/wiretest"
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

func TestEventsThatArriveTogetherGiveTheSameTextInFewerPieces(t *testing.T) {
	var events []string
	var want string
	for n := range 300 {
		piece := []string{"word ", "é\n", `"\`, "\t", "<b>", "🧈"}[n%6]
		quoted, _ := json.Marshal(piece)
		events, want = append(events, `{"id":`+strconv.Itoa(n/100)+`,"choices":[{"delta":{"content":`+string(quoted)+`}}]}`), want+piece
	}
	body := wiretest.Events(append(events, "[DONE]")...).Body
	for _, arriving := range []io.Reader{strings.NewReader(body), iotest.OneByteReader(strings.NewReader(body)), strings.NewReader(strings.ReplaceAll(body, "\n", "\r\n"))} {
		got := format("chat").decode(t.Context(), arriving)
		require.NoError(t, got.err)
		require.Equal(t, []string{want, want}, []string{got.Text(), got.streamed[llm.TextDelta]})
	}
	pieces := 0
	_, err := format("chat").client(wiretest.Serve(wiretest.Answer{Body: body})).Stream(t.Context(), llm.Request{}, func(llm.Delta) { pieces++ })
	require.NoError(t, err)
	require.Less(t, pieces, 50)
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
