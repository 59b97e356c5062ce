package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

// brief is what the agent's files tell it. A request reads it once, so that the
// prompt holds still, and the server's cache with it, while the model works.
type brief struct {
	agent profile.Profile
	rules []prompt.Rule
	// mode is set_mode's choice in unattended work, which leaves the user's setting alone.
	mode string
}

func (s *session) readBrief() brief {
	return brief{agent: s.kit().agent, rules: prompt.Rules(s.ws)}
}

// systemPrompt is the prompt for a model that is offered these tools.
func (s *session) systemPrompt(b brief, tools tool.Set) prompt.Prompt {
	if !slices.ContainsFunc(tools.Tools, func(t tool.Tool) bool { return t.Has(tool.LoadsSkills) }) {
		b.agent = b.agent.WithoutCatalogue()
	}
	mode := cmp.Or(b.mode, s.app.config.current().Mode)
	if !slices.ContainsFunc(tools.Tools, tool.Tool.Acts) {
		mode = "" // every mode is a way of building
	}
	return prompt.Build(mode, tools.Lean, b.agent, b.rules)
}

func (s *session) toolSet(window int) tool.Set {
	return tool.Set{Tools: s.enabledTools(), Lean: prompt.Lean(window), Strict: !s.app.config.current().Recoveries}
}

// outline is a step without its model and messages: what every request carries.
func (s *session) outline(window int, b brief) agent.Step {
	return s.outlineWith(s.toolSet(window), window, b)
}

func (s *session) outlineWith(tools tool.Set, window int, b brief) agent.Step {
	effort := cmp.Or(b.agent.Effort, s.app.config.current().Effort)
	return agent.Step{
		Tools:   tools,
		Limit:   tool.LimitFor(window),
		Request: llm.Request{System: s.systemPrompt(b, tools).Blocks(), Tools: tools.Specs(), Effort: effort, CacheKey: s.ws.ID()},
	}
}

// maxSteps is the user's limit, which a file can lower and never raise.
func (s *session) maxSteps() int {
	limit := s.app.config.current().MaxSteps
	if own := s.kit().agent.MaxIterations; own > 0 {
		return min(own, limit)
	}
	return limit
}

// reportProblems tells the model and the user of each broken file that the conversation does not yet name.
func (s *session) reportProblems(ctx context.Context) {
	problems := s.kit().problems
	if len(problems) == 0 {
		return
	}
	c, _ := compact.Load(s.ws) // the step that follows reports a log that cannot be read
	problems = slices.DeleteFunc(slices.Clone(problems), func(problem error) bool {
		return slices.ContainsFunc(c.Messages, func(m llm.Message) bool {
			return m.Kind == llm.Note && strings.Contains(m.Text(), problem.Error())
		})
	})
	if len(problems) > 0 {
		text := "Something is wrong in the agent's own files. The rest goes on working.\n" + errors.Join(problems...).Error()
		s.record(ctx, llm.Remark(text))
		s.notify(text)
	}
}
