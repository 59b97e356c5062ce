package anthropic

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// defaultMaxTokens fills a field that the API requires.
const defaultMaxTokens = 32_000

// request is followed by the tools, the system prompt and the messages. It has no sampling fields: newer models refuse them.
type request struct {
	Model        string                `json:"model"`
	Stream       bool                  `json:"stream"`
	MaxTokens    int                   `json:"max_tokens"`
	Thinking     thinking              `json:"thinking,omitzero"`
	OutputConfig map[string]llm.Effort `json:"output_config,omitempty"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
	encoded wire.Items
}

type block struct {
	Type     string  `json:"type"`
	Text     string  `json:"text,omitempty"`
	Source   *source `json:"source,omitempty"`
	Thinking *string `json:"thinking,omitempty"` // required even when empty
	signed
	ID           string            `json:"id,omitempty"`
	Name         string            `json:"name,omitempty"`
	Input        json.RawMessage   `json:"input,omitempty"`
	ToolUseID    string            `json:"tool_use_id,omitempty"`
	Content      []block           `json:"content,omitempty"`
	IsError      bool              `json:"is_error,omitempty"`
	CacheControl map[string]string `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// turn is some messages, and the digest of the request up to their end.
type turn struct {
	messages []message
	sent     prefix
}

// opening is all that a turn depends on, besides the turns before it.
type opening struct {
	tools, system string
	pastThinking  bool
}

// encode returns the request, and the digest that its reply's thinking will be bound to.
func (c *Client) encode(req llm.Request, mode thinkingMode) (wire.Body, string) {
	head := request{
		Model:     c.target.Model,
		Stream:    true,
		MaxTokens: min(cmp.Or(req.MaxTokens, defaultMaxTokens), cmp.Or(c.target.Info.MaxOutput, defaultMaxTokens)),
	}
	tools := c.tools.Encode(req.Tools, func(spec llm.ToolSpec) any { return tool(spec) })
	var system []block
	for _, text := range req.System {
		system = appendText(system, text)
	}
	o := opening{tools.String(), wire.Encode(system).String(), mode != withoutPastThinking}
	turns := c.history.Encode(req.Messages, c.target.Origin(), o, o.encode)
	messages := make([]message, 0, 2*len(turns))
	for _, t := range turns {
		messages = append(messages, t.messages...)
	}
	head.askToThink(mode, req.Effort, messages)
	markForCache(system, messages)
	encoded := make([]wire.Items, len(messages))
	for i, m := range messages {
		encoded[i] = m.encoded
	}
	tail := []wire.Field{wire.List("tools", tools), wire.List("system", wire.Encode(system)), wire.List("messages", encoded...)}
	return wire.Body{Head: head, Tail: tail}, turns[len(turns)-1].sent.digest()
}

func (o opening) encode(repaired []llm.Message, before []turn) (t turn) {
	if len(before) == 0 {
		t.sent = newPrefix(o.tools, o.system)
	} else {
		t.sent = before[len(before)-1].sent.clone()
	}
	for _, m := range repaired {
		content := blocksOf(m, o.pastThinking && m.Origin.Prefix == t.sent.digest())
		t.sent.add(content)
		t.add(m.Role, content)
	}
	for i := range t.messages {
		t.messages[i].encode()
	}
	return t
}

func (m *message) encode() { m.encoded = wire.Encode([]message{*m}) }

// add puts results, and whatever the user said after them, into one user message.
func (t *turn) add(from llm.Role, content []block) {
	last := len(t.messages) - 1
	switch {
	case from == llm.Assistant:
		t.messages = append(t.messages, message{Role: "assistant", Content: content})
	case last >= 0 && t.messages[last].Role == "user":
		t.messages[last].Content = append(t.messages[last].Content, content...)
	default:
		t.messages = append(t.messages, message{Role: "user", Content: content})
	}
}

func blocksOf(m llm.Message, withThinking bool) []block {
	var blocks []block
	for _, p := range m.Parts {
		switch p.Type {
		case llm.TextPart:
			blocks = appendText(blocks, p.Text)
		case llm.ImagePart:
			blocks = append(blocks, imageBlock(*p.Image))
		case llm.CallPart:
			blocks = append(blocks, block{Type: "tool_use", ID: p.Call.ID, Name: p.Call.Name, Input: p.Call.Args})
		case llm.ResultPart:
			blocks = append(blocks, resultBlock(*p.Result))
		case llm.ReasoningPart:
			switch s := wire.Replayed[signed](p); {
			case withThinking && s.Data != "":
				blocks = append(blocks, block{Type: "redacted_thinking", signed: s})
			case withThinking && s.Signature != "":
				blocks = append(blocks, block{Type: "thinking", Thinking: &p.Text, signed: s})
			}
		}
	}
	return blocks
}

// appendText leaves out a blank text, which the API refuses.
func appendText(blocks []block, text string) []block {
	if strings.TrimSpace(text) == "" {
		return blocks
	}
	return append(blocks, block{Type: "text", Text: text})
}

func imageBlock(image llm.Image) block {
	return block{Type: "image", Source: &source{Type: "base64", MediaType: image.MediaType, Data: image.Data}}
}

func resultBlock(result llm.Result) block {
	content := appendText(nil, result.Text)
	for _, image := range result.Images {
		content = append(content, imageBlock(image))
	}
	// An error result may hold only text, so one with a picture goes unflagged.
	flagged := result.IsError && len(result.Images) == 0
	return block{Type: "tool_result", ToolUseID: result.CallID, Content: content, IsError: flagged}
}

// markForCache spends the four marks allowed: on the system block that changes
// least, on the whole system prompt, on the end of this request, and on the end
// of the one before, since a mark finds an earlier entry only within 20 blocks.
func markForCache(system []block, messages []message) {
	mark := func(blocks []block) {
		blocks[len(blocks)-1].CacheControl = map[string]string{"type": "ephemeral"}
	}
	if len(system) > 0 {
		mark(system[:1])
		mark(system)
	}
	last := len(messages) - 1 // a user's, and the roles alternate
	for i := last; i >= max(last-2, 0); i -= 2 {
		messages[i].Content = slices.Clone(messages[i].Content) // the history keeps it unmarked
		mark(messages[i].Content)
		messages[i].encode()
	}
}
