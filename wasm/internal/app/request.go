package app

import (
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/compact"
	"buttercup/wasm/internal/event"
	"buttercup/wasm/internal/llm"
	"buttercup/wasm/internal/profile"
	"buttercup/wasm/internal/prompt"
	"buttercup/wasm/internal/provider"
	"buttercup/wasm/internal/tool"
	"buttercup/wasm/internal/vfs"
)

// request is one run of the loop, from the user's line to the last reply. It implements agent.Host.
type request struct {
	*session
	rules    []prompt.Rule // read once, so that the prompt holds still while the model works
	allowAll bool          // the user chose ALLOW ALL
	first    int           // the length of the log before the request
	tree     vfs.Tree      // the files as they were before the running call
	sent     llm.Sent      // what the latest step carried besides messages
	standIn  llm.Model     // if set, it replies in place of the chosen model
}

// run carries out one request, as one step of undo, and returns the last reply.
func (s *session) run(ctx context.Context, opening llm.Message) (string, error) {
	conn, err := s.app.connection(ctx)
	if err != nil {
		s.emit(s.app.item("user", opening.Text()))
		return "", err
	}
	r := &request{session: s, rules: prompt.Rules(s.ws), first: s.ws.Len(), tree: s.ws.Tree()}
	r.begin(ctx, opening)
	defer r.end(ctx)

	reply, err := agent.Run(ctx, r, s.app.config.current().MaxSteps)
	switch fault := llm.FaultOf(err); {
	case fault == llm.Unreachable:
		err = fmt.Errorf("%w\n\n%s", err, provider.Diagnose(ctx, conn.env, conn.endpoint))
		fallthrough
	case fault != "":
		s.app.setFailed(sentence(err))
	case reply.Stop == llm.StopLength && err == nil:
		s.notify("The reply was cut off by the output limit.", goOn())
	case reply.Stop == llm.StopRefusal:
		s.notify("The model, or its vendor's filter, declined to answer.")
	}
	return reply.Text(), err
}

// runOn is run with a stand-in for the model, such as a flow's recorded replies. No endpoint is needed.
func (s *session) runOn(ctx context.Context, standIn llm.Model, steps int, opening llm.Message) error {
	r := &request{session: s, rules: prompt.Rules(s.ws), first: s.ws.Len(), tree: s.ws.Tree(), standIn: standIn}
	r.begin(ctx, opening)
	defer r.end(ctx)
	_, err := agent.Run(ctx, r, steps)
	return err
}

func goOn() event.Action {
	return event.Action{Label: "CONTINUE", Command: "send", Args: map[string]string{"line": "Continue."}}
}

func (r *request) begin(ctx context.Context, opening llm.Message) {
	r.app.setFailed("")
	r.network.forgetDenials()
	r.setStatus(func(st *event.Status) { st.Step, st.Input, st.Cached, st.Output = 0, 0, 0, 0 })
	r.setPhase("waiting", "")
	r.ws.Checkpoint(requestLabel + "“" + excerpt(opening.Text()) + "”")
	r.edits.hold()
	for _, note := range r.edits.take() {
		r.record(ctx, note)
	}
	r.record(ctx, opening)
	for _, rule := range r.rules {
		if rule.Problem != "" {
			r.notify(rule.Path + " is " + rule.Problem)
		}
	}
}

func (r *request) end(ctx context.Context) {
	r.live.End()
	for _, note := range r.edits.release() {
		r.record(ctx, note)
	}
	for _, item := range r.changeItems(r.first+1, r.ws.Len()) {
		r.emit(item.Item)
	}
	r.measure()
	r.setPhase("idle", "")
	r.app.showWorkspaces()
}

// outline is a step without its model and messages: what every request carries.
func (s *session) outline(window int, rules []prompt.Rule) agent.Step {
	settings, lean := s.app.config.current(), prompt.Lean(window)
	tools := tool.Set{Tools: s.enabledTools(), Lean: lean, Strict: !settings.Recoveries}
	return agent.Step{
		Tools: tools,
		Limit: tool.LimitFor(window),
		Request: llm.Request{
			System:   prompt.Build(settings.Mode, lean, profile.Load(s.ws), rules).Blocks(),
			Tools:    tools.Specs(),
			Effort:   settings.Effort,
			CacheKey: s.ws.ID(),
		},
	}
}

// Prepare implements agent.Host. It compacts first if the conversation has reached the threshold.
func (r *request) Prepare(ctx context.Context) (agent.Step, error) {
	if r.standIn != nil {
		step := r.outline(0, r.rules)
		step.Model, r.sent = r.standIn, step.Request.Sent()
		return step, nil
	}
	conn, err := r.app.connection(ctx)
	if err != nil {
		return agent.Step{}, err
	}
	step := r.outline(conn.info.Window, r.rules)
	job := r.compaction(conn, step)
	c, err := compact.Load(r.ws)
	if err == nil && r.app.config.current().AutoCompact && job.Due(c) {
		if err = r.compact(ctx, job); err == nil {
			c, err = compact.Load(r.ws)
		}
	}
	step.Model, step.Request.Messages, r.sent = conn.model, c.Messages, step.Request.Sent()
	r.setStatus(func(st *event.Status) { st.Context = c.Tokens(job.Overhead) })
	return step, err
}

// Shrink implements agent.Host.
func (r *request) Shrink(ctx context.Context) error {
	if !r.app.config.current().AutoCompact {
		return errors.New("automatic compaction is off: use /compact or /clear")
	}
	err := r.compactNow(ctx, r.rules)
	if errors.Is(err, compact.ErrNothing) {
		return errors.New("the request alone does not fit: shorten it or the rules files, or raise the window")
	}
	return err
}

// Record implements agent.Host.
func (r *request) Record(ctx context.Context, m llm.Message) {
	if m.Role == llm.Assistant {
		m.Sent = r.sent
	}
	if m.Role == llm.Tool {
		m.Files.Read = r.edits.takeSeen()
		for _, d := range difference(r.tree, r.ws.Tree()) {
			m.Files.Changed = append(m.Files.Changed, d.Path)
		}
	}
	r.record(ctx, m)
	r.tree = r.ws.Tree()
	if m.Role == llm.Assistant {
		r.spend(m.Usage)
	}
}

// Approve implements agent.Host.
func (r *request) Approve(ctx context.Context, name string, what llm.Display) error {
	if r.allowAll || r.app.config.current().AutoApprove {
		return nil
	}
	r.setPhase("tool", "waiting for you")
	choice, err := r.ask(ctx, event.Question{
		Title: name + " " + what.Title, Detail: what.Summary, Diff: what.Diff, Code: what.Code,
		Choices: []string{"ALLOW", "ALLOW ALL", "DENY"},
	})
	if choice == "DENY" {
		return errors.New("the user denied this call, and nothing was done; do not try it another way, but ask what they want")
	}
	r.allowAll = choice == "ALLOW ALL"
	return err
}

// Steering implements agent.Host.
func (r *request) Steering() []llm.Message {
	return append(r.edits.take(), r.app.takeSteering(r.session)...)
}

// Observe implements agent.Host.
func (r *request) Observe(e agent.Event) { r.observe(e) }
