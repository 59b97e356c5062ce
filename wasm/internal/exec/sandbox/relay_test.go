package sandbox

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
)

const hello = `{"messages": [{"role": "user", "content": "hello"}]}`

// vendor is a model, and the user who pays for it.
type vendor struct {
	grants   int // how many times the user says yes
	thinking time.Duration

	mu        sync.Mutex
	questions int
	requests  []llm.Request
	tally     protocol.ModelCalls
}

func (v *vendor) Stream(_ context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	v.mu.Lock()
	v.requests = append(v.requests, req)
	v.mu.Unlock()
	emit(llm.Delta{Type: llm.ReasoningDelta, Text: "hmm"})
	emit(llm.Delta{Type: llm.TextDelta, Text: "hi"})
	reply := llm.Say(llm.Assistant, "hi")
	reply.Parts = append(reply.Parts, llm.Part{Type: llm.CallPart, Call: &llm.Call{ID: "c", Name: "add", Args: json.RawMessage(`{"a":1}`)}})
	reply.Usage = llm.Usage{Input: 7, Output: 3}
	return reply, nil
}

// serve runs code that has this vendor's model.
func (v *vendor) serve(t *testing.T, code func(*fakeFrame)) Outcome {
	_, p := newFakeHost(t, nil, code)
	p.Relay = &Relay{
		Model: func(context.Context) (llm.Model, error) { return v, nil },
		Allow: func(context.Context, int) (bool, error) {
			time.Sleep(v.thinking)
			v.questions++
			return v.questions <= v.grants, nil
		},
		Count: func(tally protocol.ModelCalls) {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.tally = tally
		},
	}
	return run(t, p)
}

func TestCallsAreCappedAlsoWhenTheyComeAtOnce(t *testing.T) {
	for grants := range 3 {
		v := &vendor{grants: grants}
		outcome := v.serve(t, func(g *fakeFrame) {
			var all sync.WaitGroup
			for range 3 * CallsPerGrant {
				all.Go(func() { g.fetch("POST", ModelURL, hello) })
			}
			all.Wait()
		})
		assert.Len(t, v.requests, grants*CallsPerGrant)
		assert.Equal(t, grants*CallsPerGrant, outcome.ModelCalls)
		assert.Equal(t, grants+1, v.questions, "one no is enough")
	}
}

func TestAJobsClockStandsWhileTheUserDecides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := &vendor{grants: 1, thinking: time.Hour}
		outcome := v.serve(t, func(g *fakeFrame) { g.fetch("POST", ModelURL, hello) })
		assert.False(t, outcome.TimedOut)
		assert.Equal(t, protocol.ModelCalls{Used: 1, Allowed: CallsPerGrant, Tokens: 10}, v.tally)
	})
}

func TestABadRequestCostsNothingAndAsksNobody(t *testing.T) {
	v := &vendor{grants: 1}
	v.serve(t, func(g *fakeFrame) {
		for body, why := range (fileSet{
			`{"messages": `:    "not a chat request",
			`{"messages": []}`: "at least one user message",
			`{"messages": [{"role": "tool", "tool_call_id": "x"}]}`:                                    "answers no earlier call",
			`{"messages": [{"role": "robot"}]}`:                                                        "unknown role",
			`{"messages": [{"role": "user", "content": [{"image_url": {"url": "https://a.test/"}}]}]}`: "base64",
			`{"tools": [{"name": "flat"}]}`:                                                            "a tool must be",
			strings.Repeat(" ", maxRequestBytes) + hello:                                               "at most 4 MB",
		}) {
			head, answer := g.fetch("POST", ModelURL, body)
			assert.Equal(t, 4, head.Status/100)
			assert.Contains(t, answer, why)
		}
		head, _ := g.fetch("POST", modelRoot+"v1/embeddings", hello)
		assert.Equal(t, 404, head.Status)
	})
	assert.Zero(t, v.questions)
	assert.Empty(t, v.requests)
}

func TestAConversationWithToolsCrossesBothWays(t *testing.T) {
	v := &vendor{grants: 1}
	var whole, streamed string
	v.serve(t, func(g *fakeFrame) {
		_, whole = g.fetch("POST", ModelURL, `{"model": "dearest", "max_tokens": 999999,
			"tools": [{"type": "function", "function": {"name": "add"}}],
			"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": [{"type": "text", "text": "1+1"}]},
				{"role": "assistant", "content": null, "tool_calls": [{"id": "a", "function": {"name": "add", "arguments": "{\"a\":"}}]},
				{"role": "tool", "tool_call_id": "a", "content": "2"}]}`)
		_, streamed = g.fetch("POST", ModelURL, `{"stream": true,`+hello[1:])
	})
	require.Len(t, v.requests, 2)
	sent := v.requests[0]
	assert.Equal(t, []string{"Be brief."}, sent.System)
	assert.Equal(t, maxReplyTokens, sent.MaxTokens)
	assert.JSONEq(t, `{"type": "object", "properties": {}}`, string(sent.Tools[0].Schema))
	require.Len(t, sent.Messages, 3)
	assert.Equal(t, `{"a":`, sent.Messages[1].Calls()[0].Broken)
	assert.Equal(t, llm.Answer(llm.Result{CallID: "a", Name: "add", Text: "2"}), sent.Messages[2])

	for _, answer := range []string{whole, streamed} {
		assert.Equal(t, 1, strings.Count(answer, `"content":"hi"`))
		assert.Contains(t, answer, `"function":{"arguments":"{\"a\":1}","name":"add"},"id":"c"`)
		assert.Contains(t, answer, `"finish_reason":"tool_calls"`)
		assert.NotContains(t, answer, "hmm")
	}
	assert.True(t, strings.HasSuffix(streamed, "\n\ndata: [DONE]\n\n"))
}
