package responses

import (
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// request is followed by the tools and the input.
type request struct {
	Model        string    `json:"model"`
	Stream       bool      `json:"stream"`
	Store        bool      `json:"store"`
	MaxTokens    int       `json:"max_output_tokens,omitempty"`
	CacheKey     string    `json:"prompt_cache_key,omitempty"`
	Reasoning    reasoning `json:"reasoning,omitzero"`
	Include      []string  `json:"include,omitempty"`
	Instructions string    `json:"instructions,omitempty"`
}

type tool struct {
	Type string `json:"type"`
	llm.ToolSpec
	// Strict is always sent false. Left out it is true, which makes every optional argument required.
	Strict bool `json:"strict"`
}

type item struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	Role      string `json:"role,omitempty"`
	Status    string `json:"status,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Content   any    `json:"content,omitempty"` // a string or []part
	Summary   []part `json:"summary,omitzero"`  // required on reasoning, even when empty
	Encrypted string `json:"encrypted_content,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    any    `json:"output,omitempty"` // a string or []part
}

type part struct {
	Type        string     `json:"type"`
	Text        string     `json:"text,omitempty"`
	Refusal     string     `json:"refusal,omitempty"`
	ImageURL    string     `json:"image_url,omitempty"`
	Detail      string     `json:"detail,omitempty"`
	Annotations []struct{} `json:"annotations,omitzero"`
}

func (c *Client) encode(req llm.Request) (request, []wire.Field) {
	const longestCacheKey = 64
	body := request{
		Model:        c.target.Model,
		Stream:       true,
		MaxTokens:    req.MaxTokens,
		CacheKey:     req.CacheKey[:min(len(req.CacheKey), longestCacheKey)],
		Instructions: wire.Paragraphs(req.System),
	}
	if c.quirks.NoMaxTokens {
		body.MaxTokens = 0
	}
	tools := c.tools.Encode(req.Tools, func(spec llm.ToolSpec) any { return tool{Type: "function", ToolSpec: spec} })
	input := c.history.Encode(req.Messages, c.target.Origin(), nil, encodeTurn)
	return body, []wire.Field{wire.List("tools", tools), wire.List("input", input...)}
}

func encodeTurn(turn []llm.Message, _ []wire.Items) wire.Items {
	var items []item
	for _, m := range turn {
		switch m.Role {
		case llm.User:
			items = append(items, userItem(m))
		case llm.Assistant:
			items = append(items, replyItems(m)...)
		case llm.Tool:
			for _, p := range m.Parts {
				items = append(items, resultItem(*p.Result))
			}
		}
	}
	return wire.Encode(items)
}

func userItem(m llm.Message) item {
	var parts []part
	for _, p := range m.Parts {
		if p.Type == llm.ImagePart {
			parts = append(parts, picture(*p.Image))
		} else {
			parts = append(parts, part{Type: "input_text", Text: p.Text})
		}
	}
	return item{Type: "message", Role: "user", Content: parts}
}

func picture(image llm.Image) part {
	return part{Type: "input_image", ImageURL: wire.DataURL(image), Detail: "auto"}
}

func resultItem(result llm.Result) item {
	out := item{Type: "function_call_output", CallID: result.CallID, Output: result.Text}
	if len(result.Images) > 0 {
		parts := []part{{Type: "input_text", Text: result.Text}}
		for _, image := range result.Images {
			parts = append(parts, picture(image))
		}
		out.Output = parts
	}
	return out
}

// replyItems sends a reply's reasoning and item ids together or not at all:
// the server pairs them by id, and refuses either half alone.
func replyItems(m llm.Message) []item {
	linked := !slices.ContainsFunc(m.Parts, breaksLink)
	var items []item
	for _, p := range m.Parts {
		came := wire.Replayed[replay](p)
		if !linked {
			came.ID = ""
		}
		switch {
		case p.Type == llm.CallPart:
			call := p.Call
			items = append(items, item{Type: "function_call", ID: came.ID, CallID: call.ID, Name: call.Name, Arguments: string(call.Args)})
		case p.Type == llm.TextPart && p.Text != "":
			items = append(items, messageItem(p.Text, came))
		case p.Type == llm.ReasoningPart && linked:
			items = append(items, reasoningItem(came))
		}
	}
	return items
}

// breaksLink reports whether a part cannot go back as the item that it came as.
func breaksLink(p llm.Part) bool {
	came := wire.Replayed[replay](p)
	switch p.Type {
	case llm.ReasoningPart:
		return came.Encrypted == "" && len(came.Content) == 0
	case llm.TextPart:
		return came.ID == "" || p.Text == ""
	}
	return came.ID == ""
}

func messageItem(text string, came replay) item {
	out := item{Type: "message", Role: "assistant", Phase: came.Phase, Content: text}
	if came.ID != "" {
		out.ID, out.Status = came.ID, "completed"
		out.Content = []part{{Type: "output_text", Text: text, Annotations: []struct{}{}}}
	}
	return out
}

func reasoningItem(came replay) item {
	out := item{Type: "reasoning", ID: came.ID, Encrypted: came.Encrypted, Summary: append([]part{}, came.Summary...)}
	if len(came.Content) > 0 {
		out.Content = came.Content
	}
	return out
}
