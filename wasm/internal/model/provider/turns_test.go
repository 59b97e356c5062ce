package provider_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

// userAfterResult holds every way in which a user message comes to follow a tool result.
func userAfterResult() map[string]llm.Request {
	user := func(kind llm.Kind) llm.Message {
		m := llm.Say(llm.User, "The user's words.")
		m.Kind = kind
		return m
	}
	step, screenshot := toolStep("a"), toolStep("b", llm.Image{MediaType: "image/png", Data: []byte{1}})
	stopped := llm.Message{Role: llm.Assistant, Stop: llm.StopAborted, Parts: []llm.Part{{Type: llm.ReasoningPart, Text: "Hm"}}}
	type then = []llm.Message
	cases := map[string]llm.Request{}
	for name, messages := range map[string]then{
		"steering":                     slices.Concat(step, then{user(llm.Steer)}),
		"a note":                       slices.Concat(step, then{user(llm.Note)}),
		"STOP, then a new line":        slices.Concat(step, then{user("")}),
		"STOP in the next reply":       slices.Concat(step, then{stopped, user("")}),
		"a crash before the result":    {step[0], user("")},
		"a picture in a result":        screenshot,
		"a picture, a note, steering":  slices.Concat(screenshot, then{user(llm.Note), user(llm.Steer)}),
		"further steps after each one": slices.Concat(step, then{user(llm.Steer)}, screenshot, step, then{llm.Say(llm.Assistant, "Done."), user("")}),
	} {
		cases[name] = wiretest.Request(messages...)
	}
	cases["a summary"] = llm.Request{Messages: slices.Concat(then{user(llm.Summary)}, step, then{user("")})}
	return cases
}

// alternates is the rule of Ministral's template: calls and results aside, user and assistant take turns.
func alternates(req fetch.Request) bool {
	var body struct {
		Messages []struct {
			Role  string
			Calls []any `json:"tool_calls"`
		}
	}
	turn := 0
	_ = json.Unmarshal(req.Body, &body)
	for _, m := range body.Messages {
		if m.Role == "user" || m.Role == "assistant" && len(m.Calls) == 0 {
			if (m.Role == "user") != (turn%2 == 0) {
				return false
			}
			turn++
		}
	}
	return turn > 0
}

func TestMistralsTemplatesGetTheTurnsInTheirOrder(t *testing.T) {
	const raised = "Jinja Exception: After the optional system message, conversation roles must alternate " +
		"user and assistant roles except for tool calls and results."
	for _, server := range []struct {
		provider string
		routes   routes
		refusal  wiretest.Answer
		refusals int
	}{
		{"llamacpp", llamaCpp(`"modalities":{}`), failure(500, raised), 1},
		{"ollama", ollama(able, "8192"), failure(500, raised), 1},
		{"vllm", vllm(), failure(400, "Unexpected role 'user' after role 'tool'"), 1},
		{"gateway", listOf("local"), failure(200, raised), 1},
		{"gateway", listOf("Devstral-Small-2"), failure(400, "Bad request"), 0},
	} {
		for name, req := range userAfterResult() {
			s := standIn{routes: server.routes, answer: func(req fetch.Request) wiretest.Answer {
				if !alternates(req) {
					return server.refusal
				}
				return fine(server.provider)
			}}
			model := s.connect(t, provider.Endpoint{Provider: server.provider})
			assert.Equal(t, "Fine.", s.reply(t, model, req).Text(), name)
			before := strings.TrimSuffix(s.asked.Sent("messages"), "]")

			req.Messages = slices.Concat(req.Messages, toolStep("next"))
			s.reply(t, model, req)
			assert.Len(t, s.asked.Requests, 2+server.refusals, "%s: the refusal is remembered", name)
			assert.True(t, strings.HasPrefix(s.asked.Sent("messages"), before), "%s: the prompt cache holds", name)
		}
	}
}

func TestOtherModelsAreSentNoTurnThatTheyDidNotWrite(t *testing.T) {
	s := standIn{routes: vllm(), answer: always(fine("vllm"))}
	s.reply(t, s.connect(t, provider.Endpoint{Provider: "vllm"}), userAfterResult()["steering"])
	assert.Equal(t, []string{`"tool"`, `"user"`}, []string{s.asked.Sent("messages.3.role"), s.asked.Sent("messages.4.role")})
}

func TestATemplateThatRefusesAnyOrderIsNotAskedForEver(t *testing.T) {
	s := standIn{routes: vllm(), answer: always(failure(500, "Conversation roles must alternate"))}
	_, err := s.try(t, s.connect(t, provider.Endpoint{Provider: "vllm"}), userAfterResult()["steering"])
	assert.ErrorContains(t, err, "must alternate")
	assert.Len(t, s.asked.Requests, 2)
}
