package chat_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

var paste = "START " + strings.Repeat("a line of a log\n", 2500) + "END" // 40 KB

// within is a server that takes this many tokens, whatever it lists.
func within(window int) Turn {
	return func(ctx context.Context, asked Asked) (*fetch.Response, error) {
		if tokens := len(asked.System()+asked.All()) / 4; tokens > window {
			return Refuses(fmt.Sprintf("This model's maximum context length is %d tokens. However, you requested %d.", window, tokens))(ctx, asked)
		}
		return Says("Fine.")(ctx, asked)
	}
}

func withAndWithoutAutoCompact(t *testing.T, test func(*testing.T, *Tab)) {
	for _, auto := range []bool{true, false} {
		t.Run(fmt.Sprint("autoCompact ", auto), func(t *testing.T) {
			Run(t, func(tab *Tab) {
				tab.Configure(settings.Patch{"autoCompact": auto})
				tab.Always(within(8192))
				test(tab.T, tab)
			})
		})
	}
}

func TestAPasteThatOnlyTheServerFindsTooLongFailsAlone(t *testing.T) {
	withAndWithoutAutoCompact(t, func(t *testing.T, tab *Tab) {
		assert.Contains(t, tab.Refusal(paste), "save it as a file")
		assert.Equal(t, "Fine.", tab.Send("Never mind."))
		tab.Reopen(0)
		assert.Equal(t, "Fine.", tab.Send("And after a reload?"))
		assert.Equal(t, paste, tab.Said()[0])
	})
}

func TestAChatStoredWithAPasteBeyondItsWindowGoesOn(t *testing.T) {
	withAndWithoutAutoCompact(t, func(t *testing.T, tab *Tab) {
		tab.Refusal(paste)
		tab.Configure(settings.Patch{"contextWindow": 8192})
		tab.Reopen(0)
		tab.Sent()
		assert.Equal(t, "Fine.", tab.Send("Hello?"))
		sent := tab.Sent()
		require.Len(t, sent, 1, "with a known window, no request is spent on finding out")
		assert.Regexp(t, `(?s)START.*left out here.*END.*Hello\?`, sent[0].All())
		assert.Contains(t, tab.Shown(), "only its start and its end")
		assert.Equal(t, "Fine.", tab.Send("And again?"))
	})
}

func TestCompactLeavesAChatThatItCannotShorten(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("Hello.", Says("Hi."))
		tab.Sent()
		assert.Contains(t, tab.Send("/compact"), "nothing to compact")
		assert.Empty(t, tab.Sent())

		tab.Send("Tell me more.", Says(strings.Repeat("More. ", 200)))
		tab.Send("Thanks.", Says("Welcome."))
		length := tab.Chat().Log.Len()
		assert.Contains(t, tab.Send("/compact", Says(strings.Repeat("Much more. ", 200))), "no shorter")
		assert.Equal(t, length, tab.Chat().Log.Len())
		assert.Contains(t, tab.Send("/undo"), "Thanks.", "it left no step of undo")
	})
}

func TestARequestGoesOnWhenACompactionThatIsDueGainsNothing(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"compactAt": 5000})
		counted := wiretest.Events(`{"choices":[{"delta":{"content":"Hi."},"finish_reason":"stop"}],"usage":{"prompt_tokens":9000}}`)
		tab.Send("Hello.", Answers(counted))
		assert.Equal(t, "Done.", tab.Send("Go on."))
		assert.Len(t, tab.Sent(), 2)
	})
}
