package adapter

import (
	"cmp"
	"strings"
	"time"

	"buttercup/wasm/internal/eval/trace"
)

// readLangChain reads messages. A stream's chunks are joined, and a message that a later state repeats is read once.
func readLangChain(r *trace.Recorder, records Records) {
	var stream chunks
	seen := map[string]bool{}
	for source, record := range records {
		fields, class := langChainFields(record)
		id := fields.Get("id").String()
		if stream.id != id || class != "aichunk" {
			stream.flush(r)
			r.At(source, time.Time{})
		}
		switch {
		case class == "aichunk":
			stream.add(source, id, record)
		case class == "" || class == "remove" || seen[id]:
		default:
			seen[id] = id != ""
			m := langChainMessage(record)
			if m.Role == "assistant" {
				r.Enter(trace.Thread{Agent: fields.Get("name").String()})
			}
			r.Say(m)
		}
	}
	stream.flush(r)
}

// langChainFields unwraps the three shapes of a message, and gives its class as a type: "ai", "human", "aichunk".
func langChainFields(v Value) (Value, string) {
	fields, class := v.or(v.Get("kwargs", "data")), v.Get("type", "role").String()
	if path := v.Get("id").List(); len(path) > 0 {
		class = path[len(path)-1].String()
	}
	if class = strings.Replace(strings.ToLower(class), "message", "", 1); class == "chat" {
		class = fields.Get("role").String()
	}
	return fields, class
}

func langChainMessage(v Value) trace.Message {
	fields, class := langChainFields(v)
	m := chatMessage(fields)
	m.Role, m.Failed = role(strings.TrimSuffix(class, "chunk")), fields.Get("status").String() == "error"
	m.Model = fields.Get("response_metadata.model_name", "response_metadata.model").String()
	m.Usage = cmp.Or(langChainUsage(fields.Get("usage_metadata")), chatUsage(fields.Get("response_metadata.token_usage")))
	for _, call := range fields.Get("invalid_tool_calls").List() {
		m.Calls = append(m.Calls, trace.Call{ID: call.Get("id").String(), Name: call.Get("name").String(), Args: call.Get("args").Args()})
	}
	if len(m.Calls) == 0 {
		m.Calls = chatMessage(fields.Get("additional_kwargs")).Calls
	}
	return m
}

func langChainUsage(v Value) *trace.Usage {
	return usage(v.Get("input_tokens"), v.Get("input_token_details.cache_read"), v.Get("output_tokens"))
}

// chunks gathers the pieces of one streamed reply.
type chunks struct {
	source, id string
	message    trace.Message
	text       []string
	args       [][]string     // the pieces of each call's arguments
	places     map[string]int // in message.Calls, by a piece's index
}

func (c *chunks) add(source, id string, record Value) {
	if c.source == "" {
		*c = chunks{source: source, id: id, message: trace.Message{Role: "assistant"}, places: map[string]int{}}
	}
	piece := langChainMessage(record)
	c.text = append(c.text, piece.Text)
	c.message.Model = cmp.Or(c.message.Model, piece.Model)
	if u := piece.Usage; u != nil { // LangChain adds the chunks' counts up
		sum := cmp.Or(c.message.Usage, &trace.Usage{})
		c.message.Usage = &trace.Usage{Input: sum.Input + u.Input, Cached: sum.Cached + u.Cached, Output: sum.Output + u.Output}
	}
	fields, _ := langChainFields(record)
	parts := fields.Get("tool_call_chunks").List()
	if len(parts) == 0 {
		parts = fields.Get("tool_calls").List()
	}
	for _, part := range parts {
		key := part.Get("index", "id").String()
		if _, ok := c.places[key]; !ok {
			c.places[key], c.args = len(c.args), append(c.args, nil)
			c.message.Calls = append(c.message.Calls, trace.Call{ID: part.Get("id").String(), Name: part.Get("name").String()})
		}
		c.args[c.places[key]] = append(c.args[c.places[key]], part.Get("args").Text())
	}
}

func (c *chunks) flush(r *trace.Recorder) {
	if c.source == "" {
		return
	}
	c.message.Text = strings.Join(c.text, "")
	for i, pieces := range c.args {
		c.message.Calls[i].Args = Value{raw: strings.Join(pieces, "")}.Args()
	}
	r.At(c.source, time.Time{})
	r.Say(c.message)
	*c = chunks{}
}
