package ollama

import (
	"encoding/json"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// request is followed by the tools and the messages.
type request struct {
	Model   string  `json:"model"`
	Stream  bool    `json:"stream"`
	Think   any     `json:"think,omitempty"`
	Format  any     `json:"format,omitempty"`
	Options options `json:"options"`
	// Truncate and Shift are always sent false. Left out, they let Ollama forget
	// old messages when the window is full; we want the error, and compact.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type options struct {
	Window      int      `json:"num_ctx,omitempty"`
	MaxTokens   int      `json:"num_predict,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
}

type tool struct {
	Type     string       `json:"type"`
	Function llm.ToolSpec `json:"function"`
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitempty"`
	Images     [][]byte   `json:"images,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string   `json:"id,omitempty"`
	Function function `json:"function"`
}

type function struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// encode spells out the whole conversation: the server keeps none of it between requests.
func (c *Client) encode(req llm.Request, think any) wire.Body {
	head := request{
		Model:   c.target.Model,
		Stream:  true,
		Think:   think,
		Options: options{Window: c.target.Info.Window, MaxTokens: req.MaxTokens, Temperature: req.Temperature},
	}
	if len(req.Choices) > 0 { // the reply is then a JSON string, with its quotes
		head.Format = map[string]any{"type": "string", "enum": req.Choices}
	}
	var system []message
	if text := wire.Paragraphs(req.System); text != "" {
		system = []message{{Role: "system", Content: text}}
	}
	tools := c.tools.Encode(req.Tools, func(spec llm.ToolSpec) any { return tool{Type: "function", Function: spec} })
	strict := c.order.IsStrict(c.target.Model)
	turns := c.history.Encode(req.Messages, c.target.Origin(), strict, func(turn []llm.Message, _ []wire.Items) wire.Items {
		return wire.Encode(messagesOf(wire.Ordered(turn, strict)))
	})
	messages := append([]wire.Items{wire.Encode(system)}, turns...)
	return wire.Body{Head: head, Tail: []wire.Field{wire.List("tools", tools), wire.List("messages", messages...)}}
}

func messagesOf(turn []llm.Message) (messages []message) {
	for _, m := range turn {
		switch m.Role {
		case llm.User:
			messages = append(messages, userMessage(m))
		case llm.Assistant:
			messages = append(messages, assistantMessage(m))
		case llm.Tool:
			for _, p := range m.Parts {
				messages = append(messages, resultMessage(*p.Result))
			}
		}
	}
	return messages
}

func userMessage(m llm.Message) message {
	text, pictures := wire.Flatten(m)
	out := message{Role: "user", Content: text}
	for _, picture := range pictures {
		out.Images = append(out.Images, picture.Data)
	}
	return out
}

func assistantMessage(m llm.Message) message {
	out := message{Role: "assistant", Content: m.Text(), Thinking: m.Reasoning()}
	for _, call := range m.Calls() {
		out.ToolCalls = append(out.ToolCalls, toolCall{ID: call.ID, Function: function{call.Name, call.Args}})
	}
	return out
}

func resultMessage(result llm.Result) message {
	return message{Role: "tool", Content: result.Text, ToolName: result.Name, ToolCallID: result.CallID}
}
