//go:build !js

package native

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/protocol"
)

func TestASessionRemembersTheModelThatAnswered(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			_, _ = io.WriteString(w, `{"data":[{"id":"second","max_model_len":32768},{"id":"third","max_model_len":32768}]}`)
			return
		}
		if r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"Hello."},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	defer model.Close()
	named := func(name string) Choice { return Choice{Provider: "vllm", BaseURL: model.URL + "/v1", Model: name} }
	b := newFixture(t)
	remembered := func() Choice {
		choice, err := b.remembered(Choice{})
		require.NoError(t, err)
		return choice
	}
	turn := func() *Turn {
		turn, err := b.TryTurn()
		require.NoError(t, err)
		return turn
	}
	chat := func(given Choice, line string) error {
		return turn().Run(t.Context(), Client{Choice: given, Chooses: true}, func(ctx context.Context, r *Running) error {
			_, err := r.Say(ctx, line)
			return err
		})
	}

	require.NoError(t, b.Remember(named("first")))
	require.NoError(t, b.Remember(named("second")))
	require.NoError(t, chat(named("second"), "/tasks"))
	require.Error(t, chat(Choice{BaseURL: model.URL + "/nowhere", Model: "second"}, "Hi"))
	assert.Equal(t, named("first"), remembered())
	require.NoError(t, chat(Choice{Model: "second"}, "Hi"))
	assert.Equal(t, named("second"), remembered())

	require.NoError(t, b.Remember(Choice{Network: "off"}))
	server := &Server{Choice: named("the server's"), Client: func(Session) Client { return Client{Emit: func(protocol.Event) {}} }}
	for _, given := range []Choice{{Model: "third"}, {}} {
		require.NoError(t, b.Enqueue(QueuedMessage{Line: "Hi", Choice: given}))
	}
	for _, message := range b.Waiting() {
		require.NoError(t, server.sendQueued(t.Context(), turn(), message))
		assert.Equal(t, Choice{Network: "off"}.Over(named("third")), remembered())
	}
	assert.Empty(t, b.Waiting())
}
