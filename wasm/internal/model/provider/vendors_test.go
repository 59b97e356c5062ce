package provider_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

func TestClaudeBehindAGatewayIsAskedToCache(t *testing.T) {
	const openRouter, vercel = `{"type":"ephemeral"}`, `{"gateway":{"caching":"auto"}}`
	for _, c := range []struct{ provider, model, cacheControl, options string }{
		{"openrouter", "anthropic/claude-sonnet-5", openRouter, ""},
		{"openrouter", "~anthropic/claude-sonnet-latest", openRouter, ""},
		{"openrouter", "~openai/gpt-latest", "", ""},
		{"gateway", "anthropic/claude-sonnet-5", "", vercel},
		{"gateway", "mistral-large", "", ""},
	} {
		s := standIn{routes: listOf(c.model), answer: always(fine(c.provider))}
		s.reply(t, s.connect(t, provider.Endpoint{Provider: c.provider, BaseURL: "https://model.test/v1"}), wiretest.Request())
		assert.Equal(t, []string{c.cacheControl, c.options}, []string{s.asked.Sent("cache_control"), s.asked.Sent("providerOptions")}, c.model)
	}
}

func TestAGatewayThatRefusesVercelsOptionIsAskedWithoutIt(t *testing.T) {
	s := standIn{routes: listOf("anthropic/claude"), answer: func(req fetch.Request) wiretest.Answer {
		if wiretest.At(req.Body, "providerOptions") != "" {
			return wiretest.Refusal("providerOptions: Extra inputs are not permitted")
		}
		return fine("gateway")
	}}
	model := s.connect(t, provider.Endpoint{Provider: "gateway"})
	s.reply(t, model, wiretest.Request())
	s.reply(t, model, wiretest.Request())
	assert.Len(t, s.asked.Requests, 3)
}

func TestAnAnthropicKeyOfSeveralWorkspacesNamesOne(t *testing.T) {
	const id = "wrkspc_011CZkZaBF1tNoB5wlCeusgy"
	s := standIn{answer: func(req fetch.Request) wiretest.Answer {
		switch {
		case req.Header["anthropic-workspace-id"] != id:
			return wiretest.Refusal("anthropic-workspace-id is required when authenticating with an identity-linked API key")
		case req.Body == nil:
			return ok(`{"data":[{"id":"claude"}]}`)
		}
		return fine("anthropic")
	}}
	e := provider.Endpoint{Provider: "anthropic", Key: "sk-test"}
	_, err := provider.Check(t.Context(), provider.Env{Fetch: &s}, e)
	require.ErrorContains(t, err, "ANTHROPIC_WORKSPACE_ID")
	assert.NotContains(t, s.asked.Requests[0].Header, "anthropic-workspace-id")

	for _, e.WorkspaceID = range []string{id, " " + id + "\r\n", "“" + id + "”\u200b"} {
		assert.Equal(t, "Fine.", s.reply(t, s.connect(t, e), wiretest.Request()).Text())
	}
	s.asked.Requests = nil
	for _, e.WorkspaceID = range []string{id + "\r\nx-api-key: other", "My workspace", "wrkspc_01…gy", "sk-ant-api03-secret"} {
		_, err := provider.Check(t.Context(), provider.Env{Fetch: &s}, e)
		require.ErrorContains(t, err, "not an Anthropic workspace ID")
		assert.NotContains(t, err.Error(), e.WorkspaceID)
	}
	assert.Empty(t, s.asked.Requests)

	other := standIn{routes: listOf("m"), answer: always(fine("xai"))}
	other.reply(t, other.connect(t, provider.Endpoint{Provider: "xai", WorkspaceID: id}), wiretest.Request())
	assert.NotContains(t, other.asked.Requests[0].Header, "anthropic-workspace-id")
}

func TestTheOldestPicturesLeaveWhereAServerLimitsThem(t *testing.T) {
	picture := func(n int) llm.Image {
		return llm.Image{MediaType: "image/png", Data: fmt.Appendf(nil, "shot %04d", n)}
	}
	sent := func(body string, n int) bool {
		return strings.Contains(body, base64.StdEncoding.EncodeToString(picture(n).Data))
	}
	for _, c := range []struct {
		provider, refusal string
		limit, kept       int
	}{
		{"gateway", "Too many images provided.  This model supports up to 5 images", 5, 5},
		{"gateway", "Total number of images exceeds the maximum allowed of 8.", 8, 7},
		{"anthropic", "Too much media: 0 document pages + 101 images > 100", 100, 76},
		{"gateway", "At most 2 image(s) may be provided in one request.", 2, 2},
		{"gateway", "Too many images in request.", 10, 5},
	} {
		s := standIn{routes: listOf("m"), answer: func(req fetch.Request) wiretest.Answer {
			if strings.Count(string(req.Body), "image/png") > c.limit {
				return wiretest.Refusal(c.refusal)
			}
			return fine(c.provider)
		}}
		model, req := s.connect(t, provider.Endpoint{Provider: c.provider}), wiretest.Request()
		req.Messages[0].Parts = append(req.Messages[0].Parts, llm.Part{Type: llm.ImagePart, Image: new(picture(0))})
		for n := 1; n <= c.limit; n++ {
			req.Messages = append(req.Messages, toolStep(fmt.Sprint(n), picture(n))...)
		}
		s.reply(t, model, req)
		assert.Contains(t, s.notice, "newest", c.refusal)
		for n := range c.limit + 1 {
			assert.Equal(t, n > c.limit-c.kept, sent(s.asked.Sent(""), n), "%s: picture %d", c.refusal, n)
		}
		assert.Contains(t, s.asked.Sent(""), "A picture was left out")
		assert.Equal(t, llm.ImagePart, req.Messages[0].Parts[1].Type, "the log keeps its pictures")

		req.Messages = append(req.Messages, toolStep("next", picture(999))...)
		s.reply(t, model, req)
		assert.True(t, sent(s.asked.Sent(""), 999))
		assert.Equal(t, []any{3, ""}, []any{len(s.asked.Requests), s.notice}, "the limit is remembered")
	}
}

func TestTheWindowIsReadFromMistralsAndTogethersLists(t *testing.T) {
	for _, list := range []string{
		`{"object":"list","data":[{"id":"m","capabilities":{"completion_chat":true},"max_context_length":32768,"type":"base"}]}`,
		`[{"id":"m","type":"chat","context_length":32768}]`,
	} {
		report := routes{"/v1/models": ok(list)}.ready(t, provider.Endpoint{Provider: "gateway", BaseURL: "https://model.test"})
		assert.Equal(t, 32768, report.Info.Window, list)
	}
}

func TestClaudesThinkingIsTurnedOffInTheWayThatItTakes(t *testing.T) {
	const sonnet55 = `"capabilities":{"thinking":{"types":{"adaptive":{"supported":true},` +
		`"between_tools":{"supported":true},"disabled":{"supported":false}}}},`
	for _, c := range []struct {
		listed       string
		takes, tried []string
	}{
		{sonnet55, []string{"adaptive", "between_tools"}, []string{`"between_tools"`}},
		{"", []string{"adaptive", "between_tools"}, []string{`"disabled"`, `"between_tools"`}},
		{"", []string{"adaptive", "disabled"}, []string{`"disabled"`}},
		{"", []string{"adaptive"}, []string{`"disabled"`, `"between_tools"`, `"adaptive"`}},
	} {
		s := standIn{routes: routes{"/v1/models": ok(`{"data":[{` + c.listed + `"id":"claude"}]}`)}, answer: func(req fetch.Request) wiretest.Answer {
			if kind := strings.Trim(wiretest.At(req.Body, "thinking.type"), `"`); kind != "" && !slices.Contains(c.takes, kind) {
				return wiretest.Refusal(`"thinking.type.` + kind + `" is not supported for this model.`)
			}
			return fine("anthropic")
		}}
		model := s.connect(t, provider.Endpoint{Provider: "anthropic"})
		s.reply(t, model, withEffort(llm.EffortOff))
		assert.Equal(t, c.tried, s.asked.Each("thinking.type"))
		assert.Equal(t, len(c.takes) == 1, s.asked.Sent("output_config.effort") == `"low"`)
		s.reply(t, model, withEffort(llm.EffortHigh))
		assert.Equal(t, `"adaptive"`, s.asked.Sent("thinking.type"))
	}
}

func TestGeminiIsAskedToGoOnWithAReplyThatItPaused(t *testing.T) {
	piece := func(text, finish, token string) wiretest.Answer {
		return wiretest.Events(fmt.Sprintf(`{"candidates":[{"content":{"parts":[{"text":%q}]},"finishReason":%q,"continuationToken":%q}],`+
			`"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10}}`, text, finish, token))
	}
	type byToken = map[string]wiretest.Answer
	paused := piece("One", "CONTINUATION", "a")
	for name, c := range map[string]struct {
		answers byToken
		text    string
		stop    llm.Stop
		output  int
	}{
		"to its end":      {byToken{"": paused, `"a"`: piece(" two", "CONTINUATION", "b"), `"b"`: piece(" three", "STOP", "")}, "One two three", llm.StopEnd, 30},
		"no token":        {byToken{"": piece("One", "CONTINUATION", "")}, "One", llm.StopLength, 10},
		"a refused token": {byToken{"": paused, `"a"`: wiretest.Refusal("Invalid continuation token")}, "One", llm.StopLength, 10},
		"the same token":  {byToken{"": paused, `"a"`: piece(".", "CONTINUATION", "a")}, "One.", llm.StopLength, 20},
		"no end":          {byToken{"": paused, `"a"`: piece(".", "CONTINUATION", "b"), `"b"`: piece(".", "CONTINUATION", "a")}, "One........", llm.StopLength, 90},
		"cut off":         {byToken{"": paused, `"a"`: piece(" tw", "", "")}, "One tw", llm.StopAborted, 20},
	} {
		s := standIn{routes: routes{"/v1beta/models": ok(`{"models":[{"name":"models/g"}]}`)}, answer: func(req fetch.Request) wiretest.Answer {
			return c.answers[wiretest.At(req.Body, "continuationToken")]
		}}
		reply, err := s.try(t, s.connect(t, provider.Endpoint{Provider: "google"}), wiretest.Request())
		assert.Equal(t, c.stop == llm.StopAborted, llm.FaultOf(err) == llm.CutOff, name)
		assert.Equal(t, []any{c.text, c.stop, llm.Usage{Input: 100, Output: c.output}}, []any{reply.Text(), reply.Stop, reply.Usage}, name)
		assert.Len(t, slices.Compact(s.asked.Each("contents")), 1, "%s: the request is the same each time", name)
	}
}
