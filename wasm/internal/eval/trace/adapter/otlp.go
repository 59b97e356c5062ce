package adapter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/text/phrase"
)

// otelSpan is a span whose attributes have been made a tree, so that a.0.b is a path.
type otelSpan struct {
	Value
	raw        Value
	id         string
	start, end time.Time
	parent     *otelSpan
	// usageBelow and modelBelow say what a descendant repeats of this span.
	usageBelow, modelBelow bool
}

// readOTLP reads spans in the GenAI and OpenInference conventions.
func readOTLP(r *trace.Recorder, records Records) {
	all := gatherSpans(records)
	markRepeats(all)
	threadOf := inherit(func(s *otelSpan) (*otelSpan, bool) { return s.parent, s.parent != nil }, (*otelSpan).threadBelow)
	var spans []span
	for _, s := range all {
		r.RunID = cmp.Or(r.RunID, s.raw.Get("traceId", "trace_id").String())
		out := span{source: "span " + phrase.Clip(s.id, 32), start: s.start, end: s.end, failure: s.failure()}
		switch {
		case s.isTool():
			if s.parent != nil {
				out.thread = threadOf(s.parent)
			}
			if s.tool(&out); s.repeatsTool() {
				continue
			}
		case s.isCall():
			out.thread = threadOf(s)
			s.model(&out)
		default:
			continue
		}
		spans = append(spans, out)
	}
	playSpans(r, spans)
}

// gatherSpans returns each span once, by start time.
func gatherSpans(records Records) []*otelSpan {
	var all []*otelSpan
	byID := map[[2]string]*otelSpan{}
	key := func(raw Value, id string) [2]string { return [2]string{raw.Get("traceId", "trace_id").String(), id} }
	nanos := func(v Value) time.Time { return plausible(time.Unix(0, v.Int64())) }
	for _, document := range records {
		for _, resource := range document.Get("resourceSpans", "resource_spans", "batches").List() {
			for _, scope := range resource.Get("scopeSpans", "scope_spans", "instrumentationLibrarySpans").List() {
				for _, raw := range scope.Get("spans").List() {
					id := raw.Get("spanId", "span_id").String()
					if id != "" && byID[key(raw, id)] != nil {
						continue
					}
					s := &otelSpan{Value: attributes(raw.Get("attributes")), raw: raw, id: id}
					s.start, s.end = nanos(raw.Get("startTimeUnixNano", "start_time_unix_nano")), nanos(raw.Get("endTimeUnixNano", "end_time_unix_nano"))
					byID[key(raw, id)], all = s, append(all, s)
				}
			}
		}
	}
	for _, s := range all {
		if parent := s.raw.Get("parentSpanId", "parent_span_id").String(); parent != "" {
			s.parent = byID[key(s.raw, parent)]
		}
	}
	slices.SortStableFunc(all, func(a, b *otelSpan) int { return a.start.Compare(b.start) })
	return all
}

// markRepeats marks the spans that only wrap a model call, since usage is repeated at each level.
// A model call whose tool ran a sub-agent is no such wrapper.
func markRepeats(all []*otelSpan) {
	for _, s := range all {
		if s.usage() != nil {
			for up := s.parent; up != nil && !up.usageBelow && !up.isTool(); up = up.parent {
				up.usageBelow = true
			}
		}
		if s.isModel() {
			for up := s.parent; up != nil && !up.modelBelow && !up.isTool(); up = up.parent {
				up.modelBelow = true
			}
		}
	}
}

func (s *otelSpan) kind() string {
	return strings.ToLower(s.Get("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind").String())
}

func (s *otelSpan) isTool() bool { return s.kind() == "tool" || s.kind() == "execute_tool" }

func (s *otelSpan) isModel() bool {
	return slices.Contains([]string{"llm", "chat", "generate_content", "text_completion"}, s.kind()) || s.Get("llm.request.type").Exists()
}

// isCall picks one span for each model call: the innermost with usage, or else the innermost.
func (s *otelSpan) isCall() bool {
	if s.usageBelow || s.usage() != nil {
		return !s.usageBelow
	}
	counted := s.parent != nil && s.parent.usage() != nil && !s.parent.usageBelow
	return s.isModel() && !s.modelBelow && !counted
}

// repeatsTool reports whether a tool span only stands for others: a second instrumentation's, or ADK's for parallel calls.
func (s *otelSpan) repeatsTool() bool {
	return s.toolName() == "(merged tools)" || s.parent != nil && s.parent.isTool() && s.parent.toolName() == s.toolName()
}

func (s *otelSpan) toolName() string {
	return cmp.Or(s.Get("gen_ai.tool.name", "tool.name").String(), strings.TrimPrefix(s.raw.Get("name").String(), "execute_tool "))
}

func (s *otelSpan) usage() *trace.Usage {
	return usage(
		s.Get("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
		s.Get("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "llm.token_count.prompt_details.cache_read"),
		s.Get("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"))
}

func (s *otelSpan) failure() string {
	if code := s.raw.Get("status.code").String(); code != "2" && code != "STATUS_CODE_ERROR" {
		return ""
	}
	return cmp.Or(s.raw.Get("status.message").String(), s.Get("error.type").String(), "error")
}

// threadBelow is the conversation of the model calls at or under a span.
func (s *otelSpan) threadBelow(above trace.Thread) trace.Thread {
	switch {
	case s.isTool():
		return trace.Thread{Key: s.id, Agent: s.toolName(), Delegated: true}
	case s.kind() == "agent" || s.kind() == "invoke_agent":
		name := cmp.Or(s.Get("gen_ai.agent.name", "agent.name").String(), strings.TrimPrefix(s.raw.Get("name").String(), "invoke_agent "))
		return trace.Thread{Key: s.id, Agent: name, Delegated: above.Delegated}
	}
	above.Key = cmp.Or(above.Key, s.raw.Get("traceId", "trace_id").String())
	return above
}

func (s *otelSpan) tool(out *span) {
	out.call = trace.Call{
		ID:   s.Get("gen_ai.tool.call.id", "tool.id").String(),
		Name: s.toolName(),
		Args: s.Get("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value").Args(),
	}
	out.result = s.Get("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value").Text()
}

func (s *otelSpan) model(out *span) {
	out.prompt = otelMessages(s.Get("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt"))
	if system := s.Get("gen_ai.system_instructions"); system.Exists() && len(out.prompt) > 0 {
		out.prompt = slices.Insert(out.prompt, 0, trace.Message{Role: "system", Text: system.Parsed().Content()})
	}
	out.tools = s.Get("gen_ai.tool.definitions", "llm.tools", "llm.request.functions").Digest()
	out.reply = &trace.Message{Usage: s.usage(), Model: s.Get("gen_ai.response.model", "gen_ai.request.model", "llm.model_name").String()}
	var texts []string
	for _, m := range otelMessages(s.Get("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")) {
		texts, out.reply.Calls = append(texts, m.Text), append(out.reply.Calls, m.Calls...)
	}
	out.reply.Text = strings.TrimSpace(strings.Join(texts, "\n"))
}
