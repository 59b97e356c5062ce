package wire_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
)

const key = "sk-test-0123456789abcdefWXYZ"

// refused returns the error that an answer makes of a request of this body.
func refused(t *testing.T, answer wiretest.Answer, body string) *llm.Error {
	server := wire.Server{Fetch: wiretest.Serve(answer), Key: key}
	e, ok := errors.AsType[*llm.Error](server.Stream(t.Context(), "/", body, func([]byte) error { return nil }))
	require.True(t, ok, answer.Body)
	return e
}

func TestRefusalsAreClassedAndQuoted(t *testing.T) {
	for _, c := range []struct {
		status       int
		words, shape string
		want         llm.Fault
	}{
		{401, "invalid x-api-key", `{"type":"error","error":{"type":"authentication_error","message":%q}}`, llm.BadKey},
		{400, "Expired", `[{"error":{"code":400,"message":%q,"details":[{"reason":"API_KEY_INVALID"}]}}]`, llm.BadKey},
		{400, "Incorrect API key provided", `{"code":"invalid-argument","error":%q}`, llm.BadKey},
		{401, "Unauthorized", `{"detail":%q}`, llm.BadKey},
		{401, "CORS requests are not allowed for this Organization", `{"error":{"type":"authentication_error","message":%q}}`, llm.Rejected},

		{400, "prompt is too long: 210000 tokens", `{"error":{"message":%q}}`, llm.TooLong},
		{400, "Too much", `{"error":{"message":%q,"code":"context_length_exceeded"}}`, llm.TooLong},
		{400, "This model's maximum context length is 8192 tokens", `{"object":"error","message":%q,"code":400}`, llm.TooLong},
		{400, "The input token count (9) exceeds the maximum number of tokens allowed (8)", "%s", llm.TooLong},
		{400, "This model's maximum prompt length is 131072", "%q", llm.TooLong},
		{400, "Please reduce the length of the messages", "%s", llm.TooLong},
		{400, "request (9000 tokens) exceeds the available context size", "%s", llm.TooLong},
		{400, "the input length exceeds the context length", `{"error":%q}`, llm.TooLong},
		{400, "the prompt is longer than the context length", `{"error":%q}`, llm.TooLong},
		{400, "prompt is too long", `{"error":{"message":"Provider returned error","metadata":{"raw":%q}}}`, llm.TooLong},
		{400, "Trying to keep the first 6269 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens", `{"error":%q}`, llm.TooLong},
		{200, "The number of tokens to keep from the initial prompt is greater than the context length", `{"error":{"message":%q}}`, llm.TooLong},
		{400, "You passed 16385 input tokens and requested 0 output tokens. However, the model's context length is only 16384 tokens", `{"error":{"message":%q}}`, llm.TooLong},
		{400, "The input (281421 tokens) is longer than the model's context length (204800 tokens).", `{"error":{"message":%q}}`, llm.TooLong},
		{422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8193", `{"error":{"message":%q}}`, llm.TooLong},
		{400, "Prompt contains 40000 tokens and 0 draft tokens, too large for model with 32768 maximum context length", `{"object":"error","message":%q}`, llm.TooLong},
		{413, "", "%s", llm.TooLong},

		{400, "gemma:2b does not support tools", `{"error":%q}`, llm.NoTools},
		{400, `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`, `{"message":%q}`, llm.NoTools},
		{500, "tools param requires --jinja flag", `{"error":{"message":%q}}`, llm.NoTools},
		{404, "No endpoints found that support tool use", `{"error":{"message":%q}}`, llm.NoTools},
		{500, "image input is not supported - hint: provide the mmproj", `{"error":{"message":%q}}`, llm.NoVision},
		{400, "qwen is not a multimodal model", `{"message":%q}`, llm.NoVision},
		{400, "At most 0 image(s) may be provided in one request.", `{"message":%q}`, llm.NoVision},
		{500, "this model is missing data required for image input", `{"error":%q}`, llm.NoVision},

		{408, "", "%s", llm.Transient},
		{409, "", "%s", llm.Transient},
		{429, "Slow down", `{"error":{"message":%q,"code":429}}`, llm.Transient},
		{529, "Overloaded", `{"error":{"message":%q}}`, llm.Transient},
		{502, "", "<html>Bad gateway%s</html>", llm.Transient},
		{200, "error parsing tool call: raw='we support images', err=invalid character", `{"error":%q}`, llm.Transient},
		{429, "Check your plan", `{"error":{"message":%q,"code":"insufficient_quota"}}`, llm.Rejected},
		{200, `llama-server returned invalid tool call arguments for "read": unexpected end of JSON input`, `{"error":{"message":%q}}`, llm.Transient},
		{500, "model requires more system memory", `{"error":%q}`, llm.OutOfMemory},
		{500, "Jinja Exception: Only text chunks are supported", `{"error":{"message":%q}}`, llm.Rejected},
		{200, "No such field", `{"error":{"message":%q,"type":"invalid_request_error"}}`, llm.Rejected},
	} {
		got := refused(t, wiretest.Answer{Status: c.status, Body: fmt.Sprintf(c.shape, c.words)}, "")
		assert.Equal(t, c.want, got.Fault, got.Message)
		assert.Contains(t, got.Message, c.words)
		assert.NotRegexp(t, `[{]|<\w`, got.Message)
	}
}

func TestTheServersAdviceOnRetryingIsTaken(t *testing.T) {
	const quota = `{"error":{"code":429,"details":[{"violations":[{"quotaId":%q,"quotaValue":"1000"}]},{"retryDelay":"48s"}]}}`
	const inWords = `{"error":{"message":"Rate limit reached on tokens per min (TPM): Limit 30000, Used 22719, Requested 16558. ` +
		`Please try again in %s. Visit the rate limits page.","type":"tokens","code":"rate_limit_exceeded"}}`
	perMinute := fmt.Sprintf(quota, "GenerateContentInputTokensPerModelPerMinute")
	type header = map[string]string
	synctest.Test(t, func(t *testing.T) {
		for i, c := range []struct {
			answer wiretest.Answer
			prompt int // bytes
			fault  llm.Fault
			wait   time.Duration
		}{
			{wiretest.Answer{Status: 429}, 0, llm.Transient, 0},
			{wiretest.Answer{Status: 429, Header: header{"retry-after": "7"}}, 0, llm.Transient, 7 * time.Second},
			{wiretest.Answer{Status: 429, Header: header{"retry-after": "7", "retry-after-ms": "250"}}, 0, llm.Transient, time.Second / 4},
			{wiretest.Answer{Status: 503, Header: header{"retry-after": "Sat, 01 Jan 2000 00:01:00 GMT"}}, 0, llm.Transient, time.Minute},
			{wiretest.Answer{Status: 503, Header: header{"retry-after": "NaN"}}, 0, llm.Transient, 0},
			{wiretest.Answer{Status: 429, Body: fmt.Sprintf(inWords, "18.554s")}, 0, llm.Transient, 18554 * time.Millisecond},
			{wiretest.Answer{Status: 429, Body: fmt.Sprintf(inWords, "1m30s")}, 0, llm.Transient, 90 * time.Second},
			{wiretest.Answer{Status: 200, Body: fmt.Sprintf(inWords, "120ms")}, 0, llm.Transient, 120 * time.Millisecond},
			{wiretest.Answer{Status: 429, Body: fmt.Sprintf(inWords, "a while")}, 0, llm.Transient, 0},
			{wiretest.Answer{Status: 500, Header: header{"x-should-retry": "false"}}, 0, llm.Rejected, 0},
			{wiretest.Answer{Status: 400, Header: header{"x-should-retry": "true"}}, 0, llm.Transient, 0},
			{wiretest.Answer{Status: 429, Body: perMinute}, 100, llm.Transient, 48 * time.Second},
			{wiretest.Answer{Status: 429, Body: perMinute}, 5000, llm.TooLong, 48 * time.Second},
			{wiretest.Answer{Status: 429, Body: fmt.Sprintf(quota, "RequestsPerDay")}, 0, llm.Rejected, 48 * time.Second},
		} {
			got := refused(t, c.answer, strings.Repeat("x", c.prompt))
			assert.Equal(t, []any{c.fault, c.wait}, []any{got.Fault, got.RetryAfter}, "case %d", i)
		}
	})
}

func TestAnErrorWhoseBodyStallsIsClassedByItsStatus(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalls := fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
			rest, open := io.Pipe()
			context.AfterFunc(ctx, func() { open.CloseWithError(ctx.Err()) })
			return &fetch.Response{Status: 500, Body: io.NopCloser(io.MultiReader(strings.NewReader("Internal err"), rest))}, nil
		})
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		_, err := format("chat").client(stalls).Stream(ctx, wiretest.Request(), nil)
		assert.EqualError(t, err, "The server answered 500: Internal err")
		assert.Equal(t, llm.Transient, llm.FaultOf(err))
	})
}

func TestNoErrorHoldsTheKeyOrAPartOfIt(t *testing.T) {
	for _, echo := range []string{key, "sk-test-****WXYZ", "sk-t...YZ", "(" + key[4:24] + ")"} {
		for _, status := range []int{200, 401} {
			got := refused(t, wiretest.Answer{Status: status, Body: `{"error":"Wrong: ` + echo + ` Try again"}`}, "")
			assert.True(t, strings.HasSuffix(got.Message, "Wrong: [key] Try again"), got.Message)
		}
	}
}

func TestAKeyFollowsNoRedirect(t *testing.T) {
	moved := wiretest.Serve(wiretest.Answer{Status: 307})
	err := wire.Server{Fetch: moved, Key: key}.JSON(t.Context(), "/", nil, new(any))
	assert.ErrorContains(t, err, "Set the base URL to the final address")
	assert.True(t, moved.Requests[0].NoRedirect)
}

// endless repeats a text for ever, and counts what was read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestAnEventPastTheSizeLimitIsRefusedWithoutReadingOn(t *testing.T) {
	for start, filler := range map[string]string{`data: {"a":"`: "x", `data: {"a":[`: "1,", ": ": "x"} {
		filler = strings.Repeat(filler, 10_000)
		if strings.HasSuffix(start, "[") {
			filler += "\n" // one event over many lines
		}
		rest := &endless{text: filler}
		got := format("chat").decode(t.Context(), io.MultiReader(strings.NewReader(start), rest))
		assert.ErrorContains(t, got.err, "limit of 16 MB", start)
		assert.Equal(t, llm.Rejected, llm.FaultOf(got.err))
		assert.InDelta(t, wire.MaxEvent, rest.read, 100_000)
	}
	list := wiretest.Serve(wiretest.Answer{Body: strings.Repeat(" ", wire.MaxEvent+1)})
	assert.ErrorContains(t, wire.Server{Fetch: list}.JSON(t.Context(), "/", nil, new(any)), "limit of 16 MB")
}

func TestAnEventJustUnderTheSizeLimitIsRead(t *testing.T) {
	server, size := wire.Server{Fetch: wiretest.Serve(wiretest.Events(`["` + strings.Repeat("x", wire.MaxEvent-20) + `"]`))}, 0
	require.NoError(t, server.Stream(t.Context(), "/", "", func(event []byte) error { size = len(event); return nil }))
	assert.Equal(t, wire.MaxEvent-16, size)
}

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestNestingIsLimited(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		before := func(event string) error {
			return f.decode(t.Context(), strings.NewReader("data: "+event+"\n\n"+string(f.sample(t)))).err
		}
		assert.NoError(t, before(nested(200)))
		assert.NoError(t, before(`{"a":"`+strings.Repeat("[", 500)+`"}`))
		assert.ErrorContains(t, before(nested(201)), "limit of 200 levels")
	})
	list := wire.Server{Fetch: wiretest.Serve(wiretest.Answer{Body: nested(201)})}
	assert.ErrorContains(t, list.JSON(t.Context(), "/", nil, new(any)), "limit of 200 levels")
}

func TestArgumentsThatAreNoObjectOrTooDeepAreNeverRun(t *testing.T) {
	for _, args := range []string{nested(201), `{"a":`, `[1]`, `"a"`, `{"a":1}{"a":2}`} {
		reply := wire.NewReply(llm.Origin{}, nil)
		reply.OpenCall("", "read").Add(args)
		reply.Stop = llm.StopEnd
		m, err := reply.Finish(nil)
		require.NoError(t, err)
		assert.Equal(t, args, m.Calls()[0].Broken)
		assert.Equal(t, "{}", string(m.Calls()[0].Args))
	}
}

func TestAWebPageIsNotTakenForAStream(t *testing.T) {
	got := format("chat").decode(t.Context(), strings.NewReader("\n<!doctype html>\n<title>Router</title>"))
	assert.ErrorContains(t, got.err, "Check the base URL")
	assert.Equal(t, llm.Rejected, llm.FaultOf(got.err))
}
