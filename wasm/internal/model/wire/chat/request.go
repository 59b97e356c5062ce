package chat

import (
	"encoding/json"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// request is followed by the tools and the messages.
type request struct {
	Model         string          `json:"model"`
	Stream        bool            `json:"stream"`
	StreamOptions map[string]bool `json:"stream_options"`
	// MaxTokens is left out unless asked for: vLLM counts it against the window.
	MaxTokens int `json:"max_tokens,omitempty"`
	cacheFields
	effortFields
	samplingFields
}

type tool struct {
	Type     string       `json:"type"`
	Function llm.ToolSpec `json:"function"`
}

type message struct {
	Role             string     `json:"role"`
	Content          any        `json:"content"` // a string, or []part where there are pictures
	ReasoningContent string     `json:"reasoning_content,omitempty"`
	Reasoning        string     `json:"reasoning,omitempty"`
	ReasoningDetails []detail   `json:"reasoning_details,omitempty"`
	ToolCalls        []toolCall `json:"tool_calls,omitempty"`
	ToolCallID       string     `json:"tool_call_id,omitempty"`
}

type part struct {
	Type     string            `json:"type"`
	Text     string            `json:"text,omitempty"`
	ImageURL map[string]string `json:"image_url,omitempty"`
}

type toolCall struct {
	ID       string          `json:"id"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"` // Gemini's signature
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (c *Client) encode(req llm.Request, effort effortFields) wire.Body {
	head := request{
		Model:          c.target.Model,
		Stream:         true,
		StreamOptions:  map[string]bool{"include_usage": true},
		MaxTokens:      req.MaxTokens,
		cacheFields:    c.cacheFields(),
		effortFields:   effort,
		samplingFields: c.samplingFields(req),
	}
	var system []message
	if text := wire.Paragraphs(req.System); text != "" {
		system = []message{{Role: "system", Content: text}}
	}
	tools := c.tools.Encode(req.Tools, func(spec llm.ToolSpec) any { return tool{Type: "function", Function: spec} })
	f := form{strict: c.order.IsStrict(c.target.Model), needsReasoning: c.quirks.NeedsReasoning || c.needsReasoning.Load()}
	messages := append([]wire.Items{wire.Encode(system)}, c.history.Encode(req.Messages, c.target.Origin(), f, f.encode)...)
	return wire.Body{Head: head, Tail: []wire.Field{wire.List("tools", tools), wire.List("messages", messages...)}}
}

// form is what the server needs of the messages.
type form struct{ strict, needsReasoning bool }

func (f form) encode(turn []llm.Message, _ []wire.Items) wire.Items {
	var messages []message
	for _, m := range wire.Ordered(turn, f.strict) {
		switch m.Role {
		case llm.User:
			messages = append(messages, userMessage(m))
		case llm.Assistant:
			messages = append(messages, assistantMessage(m, f.needsReasoning))
		case llm.Tool:
			for _, p := range m.Parts {
				messages = append(messages, message{Role: "tool", Content: p.Result.Text, ToolCallID: p.Result.CallID})
			}
		}
	}
	return wire.Encode(messages)
}

func userMessage(m llm.Message) message {
	if text, pictures := wire.Flatten(m); len(pictures) == 0 {
		return message{Role: "user", Content: text}
	}
	var parts []part
	for _, p := range m.Parts {
		if p.Type == llm.ImagePart {
			parts = append(parts, part{Type: "image_url", ImageURL: map[string]string{"url": wire.DataURL(*p.Image)}})
		} else {
			parts = append(parts, part{Type: "text", Text: p.Text})
		}
	}
	return message{Role: "user", Content: parts}
}

func assistantMessage(m llm.Message, needsReasoning bool) message {
	out := message{Role: "assistant", Content: m.Text()}
	for _, p := range m.Parts {
		switch p.Type {
		case llm.CallPart:
			call := function{Name: p.Call.Name, Arguments: string(p.Call.Args)}
			out.ToolCalls = append(out.ToolCalls, toolCall{ID: p.Call.ID, Type: "function", Function: call, Extra: p.Replay})
		case llm.ReasoningPart:
			// Reasoning goes back in the field that it came in; a strict server refuses any other.
			switch came := wire.Replayed[reasoningReplay](p); came.Field {
			case "reasoning_details":
				out.ReasoningDetails = came.Details
			case "reasoning_content":
				out.ReasoningContent = p.Text
			case "reasoning":
				out.Reasoning = p.Text
			}
		}
	}
	if needsReasoning && len(out.ToolCalls) > 0 && out.ReasoningContent == "" {
		out.ReasoningContent = " "
	}
	return out
}
