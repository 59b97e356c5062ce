package lastchat_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/lastchat"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

// run gives a test a function that reads the copy once the saves have paused.
func run(t *testing.T, test func(tab *Tab, settled func() string)) {
	Run(t, func(tab *Tab) {
		ctx, cancel := context.WithCancel(tab.T.Context())
		defer cancel()
		go lastchat.Keep(ctx, tab.App.Workspaces)
		test(tab, func() string {
			tab.Wait(2 * time.Second)
			data, _ := tab.App.Workspaces.Host.Store.CacheGet(ctx, lastchat.Key)
			return string(data)
		})
	})
}

func TestTheCopyFollowsTheChatThatIsShownAndNamesItsSave(t *testing.T) {
	run(t, func(tab *Tab, settled func() string) {
		tab.Send("About bees")
		assert.Contains(t, settled(), "About bees")
		tab.Must(protocol.SetDraft{Text: "unsent"})
		var stored lastchat.Copy
		require.NoError(t, json.Unmarshal([]byte(settled()), &stored))
		generation, _ := tab.App.Workspaces.Host.Store.Generation()
		assert.Equal(t, generation, stored.Generation)
		assert.Equal(t, tab.Chat().Where, stored.Where)
		assert.Len(t, stored.Items, 2)

		tab.Send("Then wasps")
		assert.Contains(t, settled(), "Then wasps")
		tab.Send("/undo")
		assert.NotContains(t, settled(), "Then wasps")
		tab.Choice.Store("DELETE")
		tab.Must(protocol.DeleteChat{})
		assert.NotContains(t, settled(), "bees")
		assert.Contains(t, settled(), `"empty":true`)
	})
}

func TestTheCopyIsSmallAndHoldsNoKeyOrNotice(t *testing.T) {
	run(t, func(tab *Tab, settled func() string) {
		tab.Configure(settings.Patch{"apiKey": "sk-heron"})
		tab.Send(strings.Repeat("long ", 14_000))
		tab.Chat().Notify("only on screen")
		tab.Send("Short")
		stored := settled()
		assert.Contains(t, stored, "Short")
		assert.Less(t, len(stored), 2000)
		assert.NotContains(t, stored, "heron")
		assert.NotContains(t, stored, "only on screen")
	})
}

func TestNoCopyIsWrittenAfterEverythingIsErased(t *testing.T) {
	run(t, func(tab *Tab, settled func() string) {
		tab.Send("About bees")
		require.NoError(t, tab.App.Workspaces.Host.Store.Erase(tab.T.Context()))
		assert.Empty(t, settled())
	})
}
