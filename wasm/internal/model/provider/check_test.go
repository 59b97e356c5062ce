package provider_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

const able = `"completion","tools","vision","thinking"`

func TestTheWindowIsLearnedFromTheServerAndShown(t *testing.T) {
	for _, c := range []struct {
		server       routes
		provider     string
		chosen, want int
		says         string
	}{
		{ollama(able, "8192"), "ollama", 0, 8192, "Ollama is ready: small:latest, with a window of 8,192 tokens."},
		{ollama(able, "131072"), "ollama", 0, 32768, "32,768 tokens."},
		{ollama(able, "131072"), "ollama", 100_000, 100_000, "100,000 tokens."},
		{ollama(able, "8192"), "ollama", 100_000, 8192, "the model's maximum, so 100,000 cannot be had"},
		{vllm(), "vllm", 0, 16384, "16,384 tokens."},
		{vllm(), "vllm", 4096, 4096, "4,096 tokens."},
		{vllm(), "vllm", 32768, 16384, "restart it with --max-model-len 32768"},
		{llamaCpp(`"modalities":{}`), "llamacpp", 0, 8192, "8,192 tokens."},
		{llamaCpp(`"modalities":{}`), "llamacpp", 32768, 8192, "restart it with -c 32768"},
	} {
		report := c.server.ready(t, provider.Endpoint{Provider: c.provider, Window: c.chosen})
		assert.Equal(t, c.want, report.Info.Window, c.says)
		assert.Contains(t, report.Text, c.says)
	}
}

func TestOllamaIsToldTheWindowAndToDropNothing(t *testing.T) {
	e := provider.Endpoint{Provider: "ollama", Model: "small", Key: "left over"}
	for info, window := range map[llm.Info]string{{Window: 8192}: "8192", {}: "32768"} {
		server := wiretest.Serve(ok(`{"message":{"content":"Hi."},"done":true}`))
		model, err := provider.Connect(provider.Env{Fetch: server}, e, info)
		require.NoError(t, err)
		_, err = model.Stream(t.Context(), wiretest.Request(), nil)
		require.NoError(t, err)
		assert.Equal(t, []string{window, "false", "false"}, []string{server.Sent("options.num_ctx"), server.Sent("truncate"), server.Sent("shift")})
		assert.NotContains(t, server.Requests[0].Header, "Authorization")
	}
}

func TestWhatAModelLacksIsLearned(t *testing.T) {
	report := ollama(`"completion"`, "8192").ready(t, provider.Endpoint{Provider: "ollama"})
	assert.Equal(t, llm.Info{Window: 8192, NoTools: true, NoVision: true, Thinking: wire.NoThinking}, report.Info)
	assert.Contains(t, report.Text, "tools are described in the prompt")
	assert.Equal(t, llm.Info{Window: 8192}, ollama("", "8192").ready(t, provider.Endpoint{Provider: "ollama"}).Info, "silence denies nothing")

	for props, want := range map[string]llm.Info{
		`"modalities":{"vision":false}`:                                            {Window: 8192, NoVision: true},
		`"chat_template_caps":{"supports_tools":true,"supports_tool_calls":true}`:  {Window: 8192},
		`"chat_template_caps":{"supports_tools":true,"supports_tool_calls":false}`: {Window: 8192, NoTools: true},
	} {
		assert.Equal(t, want, llamaCpp(props).ready(t, provider.Endpoint{Provider: "llamacpp", Model: "any name"}).Info, props)
	}
}

func TestAnOllamaModelWithoutAChatTemplateIsPointedOut(t *testing.T) {
	for shown, warned := range map[string]bool{
		`"capabilities":["completion"],"template":"{{ .Prompt }}"`:                                  true,
		`"capabilities":["completion"],"template":"{{ .System }} {{ .Prompt }}"`:                    false,
		`"capabilities":["completion"],"template":"{{ .Prompt }}","modelfile":"FROM a\nRENDERER b"`: false,
		`"capabilities":["completion","tools"],"template":"{{ .Prompt }}"`:                          false,
	} {
		server := ollama(able, "1")
		server["/api/show"] = ok("{" + shown + "}")
		text := server.ready(t, provider.Endpoint{Provider: "ollama"}).Text
		assert.Equal(t, warned, strings.Contains(text, "add a TEMPLATE"), shown)
	}
}

func TestVLLMWithoutToolSupportIsToldItsFlags(t *testing.T) {
	server := wiretest.Serve(wiretest.Refusal(`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`))
	model, err := provider.Connect(provider.Env{Fetch: server}, provider.Endpoint{Provider: "vllm", Model: "m"}, llm.Info{})
	require.NoError(t, err)
	_, err = model.Stream(t.Context(), wiretest.Request(), nil)
	assert.Equal(t, llm.NoTools, llm.FaultOf(err))
	require.ErrorContains(t, err, "restart vLLM with `--enable-auto-tool-choice --tool-call-parser NAME`")
}

func TestAModelIsPickedOnlyWhereNothingIsAtStake(t *testing.T) {
	for _, typed := range []string{"", "small", " SMALL:latest "} {
		assert.Equal(t, "small:latest", ollama(able, "1").ready(t, provider.Endpoint{Provider: "ollama", Model: typed}).Model)
	}
	report, err := routes{
		"/v1/models":                       ok(`{"data":[{"id":"a"}],"has_more":true,"last_id":"a"}`),
		"/v1/models?limit=1000&after_id=a": ok(`{"data":[{"id":"b"}]}`),
	}.check(t, provider.Endpoint{Provider: "anthropic", Key: "k"})
	require.ErrorContains(t, err, "Now pick one")
	assert.Equal(t, []string{"a", "b"}, report.Models)
}

func TestAFailedCheckNamesItsCauseAndItsFix(t *testing.T) {
	listing := func(status int, body string) routes { return routes{"/v1/models": {Status: status, Body: body}} }
	openRouter := routes{"/api/v1/models": ok(`{"data":[{"id":"a"}]}`), "/api/v1/key": {Status: 401}}
	for says, c := range map[string]struct {
		server routes
		provider.Endpoint
	}{
		"`ollama pull qwen3`":             {routes{"/api/tags": ok(`{"models":[]}`)}, provider.Endpoint{Provider: "ollama"}},
		"`ollama pull big:70b`":           {ollama(able, "1"), provider.Endpoint{Provider: "ollama", Model: "big:70b"}},
		"`ollama pull MODEL`":             {ollama(able, "1"), provider.Endpoint{Provider: "ollama", Model: "two; words"}},
		"cannot chat":                     {ollama(`"embedding"`, "1"), provider.Endpoint{Provider: "ollama", Model: "small"}},
		"that the server there is Ollama": {vllm(), provider.Endpoint{Provider: "ollama"}},
		"web page":                        {listing(200, "<html>"), provider.Endpoint{Provider: "vllm"}},
		"not with a list of models":       {listing(200, "{}"), provider.Endpoint{Provider: "vllm"}},
		"Choose the gateway provider":     {listing(401, ""), provider.Endpoint{Provider: "vllm"}},
		"Wait until the model has loaded": {listing(503, `{"error":{"message":"Loading model"}}`), provider.Endpoint{Provider: "llamacpp"}},
		"does not accept this API key":    {openRouter, provider.Endpoint{Provider: "openrouter", Key: "k"}},
		"needs an API key":                {nil, provider.Endpoint{Provider: "openai"}},
		"shortened display":               {nil, provider.Endpoint{Provider: "openai", Key: "sk-…abcd"}},
		"not an http:// or https://":      {nil, provider.Endpoint{Provider: "vllm", BaseURL: "ftp://model.test"}},
		"A key goes in the key field":     {nil, provider.Endpoint{Provider: "vllm", BaseURL: "http://model.test/?key=1"}},
		"Choose one of: ollama, vllm":     {nil, provider.Endpoint{Provider: "olama"}},
	} {
		_, err := c.server.check(t, c.Endpoint)
		require.ErrorContains(t, err, says)
	}
}

func TestABaseURLIsReadAsPeopleTypeIt(t *testing.T) {
	for _, c := range [][3]string{
		{"ollama", "", "http://localhost:11434/api/tags"},
		{"ollama", " LocalHost:11434/v1/ ", "http://localhost:11434/api/tags"},
		{"ollama", "http://box.test/ollama/api/chat", "http://box.test/ollama/api/tags"},
		{"vllm", "192.168.1.5:8000", "http://192.168.1.5:8000/v1/models"},
		{"vllm", "gpubox:8000/v1/chat/completions", "http://gpubox:8000/v1/models"},
		{"gateway", "model.test:443/v4\u200b", "https://model.test/v4/models"},
		{"openrouter", "openrouter.ai", "https://openrouter.ai/api/v1/models"},
		{"google", "https://model.test/", "https://model.test/v1beta/models?pageSize=1000"},
	} {
		var seen []fetch.Request
		_, _ = provider.Check(t.Context(), routes{}.env(&seen), provider.Endpoint{Provider: c[0], BaseURL: c[1], Key: "k"})
		require.Len(t, seen, 1, c[1])
		assert.Equal(t, c[2], seen[0].URL)
	}
}

func TestAPastedKeyIsCleaned(t *testing.T) {
	for _, pasted := range []string{" sk-1\r\n", "\ufeffsk\u200b-1\u00a0", "“sk-1”", `"Bearer sk-1"`} {
		assert.Equal(t, "sk-1", provider.CleanKey(pasted))
	}
}
