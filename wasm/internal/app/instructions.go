package app

import (
	"context"
	"fmt"
	"strings"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
)

// mode answers /mode.
func (s *session) mode(ctx context.Context, name string) (string, error) {
	if name == "" {
		return fmt.Sprintf("The mode is %s. The modes are %s.", s.app.config.current().Mode, strings.Join(resources.Modes(), ", ")), nil
	}
	name = strings.ToLower(name)
	return "The mode is now " + name + ".", s.setMode(ctx, name)
}

func (s *session) setMode(ctx context.Context, name string) error {
	if r := s.running(); r != nil && (r.unattended || !s.onScreen()) { // a card or a flow leaves the user's mode alone
		r.brief.mode = name // set_mode takes only the names of modes
		return nil
	}
	return s.app.Set(ctx, Patch{"mode": name})
}

// init answers /init.
func (s *session) init(ctx context.Context, _ string) (string, error) {
	return s.run(ctx, llm.Say(llm.User, strings.TrimSpace(resources.Prompt("init"))))
}

// rules answers /rules.
func (s *session) rules(context.Context, string) (string, error) {
	var rows []string
	for _, rule := range prompt.Rules(s.ws) {
		row := fmt.Sprintf("%s: %s, about %d tokens", rule.Path, count(rule.Characters, "character"), compact.TextTokens(rule.Text))
		if rule.Problem != "" {
			row += " (" + rule.Problem + ")"
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return "No rules are loaded. They are read from " + strings.Join(prompt.RuleFiles(), ", ") + "; /init writes a first AGENTS.md.", nil
	}
	return "Read afresh for every request:\n" + lines(rows), nil
}
