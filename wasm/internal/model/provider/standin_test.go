package provider_test

import (
	"context"
	"encoding/json"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/recovery"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

// standIn is a vendor's server: routes for the check, and a function for all else.
type standIn struct {
	routes routes
	answer func(fetch.Request) wiretest.Answer
	asked  wiretest.Server // holds the requests that answer was given
	notice string          // what the user was told during the last reply
}

func (s *standIn) Do(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if resp, err := s.routes.env(new([]fetch.Request)).Fetch.Do(ctx, req); err != nil || resp.Status != 404 {
		return resp, err
	}
	s.asked.Requests = append(s.asked.Requests, req)
	return s.answer(req).Response(), nil
}

// connect gets a model as the application does: check, connect, add the recoveries.
func (s *standIn) connect(t *testing.T, e provider.Endpoint) llm.Model {
	t.Helper()
	env := provider.Env{Fetch: s}
	e.Key = "sk-test-0123456789"
	report, err := provider.Check(t.Context(), env, e)
	require.NoError(t, err)
	e.Model = report.Model
	model, err := provider.Connect(env, e, report.Info)
	require.NoError(t, err)
	return recovery.Wrap(model, report.Info, recovery.Options{})
}

func (s *standIn) try(t *testing.T, model llm.Model, req llm.Request) (llm.Message, error) {
	s.notice = ""
	return model.Stream(t.Context(), req, func(d llm.Delta) {
		if d.Type == llm.NoticeDelta {
			s.notice += d.Text
		}
	})
}

func (s *standIn) reply(t *testing.T, model llm.Model, req llm.Request) llm.Message {
	t.Helper()
	reply, err := s.try(t, model, req)
	require.NoError(t, err)
	return reply
}

func listOf(model string) routes {
	return routes{"/v1/models": ok(`{"data":[{"id":"` + model + `"}]}`), "/v1/credits": ok(`{}`)}
}

// fine is the reply "Fine." in a provider's format.
func fine(providerID string) wiretest.Answer {
	switch providerID {
	case "ollama":
		return ok(`{"message":{"content":"Fine."},"done":true}`)
	case "anthropic":
		return wiretest.Events(`{"type":"content_block_start","content_block":{"type":"text","text":"Fine."}}`, `{"type":"message_stop"}`)
	}
	return wiretest.Events(`{"choices":[{"delta":{"content":"Fine."},"finish_reason":"stop"}]}`)
}

func always(answer wiretest.Answer) func(fetch.Request) wiretest.Answer {
	return func(fetch.Request) wiretest.Answer { return answer }
}

func failure(status int, message string) wiretest.Answer {
	return wiretest.Answer{Status: status, Body: `{"error":{"message":` + strconv.Quote(message) + `}}`}
}

func withEffort(effort llm.Effort) llm.Request {
	req := wiretest.Request()
	req.Effort = effort
	return req
}

// toolStep is a call and its result.
func toolStep(id string, pictures ...llm.Image) []llm.Message {
	call := llm.Call{ID: id, Name: "read", Args: json.RawMessage("{}")}
	return []llm.Message{
		{Role: llm.Assistant, Parts: []llm.Part{{Type: llm.CallPart, Call: &call}}},
		llm.Answer(llm.Result{CallID: id, Name: "read", Text: "ok", Images: pictures}),
	}
}
