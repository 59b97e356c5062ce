package session_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/protocol"
)

func TestAFileCannotSendAConversationElsewhereUnasked(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Configure(settings.Patch{"provider": "xai", "baseUrl": "https://vendor.test", "apiKey": "k", "model": "m"})
		tab.Configure(settings.Patch{"provider": "vllm"})
		wentTo := func(config, choice string) string {
			tab.Choice.Store(choice)
			tab.Drop(".buttercup/config.yaml", config)
			tab.Send("Go.")
			sent := tab.Sent()
			require.Len(t, sent, 1)
			return sent[0].Model + " " + strings.TrimSuffix(sent[0].URL, "/v1/chat/completions")
		}
		assert.Equal(t, "other http://localhost:1", wentTo("model: other", ""))
		assert.Equal(t, "m http://localhost:1", wentTo("provider: openai", ""))
		assert.Contains(t, tab.Shown(), "openai has not been set up")
		assert.Equal(t, "m http://localhost:1", wentTo("provider: xai", "DENY"))
		tab.Send("/agent forget")
		assert.Equal(t, "m https://vendor.test", wentTo("provider: xai", "ALLOW"))
		assert.Len(t, Heard[protocol.Question](tab.Screen), 2)
		tab.Reopen(0)
		assert.Equal(t, "m https://vendor.test", wentTo("provider: xai", ""))
		assert.Empty(t, Heard[protocol.Question](tab.Screen))
	})
}

func TestTheFallbackTakesOverInTheMiddleOfARequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Choice.Store("ALLOW")
		tab.Drop(".buttercup/config.yaml", "fallback_model: other")
		busy := Answers(wiretest.Answer{Status: 503})
		assert.Equal(t, "Saved.", tab.Send("Go.", Calls("list", "{}"), busy, busy, Says("Saved.")))
		tab.Send("The next request starts with the first model.")
		var models []string
		for _, a := range tab.Sent() {
			models = append(models, a.Model)
		}
		assert.Equal(t, []string{"m", "m", "m", "other", "m"}, models)
	})
}

func TestThePreviewCallsItsOwnWorkspacesModelAlsoBetweenRequests(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop(".buttercup/config.yaml", "model: other")
		relay := tab.Chat().Preview.Relay
		tab.Send("/workspace new elsewhere")
		tab.Choice.Store("ALLOW")
		allowed, err := relay.Allow(tab.T.Context(), 25)
		require.NoError(t, err)
		q := Last[protocol.Question](tab.Screen)
		assert.Equal(t, []any{true, "main", "Let code in the sandbox call other?"}, []any{allowed, q.Place, q.Title})

		model, err := relay.Model(tab.T.Context())
		require.NoError(t, err)
		_, err = model.Stream(tab.T.Context(), llm.Request{Messages: []llm.Message{llm.Say(llm.User, "Hi.")}}, func(llm.Delta) {})
		require.NoError(t, err)
		assert.Equal(t, "other", tab.Sent()[0].Model)
	})
}
