package chat_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
)

func longTalk(tab *Tab) {
	for range 3 {
		tab.Send("Tell me more.", Says(strings.Repeat("An early, long answer. ", 600)))
	}
	tab.Send("And briefly?")
	tab.Sent()
}

func TestCompactShortensWhatIsSentAndNotWhatIsShownAndCanBeUndone(t *testing.T) {
	Run(t, func(tab *Tab) {
		longTalk(tab)
		assert.Contains(t, tab.Send("/compact", Says("We talked about bees.")), "Compacted the conversation")
		tab.Reopen(0)
		tab.Send("Next.")
		sent := tab.Sent()[1].All()
		assert.Contains(t, sent, "We talked about bees.")
		assert.Less(t, strings.Count(sent, "An early"), 1800)
		assert.Len(t, tab.Texts(protocol.UserItem), 5)

		tab.Send("/undo")
		tab.Send("/undo")
		tab.Send("Next.")
		assert.Equal(t, 1800, strings.Count(tab.Sent()[0].All(), "An early"))
	})
}

func TestAFailedCompactionChangesNothing(t *testing.T) {
	Run(t, func(tab *Tab) {
		longTalk(tab)
		assert.Contains(t, tab.Refusal("/compact", Refuses("no")), "is unchanged")
		assert.Contains(t, Last[protocol.Workspaces](tab.Screen).Undo, "And briefly?")
	})
}

func TestSubAgentsCompactOnlyWithAutoCompact(t *testing.T) {
	for _, auto := range []bool{true, false} {
		Run(t, func(tab *Tab) {
			tab.Send("/workspace new home --agent assistant")
			tab.Drop("a.txt", strings.Repeat("a line of some length\n", 1500))
			tab.Configure(settings.Patch{"autoCompact": auto, "compactAt": 12_000})
			reads := 0
			tab.Always(func(ctx context.Context, a Asked) (*fetch.Response, error) {
				if reads++; len(a.Tools) == 0 || reads > 4 {
					return Says("Done.")(ctx, a)
				}
				return Calls("read", fmt.Sprintf(`{"path":"a.txt","offset":%d}`, reads))(ctx, a)
			})
			tab.Send("Go.", Calls("sub_agent", `{"name":"n","task":"Read.","mode":"explorer"}`))
			summaries := slices.ContainsFunc(tab.Sent(), func(a Asked) bool { return len(a.Tools) == 0 })
			assert.Equal(t, auto, summaries)
		})
	}
}
