package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// defaultMaxTokens fills a field that the API requires.
const defaultMaxTokens = 32_000

// request has no sampling fields: newer models refuse them.
type request struct {
	Model        string                `json:"model"`
	Stream       bool                  `json:"stream"`
	MaxTokens    int                   `json:"max_tokens"`
	Thinking     thinking              `json:"thinking,omitzero"`
	OutputConfig map[string]llm.Effort `json:"output_config,omitempty"`
	Tools        []tool                `json:"tools,omitempty"`
	System       []block               `json:"system,omitempty"`
	Messages     []message             `json:"messages"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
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

// encode returns the request, and the digest that its reply's thinking will be bound to.
func (c *Client) encode(req llm.Request, mode thinkingMode) (request, string) {
	body := request{
		Model:     c.target.Model,
		Stream:    true,
		MaxTokens: min(cmp.Or(req.MaxTokens, defaultMaxTokens), cmp.Or(c.target.Info.MaxOutput, defaultMaxTokens)),
	}
	for _, spec := range req.Tools {
		body.Tools = append(body.Tools, tool(spec))
	}
	for _, text := range req.System {
		body.System = appendText(body.System, text)
	}
	sent := newPrefix(body.Tools, body.System)
	for _, m := range llm.Repair(req.Messages, c.target.Origin()) {
		content := blocksOf(m, mode != withoutPastThinking && m.Origin.Prefix == sent.digest())
		sent.add(content)
		body.add(m.Role, content)
	}
	body.askToThink(mode, req.Effort)
	body.markForCache()
	return body, sent.digest()
}

// add puts results, and whatever the user said after them, into one user turn.
func (r *request) add(from llm.Role, content []block) {
	last := len(r.Messages) - 1
	switch {
	case from == llm.Assistant:
		r.Messages = append(r.Messages, message{Role: "assistant", Content: content})
	case last >= 0 && r.Messages[last].Role == "user":
		r.Messages[last].Content = append(r.Messages[last].Content, content...)
	default:
		r.Messages = append(r.Messages, message{Role: "user", Content: content})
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
func (r *request) markForCache() {
	mark := func(blocks []block) {
		blocks[len(blocks)-1].CacheControl = map[string]string{"type": "ephemeral"}
	}
	if len(r.System) > 0 {
		mark(r.System[:1])
		mark(r.System)
	}
	last := len(r.Messages) - 1 // a user turn, and turns alternate
	mark(r.Messages[last].Content)
	if last >= 2 {
		mark(r.Messages[last-2].Content)
	}
}
