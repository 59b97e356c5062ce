package provider

import (
	"cmp"
	"context"
	"net/url"
	"slices"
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
	remote bool // a local server would pass the conversation on to a vendor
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

type entry struct {
	ID   string `json:"id"`
	Name string `json:"name"`

	// Anthropic
	MaxInputTokens int `json:"max_input_tokens"`
	MaxTokens      int `json:"max_tokens"`
	Capabilities   struct {
		ImageInput *support `json:"image_input"`
		Thinking   *struct {
			Types struct{ Adaptive, Enabled support }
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

	ContextWindow int    `json:"context_window"` // Vercel, Groq
	Type          string `json:"type"`           // Vercel
	MaxModelLen   int    `json:"max_model_len"`  // vLLM
	RemoteHost    string `json:"remote_host"`    // Ollama
	Meta          struct {
		Window int `json:"n_ctx"` // llama.cpp; n_ctx_train beside it is not what the server runs with
	} `json:"meta"`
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
			return nil, refuse("%s answered, but not with a list of models. Check the base URL and the provider.", s.server.BaseURL)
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
	name := cmp.Or(e.ID, strings.TrimPrefix(e.Name, "models/"))
	picture := e.Capabilities.ImageInput
	return listing{
		name:   name,
		remote: e.RemoteHost != "",
		noChat: lacks(e.Methods, "generateContent") || slices.Contains([]string{"embedding", "image", "video"}, e.Type),
		info: llm.Info{
			Window:    max(0, cmp.Or(e.MaxInputTokens, e.InputTokenLimit, e.MaxModelLen, e.Meta.Window, e.ContextLength, e.ContextWindow)),
			MaxOutput: max(0, cmp.Or(e.MaxTokens, e.OutputTokenLimit, e.TopProvider.MaxOutput)),
			NoTools:   lacks(e.Parameters, "tools"),
			NoVision:  lacks(e.Architecture.Inputs, "image") || picture != nil && !picture.Supported || e.ImageIn != nil && !*e.ImageIn,
			Thinking:  e.thinking(),
		},
	}
}

func (e entry) thinking() string {
	switch told := e.Capabilities.Thinking; {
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
