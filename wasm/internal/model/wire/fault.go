package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/fetch"
)

// Reported classes an error that a server sent inside a stream.
func Reported(body []byte) error {
	b := parseErrorBody(body)
	return &llm.Error{
		Fault:      classify(b.status(), b.words()),
		Message:    "The server reported: " + cmp.Or(b.text(), "an error, with no reason"),
		RetryAfter: b.retryDelay(),
		Limit:      b.pictureLimit(),
	}
}

// refusal classes an answer whose status is no success, to a request of sent bytes.
func refusal(resp *fetch.Response, body []byte, sent int) error {
	b := parseErrorBody(body)
	e := &llm.Error{
		Fault:      classify(resp.Status, b.words()),
		Status:     resp.Status,
		Message:    fmt.Sprintf("The server answered %d: %s", resp.Status, cmp.Or(b.text(), "no reason given.")),
		RetryAfter: cmp.Or(retryAfter(resp.Header), b.retryDelay()),
		Limit:      b.pictureLimit(),
	}
	const bytesPerToken = 4
	perMinute, _ := b.quota("InputTokensPerModelPerMinute")
	_, daily := b.quota("PerDay")
	switch advice := resp.Header["x-should-retry"]; {
	case resp.Status/100 == 3:
		e.Message = fmt.Sprintf("The server answered %d, a redirect, which a key never follows. "+
			"Set the base URL to the final address.", resp.Status)
	case perMinute > 0 && sent/bytesPerToken > perMinute: // no wait makes this prompt fit
		e.Fault = llm.TooLong
	case e.Fault == llm.Transient && (advice == "false" || daily):
		e.Fault = llm.Rejected
	case e.Fault == llm.Rejected && advice == "true":
		e.Fault = llm.Transient
	}
	return e
}

// classify reads the words before the status, since vendors agree on neither:
// a bad key is a 400 at two of them, and a missing feature a 500 at others.
// The status is 0 for an error inside a stream that names none.
func classify(status int, words string) llm.Fault {
	has := func(phrases ...string) bool { return containsAny(words, phrases...) }
	switch {
	// The model wrote a call that the server could not read, and another sample may do better.
	// This comes first because the error quotes the call, which can hold any of the words below.
	case has("error parsing tool call", "failed to parse tool call", "tool_use_failed", "invalid tool call arguments"):
		return llm.Transient
	case has("roles must alternate", "role 'user' after role 'tool'"):
		return llm.BadOrder
	case status == 401 && has("cors"): // the organisation is barred from browsers; the key is good
		return llm.Rejected
	case status == 401, has("api_key_invalid", "invalid_api_key", "incorrect api key", "api key not valid",
		"authentication_error"):
		return llm.BadKey
	case status == 413, has("prompt is too long", "prompt too long", "context_length_exceeded", "exceeds the context",
		"exceed context limit", "maximum context length", "maximum prompt length", "maximum model length",
		"exceeds the maximum number of tokens", "reduce the length of the", "available context size",
		"than the context length", "exceeded model token limit", "context size has been exceeded", "request too large",
		"context length of only", "context length is only", "than the model's context length",
		"`inputs` tokens + `max_new_tokens` must be", "`inputs` must have less than"):
		return llm.TooLong
	case has("does not support tools", "enable-auto-tool-choice", "tool-call-parser", "--jinja", "support tool use",
		"tools are not supported", "tool use is not supported", "tool calling is not supported",
		"function calling is not enabled", "does not support function calling", "does not support tool calling"):
		return llm.NoTools
	case has("support image", "support vision", "support multimodal", "image input is not supported",
		"image inputs are not supported", "required for image input", "not a multimodal model", "at most 0 image",
		"image_url is only supported", "unknown variant `image_url`", "image input modality is not enabled"):
		return llm.NoVision
	case has("too many images", "number of images exceeds", "too much media", "image(s) may be provided",
		"images, exceeding the maximum", "only supports one image"):
		return llm.TooManyPictures
	case has("requires more system memory", "out of memory", "out-of-memory", "out of device memory", "malloc failed",
		"failed to allocate", "allocation failed", "not enough memory", "insufficient memory", "outofmemory",
		"out_of_device_memory", "failed to reserve graph"):
		return llm.OutOfMemory
	case has("insufficient_quota", "exceeded_current_quota", "jinja exception"): // llama.cpp gives the last as a 500
		return llm.Rejected
	case status == 408, status == 409, status == 429, status >= 500 && status != 501:
		return llm.Transient
	case status == 0 && !has("invalid", "not_found", "permission", "policy", "bad_request", "badrequest"):
		return llm.Transient // the request was good enough to start a reply
	}
	return llm.Rejected
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// retryAfter reads the wait that headers ask for. Most vendors hide them from a page.
func retryAfter(header map[string]string) time.Duration {
	for _, form := range []struct {
		name string
		unit time.Duration
	}{{"retry-after-ms", time.Millisecond}, {"retry-after", time.Second}} {
		if n, err := strconv.ParseFloat(header[form.name], 64); err == nil && n >= 0 && n < 1e9 {
			return time.Duration(n * float64(form.unit))
		}
	}
	if when, err := time.Parse(time.RFC1123, header["retry-after"]); err == nil {
		return max(time.Until(when), 0)
	}
	return 0
}

// redactKey removes the key from a text, and every word that echoes a part of it,
// as in "sk-proj-****abcd". A stand-in such as "none" is no secret and is left.
func redactKey(text, key string) string {
	const shortestSecret = 8 // characters
	if len(key) < shortestSecret {
		return text
	}
	words := strings.Split(strings.ReplaceAll(text, key, "[key]"), " ")
	for i, word := range words {
		echoes := containsAny(word, "***", "...", "…") && containsAny(word, key[:4], key[len(key)-4:])
		for at := 0; !echoes && at+2*shortestSecret <= len(key); at++ {
			echoes = strings.Contains(word, key[at:at+2*shortestSecret])
		}
		if echoes {
			words[i] = "[key]"
		}
	}
	return strings.Join(words, " ")
}

func cutOff() error {
	return &llm.Error{Fault: llm.CutOff, Message: "The connection ended before the reply did."}
}

func notJSON() error {
	return &llm.Error{Fault: llm.CutOff, Message: "The reply broke off in an event that is not JSON."}
}

func notAnAPI() error {
	return &llm.Error{Fault: llm.Rejected, Message: "The server answered with a web page or plain text, " +
		"not as a model's API. Check the base URL and its port."}
}

func tooLarge() error {
	return &llm.Error{Fault: llm.Rejected, Message: "The server sent more than the limit of 16 MB in one piece."}
}

func nestedTooDeep() error {
	return &llm.Error{Fault: llm.Rejected, Message: "The server sent JSON nested past the limit of 200 levels."}
}
