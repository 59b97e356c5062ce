package adapter

import (
	"cmp"
	"strings"

	"buttercup/wasm/internal/eval/trace"
)

// readOpenAIChat reads Chat Completions messages. They have no times, and no flag for a failed call.
func readOpenAIChat(r *trace.Recorder, records Records) {
	first := true
	for _, record := range records {
		if first {
			r.Tools(record.Around().Get("tools").Digest())
			first = false
		}
		if !record.Get("role").Exists() {
			continue
		}
		// Anthropic's messages have the same outline, with results as blocks of the user's.
		results := 0
		for _, block := range record.Get("content").List() {
			if block.Get("type").String() == "tool_result" {
				r.Return(block.Get("tool_use_id").String(), block.Get("content").Content(), block.Get("is_error").True())
				results++
			}
		}
		if m := chatMessage(record); results == 0 || m.Text != "" {
			m.Model = cmp.Or(m.Model, record.Around().Get("model").String())
			r.Say(m)
		}
	}
}

// chatMessage reads one message. Other formats hold messages of this shape too.
func chatMessage(v Value) trace.Message {
	m := trace.Message{
		Role:   role(v.Get("role").String()),
		Text:   v.Get("content", "refusal").Content(),
		Model:  v.Get("model").String(),
		CallID: v.Get("tool_call_id", "tool_call_ids.0").String(),
		Usage:  chatUsage(v.Get("usage")),
	}
	for _, call := range v.Get("tool_calls").List() {
		call = call.or(call.Get("tool_call"))
		m.Calls = append(m.Calls, trace.Call{
			ID:   call.Get("id").String(),
			Name: call.Get("function.name", "custom.name", "name").String(),
			Args: call.Get("function.arguments", "custom.input", "arguments", "args").Args(),
		})
	}
	if call := v.Get("function_call"); call.Exists() {
		m.Calls = append(m.Calls, trace.Call{Name: call.Get("name").String(), Args: call.Get("arguments").Args()})
	}
	for _, block := range v.Get("content").List() {
		if block.Get("type").String() == "tool_use" && !v.Get("tool_calls.0").Exists() {
			m.Calls = append(m.Calls, trace.Call{ID: block.Get("id").String(), Name: block.Get("name").String(), Args: block.Get("input").Args()})
		}
	}
	return m
}

func chatUsage(v Value) *trace.Usage {
	return usage(v.Get("prompt_tokens"), v.Get("prompt_tokens_details.cached_tokens"), v.Get("completion_tokens"))
}

// role gives every framework's name for a speaker as trace.Message has it.
func role(name string) string {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "user", "human":
		return "user"
	case "assistant", "ai", "model", "agent":
		return "assistant"
	case "tool", "function", "ipython":
		return "tool"
	case "system", "developer", "":
		return "system"
	}
	return name
}
