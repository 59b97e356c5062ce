package provider_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/platform/fetch"
)

// unreadable is a server whose answers a page never gets. If it is running, a request without CORS gets through.
func unreadable(running bool) fetch.Func {
	return func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
		if running && req.Opaque && len(req.Header) == 0 {
			return ok("").Response(), nil
		}
		return nil, fetch.ErrNoAnswer
	}
}

func TestNoAnswerIsExplained(t *testing.T) {
	const pages, safari, chrome = "https://me.pages.test", "Version/18 Safari/605", "Chrome/150 Safari/537"
	for _, c := range []struct {
		provider, baseURL, origin, agent, permission string
		running                                      bool
		says                                         string
	}{
		{"ollama", "", "", "", "", false, "Start Ollama with `ollama serve`"},
		{"ollama", "", pages, chrome, "granted", false, "Start Ollama with `ollama serve`"},
		{"vllm", "http://box.local:8000", "http://localhost:7250", chrome, "prompt", false, "make it listen on the network"},
		{"openai", "", pages, chrome, "denied", false, "Check the base URL and your connection"},
		{"ollama", "", pages, chrome, "granted", true, "`OLLAMA_ORIGINS='https://me.pages.test' ollama serve`"},
		{"ollama", "", "null", chrome, "", true, "`OLLAMA_ORIGINS='null*' ollama serve`. The second way has a cost"},
		{"vllm", "", pages, chrome, "granted", true, `--allowed-origins '["https://me.pages.test"]'`},
		{"gateway", "https://model.test", pages, chrome, "", true, "must allow this origin by CORS"},
		{"ollama", "", pages, safari, "", false, "Safari blocks"},
		{"ollama", "http://box.test:11434", pages, chrome, "granted", false, "mixed content"},
		{"ollama", "", pages, chrome, "denied", false, "denies this page access to your local network"},
		{"ollama", "", pages, chrome, "prompt", false, "waiting for your permission"},
	} {
		env := provider.Env{Fetch: unreadable(c.running), PageOrigin: c.origin, UserAgent: c.agent, LocalNetwork: c.permission}
		e := provider.Endpoint{Provider: c.provider, BaseURL: c.baseURL, Key: "k"}
		_, err := provider.Check(t.Context(), env, e)
		require.ErrorContains(t, err, c.says)
		assert.Equal(t, llm.Unreachable, llm.FaultOf(err))
		assert.Equal(t, err.Error(), provider.Diagnose(t.Context(), env, e))
	}
}

func TestAServerThatIsBackIsNotCalledDown(t *testing.T) {
	assert.Contains(t, provider.Diagnose(t.Context(), vllm().env(new([]fetch.Request)), provider.Endpoint{Provider: "vllm"}), "vLLM answers now")
}

func TestACheckWaitsLongerWhileTheBrowserAsksTheUser(t *testing.T) {
	stuck := fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	for permission, says := range map[string]string{"granted": "no answer in 20 seconds", "prompt": "no answer in 60 seconds"} {
		synctest.Test(t, func(t *testing.T) {
			env := provider.Env{Fetch: stuck, PageOrigin: "https://me.pages.test", LocalNetwork: permission}
			_, err := provider.Check(t.Context(), env, provider.Endpoint{Provider: "ollama"})
			require.ErrorContains(t, err, says)
		})
	}
}
