package provider_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

func TestACallThatOllamaCouldNotReadBecomesABrokenCall(t *testing.T) {
	for reason, stop := range map[string]llm.Stop{"unexpected end of JSON input": llm.StopLength, "invalid character 'x' after object key": llm.StopEnd} {
		body := fmt.Sprintf(`{"error":%q}`, `llama-server returned invalid tool call arguments for "read": `+reason)
		for text, answer := range map[string]wiretest.Answer{
			"":         {Status: 500, Body: body},
			"Reading.": ok(`{"message":{"content":"Reading."}}` + "\n" + body),
		} {
			s := standIn{routes: ollama(able, "8192"), answer: always(answer)}
			reply := s.reply(t, s.connect(t, provider.Endpoint{Provider: "ollama"}), wiretest.Request())
			require.Len(t, reply.Calls(), 1)
			assert.Equal(t, []any{text, "read", stop}, []any{reply.Text(), reply.Calls()[0].Name, reply.Stop})
			assert.Contains(t, reply.Calls()[0].Broken, reason)
		}
	}
}

func TestAModelThatDoesNotFitInMemoryIsNotLoadedAgainAndAgain(t *testing.T) {
	for _, words := range []string{
		"llama-server reported out-of-memory during startup: alloc_tensor_range",
		"llama-server process has terminated: exit status 1: cudaMalloc failed: out of memory",
		"llama-server process has terminated: ggml_gallocr_reserve_n: failed to allocate CUDA0 buffer of size 9663676416",
		"an error was encountered while running the model: vk::Device::allocateMemory: ErrorOutOfMemory",
	} {
		for id, server := range map[string]routes{"ollama": ollama(able, "8192"), "llamacpp": llamaCpp(`"modalities":{}`)} {
			s := standIn{routes: server, answer: always(failure(500, words))}
			_, err := s.try(t, s.connect(t, provider.Endpoint{Provider: id}), wiretest.Request())
			var fault *llm.Error
			require.ErrorAs(t, err, &fault)
			assert.False(t, fault.Retryable(), words)
			assert.Contains(t, fault.Message, "a smaller model")
		}
	}
}

func TestOllamaIsSentALevelOfThinkingThatTheModelHas(t *testing.T) {
	for values, want := range map[string]string{ // for off, low, medium and high
		``:                             `false "low" "medium" "high"`,
		`false,true`:                   `false true true true`,
		`"low","medium","high"`:        `"low" "low" "medium" "high"`,
		`false,"low","medium","xhigh"`: `false "low" "medium" "xhigh"`,
		`false,"high","max"`:           `false "high" "high" "high"`,
		`"none","max"`:                 `"none" "max" "max" "max"`,
	} {
		s := standIn{routes: ollama(able, "8192"), answer: always(fine("ollama"))}
		s.routes["/api/show"] = ok(`{"capabilities":[` + able + `],"thinking":{"values":[` + values + `]}}`)
		model := s.connect(t, provider.Endpoint{Provider: "ollama"})
		for _, effort := range []llm.Effort{llm.EffortOff, llm.EffortLow, llm.EffortMedium, llm.EffortHigh} {
			s.reply(t, model, withEffort(effort))
		}
		assert.Equal(t, want, strings.Join(s.asked.Each("think"), " "), values)
	}
}

func TestAnOllamaModelThatRefusesALevelStillThinks(t *testing.T) {
	for _, refusal := range []wiretest.Answer{
		failure(400, `think value "high" is not supported for this model`),
		failure(500, "Jinja Exception: Unexpected reasoning effort high."),
	} {
		s := standIn{routes: ollama(able, "8192"), answer: func(req fetch.Request) wiretest.Answer {
			if wiretest.At(req.Body, "think") == `"high"` {
				return refusal
			}
			return fine("ollama")
		}}
		s.reply(t, s.connect(t, provider.Endpoint{Provider: "ollama"}), withEffort(llm.EffortHigh))
		assert.Equal(t, []string{`"high"`, "true"}, s.asked.Each("think"))
	}
}

// router is llama.cpp serving two models. Any request that names one loads it, unless it says autoload=false.
func router(loaded map[string]bool, caps string) *standIn {
	status := map[bool]string{true: "loaded", false: "unloaded"}
	return &standIn{answer: func(req fetch.Request) wiretest.Answer {
		u, _ := url.Parse(req.URL)
		switch name := u.Query().Get("model"); {
		case u.Path == "/v1/models":
			const entry = `{"id":%q,"status":{"value":%q,"args":["llama-server","--ctx-size","16384"]}}`
			return ok(fmt.Sprintf(`{"data":[`+entry+","+entry+`]}`, "big", status[loaded["big"]], "small", status[loaded["small"]]))
		case u.Path != "/props":
			return fine("llamacpp")
		case u.Query().Get("autoload") == "false" && !loaded[name]:
			return wiretest.Refusal("model is not loaded")
		default:
			loaded[name] = true
			return ok(`{"default_generation_settings":{"n_ctx":8192},"chat_template_caps":{` + caps + `}}`)
		}
	}}
}

func TestACheckLoadsNoModelOfLlamaCppsRouter(t *testing.T) {
	loaded := map[string]bool{"small": true}
	env := provider.Env{Fetch: router(loaded, "")}
	report, err := provider.Check(t.Context(), env, provider.Endpoint{Provider: "llamacpp"})
	require.NoError(t, err)
	assert.Equal(t, "llama.cpp is ready: small, with a window of 8,192 tokens.", report.Text)

	report, err = provider.Check(t.Context(), env, provider.Endpoint{Provider: "llamacpp", Model: "big"})
	require.NoError(t, err)
	assert.Contains(t, report.Text, "16,384 tokens. It is not loaded yet")
	assert.Equal(t, map[string]bool{"small": true}, loaded)
}

func TestTheFirstMessageLearnsWhetherARoutersModelTakesTools(t *testing.T) {
	for caps, native := range map[string]bool{`"supports_tools":true`: true, `"supports_tools":false`: false} {
		s := router(map[string]bool{}, caps)
		model := s.connect(t, provider.Endpoint{Provider: "llamacpp", Model: "big"})
		for range 2 {
			s.reply(t, model, wiretest.Request())
			assert.Equal(t, native, s.asked.Sent("tools") != "")
			assert.Equal(t, !native, strings.Contains(s.asked.Sent("messages.0"), "tool_call"))
		}
		assert.Len(t, s.asked.Requests, 4, "the list, one question and two replies")
	}
}
