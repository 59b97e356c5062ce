package transcript

import (
	"encoding/json"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/markdown"
)

// streamed streams pieces a frame apart, but for the last, and returns the settled HTML and the final item.
func streamed(t *testing.T, recorded string, pieces ...string) (settled string, final protocol.Item) {
	synctest.Test(t, func(*testing.T) {
		live := NewLive(func(e protocol.Event) {
			switch e := e.(type) {
			case protocol.Delta:
				settled += e.Settled
			case protocol.Item:
				final = e
			}
		}, func(p any) { panic(p) })
		live.Begin(0)
		for _, piece := range pieces {
			time.Sleep(2 * frame)
			live.Write(llm.Delta{Type: llm.TextDelta, Text: piece})
		}
		live.Record(0, llm.Say(llm.Assistant, recorded))
	})
	require.Equal(t, markdown.Render(recorded), final.HTML)
	return settled, final
}

func TestAStreamedReplyIsCompletedRatherThanDrawnAgain(t *testing.T) {
	settled, final := streamed(t, "# One\n\ntwo\n\n- three", "# One\n\nt", "wo\n\n- th", "ree")
	require.Equal(t, final.HTML, settled)
}

func TestAReplyThatDiffersFromItsStreamIsRenderedWhole(t *testing.T) {
	streamed(t, "mended", "as it\n\n", "came\n", "in")
	_, final := streamed(t, "[a]\n\nb\n\n[a]: https://a.test", "[a]\n\nb\n", "\n[a]: https://a.test")
	require.Contains(t, final.HTML, "<a href")
}

func TestACardShowsArgumentsWithoutTheEscapesOfTheLog(t *testing.T) {
	call := llm.Call{Name: "write", Args: json.RawMessage(`{"content":"\u003cp\u003e \u0026"}`)}
	shown := Items(0, []llm.Message{{Role: llm.Assistant, Parts: []llm.Part{{Type: llm.CallPart, Call: &call}}}})
	require.Contains(t, shown[0].Card.Args, `"<p> &"`)
}
