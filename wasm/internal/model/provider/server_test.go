package provider_test

import (
	"context"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

// routes is a server in memory: its answers by path and query, or by path alone. Any other path is a 404.
type routes map[string]wiretest.Answer

func ok(body string) wiretest.Answer { return wiretest.Answer{Body: body} }

// env returns a terminal's view of the server, which appends its requests to seen.
func (r routes) env(seen *[]fetch.Request) provider.Env {
	return provider.Env{Fetch: fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
		*seen = append(*seen, req)
		u, err := url.Parse(req.URL)
		if err != nil {
			return nil, err
		}
		for _, route := range []string{u.RequestURI(), u.Path} {
			if answer, found := r[route]; found {
				return answer.Response(), nil
			}
		}
		return wiretest.Answer{Status: 404, Body: "404 page not found"}.Response(), nil
	})}
}

func (r routes) check(t *testing.T, e provider.Endpoint) (provider.Report, error) {
	return provider.Check(t.Context(), r.env(new([]fetch.Request)), e)
}

func (r routes) ready(t *testing.T, e provider.Endpoint) provider.Report {
	t.Helper()
	report, err := r.check(t, e)
	require.NoError(t, err)
	return report
}

func ollama(capabilities, window string) routes {
	return routes{
		"/api/tags": ok(`{"models":[{"name":"far:cloud","remote_host":"https://cloud.test"},{"name":"small:latest"}]}`),
		"/api/show": ok(`{"capabilities":[` + capabilities + `],"model_info":{"general.architecture":"llama",` +
			`"llama.context_length":` + window + `,"llama.vision.context_length":999999}}`),
	}
}

func vllm() routes {
	return routes{"/v1/models": ok(`{"data":[{"id":"org/small","max_model_len":16384}]}`)}
}

func llamaCpp(props string) routes {
	return routes{
		"/v1/models": ok(`{"models":[{"name":"small.gguf"}],"data":[{"id":"small.gguf","meta":{"n_ctx_train":65536}}]}`),
		"/props":     ok(`{"default_generation_settings":{"n_ctx":8192},` + props + `}`),
	}
}
