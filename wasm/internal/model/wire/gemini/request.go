package gemini

import (
	"cmp"
	"encoding/json"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// unsigned is Google's stand-in for the signature of a call that Gemini did not make.
const unsigned = "skip_thought_signature_validator"

type request struct {
	Config config   `json:"generationConfig,omitzero"`
	System *content `json:"systemInstruction,omitempty"`
	// These follow the fields above. The token resumes the reply to this same request.
	tools        wire.Items
	contents     []wire.Items
	continuation string
}

func (r request) body() wire.Body {
	tail := []wire.Field{wire.List("tools", r.tools.Within(`{"functionDeclarations":[`, `]}`)), wire.List("contents", r.contents...)}
	if r.continuation != "" {
		tail = append(tail, wire.Field{Name: "continuationToken", Items: []wire.Items{wire.Encode([]string{r.continuation})}, Single: true})
	}
	return wire.Body{Head: r, Tail: tail}
}

type config struct {
	MaxTokens int            `json:"maxOutputTokens,omitempty"`
	Thinking  thinkingConfig `json:"thinkingConfig,omitzero"`
}

type thinkingConfig struct {
	Summaries bool       `json:"includeThoughts,omitempty"`
	Level     llm.Effort `json:"thinkingLevel,omitempty"`
	Budget    *int       `json:"thinkingBudget,omitempty"`
}

type declaration struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// The field "parameters" would refuse common keywords such as additionalProperties.
	Schema json.RawMessage `json:"parametersJsonSchema"`
}

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      *string   `json:"text,omitempty"` // an empty text can carry a signature
	Thought   bool      `json:"thought,omitempty"`
	Picture   *blob     `json:"inlineData,omitempty"`
	Call      *call     `json:"functionCall,omitempty"`
	Response  *response `json:"functionResponse,omitempty"`
	Signature string    `json:"thoughtSignature,omitempty"`
}

type blob struct {
	MediaType string `json:"mimeType"`
	Data      []byte `json:"data"`
}

type call struct {
	ID   string          `json:"id,omitempty"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type response struct {
	ID       string            `json:"id,omitempty"`
	Name     string            `json:"name"`
	Response map[string]string `json:"response"`
}

func (c *Client) encode(req llm.Request) request {
	body := request{Config: config{MaxTokens: req.MaxTokens}}
	if system := wire.Paragraphs(req.System); system != "" {
		body.System = &content{Parts: []part{{Text: &system}}}
	}
	body.tools = c.tools.Encode(req.Tools, func(spec llm.ToolSpec) any { return declaration(spec) })
	body.contents = c.history.Encode(req.Messages, c.target.Origin(), nil, c.encodeTurn)
	return body
}

func (c *Client) encodeTurn(turn []llm.Message, _ []wire.Items) wire.Items {
	var contents []content
	numbered := map[string]string{} // the ids that go back, by themselves
	// Only Gemini 3 takes a picture inside a result; all take one in a turn after it.
	for _, m := range wire.MovePicturesToUser(turn) {
		next := content{Role: "user", Parts: partsOf(m, numbered)}
		if m.Role == llm.Assistant {
			next.Role = "model"
			c.signFirstCall(next.Parts)
		}
		contents = append(contents, next)
	}
	return wire.Encode(contents)
}

func partsOf(m llm.Message, numbered map[string]string) []part {
	var parts []part
	for _, p := range m.Parts {
		came := wire.Replayed[replay](p)
		out := part{Signature: came.Signature}
		switch p.Type {
		case llm.TextPart:
			out.Text = &p.Text
		case llm.ReasoningPart:
			if came.Signature == "" {
				continue // a summary, for people only
			}
			out.Text, out.Thought = &p.Text, true
		case llm.ImagePart:
			out.Picture = &blob{MediaType: p.Image.MediaType, Data: p.Image.Data}
		case llm.CallPart:
			if came.HasID {
				numbered[p.Call.ID] = p.Call.ID
			}
			out.Call = &call{ID: numbered[p.Call.ID], Name: p.Call.Name, Args: p.Call.Args}
		case llm.ResultPart:
			out.Response = responseOf(*p.Result, numbered[p.Result.CallID])
		}
		parts = append(parts, out)
	}
	return parts
}

func responseOf(result llm.Result, id string) *response {
	field := "output"
	if result.IsError {
		field = "error"
	}
	return &response{ID: id, Name: result.Name, Response: map[string]string{field: result.Text}}
}

// signFirstCall prevents the 400 that Gemini 3 gives a step whose first call has no signature.
func (c *Client) signFirstCall(parts []part) {
	if c.target.Info.Thinking == wire.NoThinking {
		return
	}
	for i, p := range parts {
		if p.Call != nil {
			parts[i].Signature = cmp.Or(p.Signature, unsigned)
			return
		}
	}
}

// thinkingConfigs lists what to try, best first: Gemini 3 takes a level, 2.5 a
// budget, and the Pro models cannot stop thinking.
func (c *Client) thinkingConfigs(effort llm.Effort) []thinkingConfig {
	switch {
	case effort == "" || c.target.Info.Thinking == wire.NoThinking:
		return []thinkingConfig{{}}
	case effort == llm.EffortOff:
		return []thinkingConfig{{Budget: new(0)}, {Level: llm.EffortLow}, {Budget: new(128)}, {}}
	}
	budgets := map[llm.Effort]int{llm.EffortLow: 2048, llm.EffortMedium: 8192, llm.EffortHigh: 24_576}
	return []thinkingConfig{{Summaries: true, Level: effort}, {Summaries: true, Budget: new(budgets[effort])}, {}}
}
