package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/model/wire/anthropic"
)

// listing is one model of a server's list.
type listing struct {
	name   string
	info   llm.Info
	noChat bool // it only embeds, draws or speaks
	hidden bool // it can be named, but is not to be offered
	remote bool // a local server would pass the conversation on to a vendor
	// inUse is set when a request for a reply is about to follow, so that a question may load the model.
	inUse bool
	// warning names a fault in the model's set-up that the server will not report.
	warning string
}

// page is one page of a model list, in the shapes of all vendors at once.
type page struct {
	Data          []entry `json:"data"`
	Models        []entry `json:"models"` // Gemini, Ollama
	HasMore       bool    `json:"has_more"`
	LastID        string  `json:"last_id"`
	NextPageToken string  `json:"nextPageToken"`
}

// UnmarshalJSON also takes a bare list, which Together sends.
func (p *page) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &p.Data)
	}
	type fields page
	return json.Unmarshal(data, (*fields)(p))
}

type entry struct {
	ID   string `json:"id"`
	Name string `json:"name"`

	// Anthropic
	MaxInputTokens int `json:"max_input_tokens"`
	MaxTokens      int `json:"max_tokens"`
	Capabilities   struct {
		ImageInput *support `json:"image_input"`
		Thinking   *struct {
			Types struct {
				Adaptive, Enabled, Disabled support
				BetweenTools                support `json:"between_tools"`
			}
		}
	} `json:"capabilities"`

	// Gemini
	InputTokenLimit  int      `json:"inputTokenLimit"`
	OutputTokenLimit int      `json:"outputTokenLimit"`
	Methods          []string `json:"supportedGenerationMethods"`

	// OpenRouter; Moonshot has the first and the last
	ContextLength int      `json:"context_length"`
	Parameters    []string `json:"supported_parameters"`
	Architecture  struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
	TopProvider struct {
		MaxOutput int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	ImageIn *bool `json:"supports_image_in"`
	Pricing any   `json:"pricing"` // Vercel too

	// Codex
	Slug       string   `json:"slug"`
	Visibility string   `json:"visibility"`
	Inputs     []string `json:"input_modalities"`

	ContextWindow    int    `json:"context_window"`     // Vercel, Groq, Codex
	Type             string `json:"type"`               // Vercel
	MaxModelLen      int    `json:"max_model_len"`      // vLLM
	MaxContextLength int    `json:"max_context_length"` // Mistral
	RemoteHost       string `json:"remote_host"`        // Ollama
	Meta             struct {
		Window     int   `json:"n_ctx"` // llama.cpp; n_ctx_train beside it is not what the server runs with
		Parameters int64 `json:"n_params"`
	} `json:"meta"`
	Status struct { // llama.cpp's router
		Value string
		Args  []string // the command that it runs the model with
	} `json:"status"`
}

// plannedWindow is the window that llama.cpp's router will load a model with, or 0 if it names none.
func (e entry) plannedWindow() (window int) {
	args := e.Status.Args
	if i := slices.IndexFunc(args, func(arg string) bool { return arg == "--ctx-size" || arg == "-c" }); i >= 0 && i+1 < len(args) {
		window, _ = strconv.Atoi(args[i+1])
	}
	return window
}

type support struct{ Supported bool }

// list fetches every page of the server's models.
func (s resolved) list(ctx context.Context) ([]listing, error) {
	const mostPages = 20
	var models []listing
	listed := map[string]bool{"": true}
	path := s.row.format.listPath
	for range mostPages {
		var p page
		if err := s.server.JSON(ctx, path, nil, &p); err != nil {
			return nil, err
		}
		if p.Data == nil && p.Models == nil {
			return nil, llm.Refuse("%s answered, but not with a list of models. Check the base URL and the provider.", s.server.BaseURL)
		}
		if p.Data == nil { // llama.cpp sends both
			p.Data = p.Models
		}
		for _, e := range p.Data {
			if m := e.listing(); !listed[m.name] {
				models, listed[m.name] = append(models, m), true
			}
		}
		next := p.next(s.row.format.listPath)
		if next == "" || next == path {
			break
		}
		path = next
	}
	return models, nil
}

func (p page) next(first string) string {
	joint := "?"
	if strings.Contains(first, "?") {
		joint = "&"
	}
	switch {
	case p.NextPageToken != "":
		return first + joint + "pageToken=" + url.QueryEscape(p.NextPageToken)
	case p.HasMore && p.LastID != "":
		return first + joint + "after_id=" + url.QueryEscape(p.LastID)
	}
	return ""
}

func (e entry) listing() listing {
	name := cmp.Or(e.ID, e.Slug, strings.TrimPrefix(e.Name, "models/"))
	picture := e.Capabilities.ImageInput
	m := listing{
		name:   name,
		hidden: e.Visibility == "hide",
		remote: e.RemoteHost != "",
		noChat: lacks(e.Methods, "generateContent") || slices.Contains([]string{"embedding", "image", "video"}, e.Type),
		info: llm.Info{
			Window:     max(0, cmp.Or(e.MaxInputTokens, e.InputTokenLimit, e.MaxModelLen, e.Meta.Window, e.ContextLength, e.ContextWindow, e.MaxContextLength)),
			MaxOutput:  max(0, cmp.Or(e.MaxTokens, e.OutputTokenLimit, e.TopProvider.MaxOutput)),
			NoTools:    lacks(e.Parameters, "tools"),
			NoVision:   lacks(slices.Concat(e.Architecture.Inputs, e.Inputs), "image") || picture != nil && !picture.Supported || e.ImageIn != nil && !*e.ImageIn,
			Thinking:   e.thinking(),
			Price:      listedPrice(e.Pricing),
			Parameters: e.Meta.Parameters,
			Unloaded:   e.Status.Value == "unloaded" || e.Status.Value == "loading",
		},
	}
	if m.info.Unloaded {
		m.info.Window = cmp.Or(m.info.Window, max(0, e.plannedWindow()))
	}
	return m
}

func (e entry) thinking() string {
	switch told := e.Capabilities.Thinking; {
	case told != nil && told.Types.Adaptive.Supported && told.Types.BetweenTools.Supported && !told.Types.Disabled.Supported:
		return anthropic.BetweenTools
	case told != nil && told.Types.Adaptive.Supported:
		return anthropic.Adaptive
	case told != nil && told.Types.Enabled.Supported:
		return anthropic.Budget
	case lacks(e.Parameters, "reasoning"):
		return wire.NoThinking
	}
	return ""
}

// lacks reports whether a server listed a model's features and left this one out. Silence denies nothing.
func lacks(features []string, feature string) bool {
	return len(features) > 0 && !slices.Contains(features, feature)
}
