package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/platform/bridge"
)

// promptPart is one part of what precedes the conversation, with its cost.
type promptPart struct {
	Name   string `json:"name"`
	Text   string `json:"text"`
	Bytes  int    `json:"bytes"`
	Tokens int    `json:"tokens"`
}

// promptView is the PROMPT panel.
type promptView struct {
	Parts  []promptPart `json:"parts"`
	Bytes  int          `json:"bytes"`
	Tokens int          `json:"tokens"`
	Lean   bool         `json:"lean"`
}

func (a *App) promptRoutes() bridge.Routes {
	return bridge.Routes{"prompt.show": bridge.Query(func(context.Context, none) (promptView, error) { return a.active().promptView(), nil })}
}

func (s *session) promptView() promptView {
	tools := s.toolSet(s.window())
	p := s.systemPrompt(s.readBrief(), tools)
	var definitions []string
	for _, spec := range tools.Specs() {
		definitions = append(definitions, fmt.Sprintf("%s: %s\n%s", spec.Name, spec.Description, spec.Schema))
	}
	view := promptView{Lean: tools.Lean}
	for _, section := range slices.Concat(p.Base, p.Rest, []prompt.Section{{Name: count(len(definitions), "tool"), Text: strings.Join(definitions, "\n\n")}}) {
		part := promptPart{Name: section.Name, Text: section.Text, Bytes: len(section.Text), Tokens: compact.TextTokens(section.Text)}
		view.Parts, view.Bytes, view.Tokens = append(view.Parts, part), view.Bytes+part.Bytes, view.Tokens+part.Tokens
	}
	return view
}
