package chat

import (
	"context"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/guidance"
	"buttercup/wasm/internal/app/connection"
	"buttercup/wasm/internal/storage/vfs"
)

const takesOverNotice = "The model has failed to use its tools, so guidance now leads it step by step. The setting guidance turns that off."

// isGuided reports whether a model's requests get guidance.
func (c *Chat) isGuided(conn *connection.Connection) bool {
	switch setting := c.Settings.Current().Guidance; {
	case setting != "auto" || conn == nil:
		return setting == "on"
	default:
		return guidance.IsSmall(conn.Info) || conn.FailedTools.Load()
	}
}

// expectsGuidance reports whether the request's next step will have a guide.
func (r *request) expectsGuidance() bool {
	return r.mayBeGuided() && r.isGuided(r.shared.Model.Ready())
}

// mayBeGuided leaves a card's work alone, as it needs the tools for tasks and memory, and also a request for an MCP server's tools.
func (r *request) mayBeGuided() bool {
	return r.StandIn == nil && !r.Unattended && (r.planning || !r.wantsServers) && (r.guide == nil || !r.guide.HandedOver())
}

// withGuidance gives a step its guide, or the means to call for one.
func (r *request) withGuidance(step agent.Step) agent.Step {
	if !r.mayBeGuided() {
		return step
	}
	conn := r.shared.Model.Ready()
	if !r.isGuided(conn) {
		r.closeGuide()
		if conn != nil && conn.IsLocal() && r.Settings.Current().Guidance == "auto" {
			step.FailedTools = func() {
				conn.FailedTools.Store(true)
				r.Notify(takesOverNotice)
			}
		}
		return step
	}
	if r.guide == nil {
		r.guide = guidance.New(r.guidanceEnv())
	}
	step.Guide, step.Reminds, step.Request.Tools = r.guide, false, nil
	step.Request.System = r.guidedPrompt(r.instructions).Blocks()
	return step
}

func (r *request) closeGuide() {
	if r.guide != nil {
		r.guide.Close()
		r.guide = nil
	}
}

func (r *request) guidanceEnv() guidance.Env {
	env := guidance.Env{Files: r.Workspace.Tree, Denial: r.calls.TakeDenial, Yield: func() {}}
	env.Planning = func() bool { return r.planning }
	env.Plain = func(text string) string {
		if request, ok := PlanRequest(text); ok {
			text = request
		}
		return r.withPlainPaths(text)
	}
	if r.Host.Yield != nil {
		env.Yield = r.Host.Yield
	}
	for name := range strings.FieldsSeq(r.Settings.Current().GuidanceWithout) {
		env.Without = append(env.Without, guidance.Technique(name))
	}
	env.Check = func(ctx context.Context, tree vfs.Tree, paths ...string) (problems []guidance.Problem, err error) {
		findings, err := r.Toolchain().Check(ctx, tree, paths...)
		for _, f := range findings {
			problems = append(problems, guidance.Problem{Path: f.Path, Line: f.Line, Text: f.Text})
		}
		return problems, err
	}
	env.Undeclared = func(ctx context.Context, name, text string) ([]string, error) {
		return r.Toolchain().Undeclared(ctx, name, text)
	}
	return env
}
