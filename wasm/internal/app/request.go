package app

import (
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

// request is one run of the loop, from its opening message to the last reply. It implements agent.Host.
type request struct {
	*session
	brief      brief
	unattended bool      // a card opened it, not the user
	model      *target   // the model that config.yaml names, or nil for the user's
	fallback   *target   // the model that takes over if that one fails, or nil
	standIn    llm.Model // if set, it replies in place of any model
	allowAll   bool      // the user chose ALLOW ALL
	denied     bool      // the user has chosen DENY
	sub        *subAgent // set while one works

	label string   // of its step of undo
	first int      // the length of the log before the request
	tree  vfs.Tree // the files as they were before the running call
	sent  llm.Sent // what the latest step carried besides messages
	steps int      // the replies so far
}

func (s *session) newRequest() *request { return &request{session: s, brief: s.readBrief()} }

// run carries out a request of the user's, as one step of undo, and returns the last reply.
func (s *session) run(ctx context.Context, opening llm.Message) (string, error) {
	return s.newRequest().run(ctx, opening)
}

func (r *request) run(ctx context.Context, opening llm.Message) (_ string, err error) {
	if r.model, err = r.namedModel(ctx, r.brief.agent.Model, false); err != nil {
		return "", err
	}
	r.fallback, _ = r.namedModel(ctx, r.brief.agent.Fallback, true) // a request can do without one
	_, err = r.connection(ctx)
	if err != nil && r.fallBack(ctx, err) {
		_, err = r.connection(ctx)
	}
	if err != nil {
		if !r.unattended {
			r.emit(r.app.item("user", opening.Text()))
		}
		return "", err
	}
	r.begin(ctx, opening)
	defer r.end(ctx)

	reply, err := agent.Run(ctx, r, r.maxSteps())
	if llm.FaultOf(err) != "" && r.fallBack(ctx, err) {
		reply, err = agent.Run(ctx, r, r.maxSteps()-r.steps)
	}
	return reply.Text(), r.explain(ctx, reply, err)
}

// explain says what the user should know of how a request ended.
func (r *request) explain(ctx context.Context, reply llm.Message, err error) error {
	fault := llm.FaultOf(err)
	if fault == llm.Unreachable {
		if conn, _ := r.connection(ctx); conn != nil {
			err = fmt.Errorf("%w\n\n%s", err, provider.Diagnose(ctx, conn.env, conn.endpoint))
		}
	}
	switch {
	case fault != "" && r.onScreen():
		r.app.setFailed(sentence(err))
	case reply.Stop == llm.StopLength && err == nil:
		r.notify("The reply was cut off by the output limit.", goOn())
	case reply.Stop == llm.StopRefusal:
		r.notify("The model, or its vendor's filter, declined to answer.")
	}
	return err
}

// runOn is run with a stand-in for the model, such as a flow's recorded replies. No endpoint is needed.
func (s *session) runOn(ctx context.Context, standIn llm.Model, steps int, opening llm.Message) error {
	r := s.newRequest()
	r.standIn = standIn
	r.begin(ctx, opening)
	defer r.end(ctx)
	_, err := agent.Run(ctx, r, steps)
	return err
}

func goOn() protocol.Action {
	return protocol.Action{Label: "CONTINUE", Command: "send", Args: map[string]string{"line": "Continue."}}
}

func (r *request) begin(ctx context.Context, opening llm.Message) {
	r.first, r.tree = r.ws.Len(), r.ws.Tree()
	if r.label = heartbeatLabel; !r.unattended {
		r.label = requestLabel + "“" + excerpt(opening.Text()) + "”"
		r.app.setFailed("")
		r.ws.Checkpoint(r.label)
	}
	r.setRunning(r)
	r.network.forgetDenials()
	r.setStatus(func(st *protocol.Status) { st.Step, st.Input, st.Cached, st.Output = 0, 0, 0, 0 })
	r.setPhase("waiting", "")
	r.edits.hold()
	for _, note := range r.edits.take() {
		r.record(ctx, note)
	}
	r.record(ctx, opening)
	for _, rule := range r.brief.rules {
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
	r.save(ctx)
	for _, item := range r.changeItems(r.first+1, r.ws.Len()) {
		r.emit(item.Item)
	}
	r.setRunning(nil)
	r.measure()
	r.setPhase("idle", "")
	r.app.showWorkspaces()
}

// modelNow is the model for the next step, and its window.
func (r *request) modelNow(ctx context.Context) (llm.Model, int, error) {
	if r.standIn != nil {
		return r.standIn, 0, nil
	}
	conn, err := r.connection(ctx)
	if err != nil {
		return nil, 0, err
	}
	r.mu.Lock()
	if r.namedWindow = 0; r.model != nil {
		r.namedWindow = conn.info.Window
	}
	r.mu.Unlock()
	if r.unattended {
		return metered{Model: conn.model, app: r.app}, conn.info.Window, nil
	}
	return conn.model, conn.info.Window, nil
}

// isLocal reports whether the model runs on a server of the user's, where a further step costs only time.
func (r *request) isLocal(ctx context.Context) bool {
	conn, err := r.connection(ctx)
	if err != nil {
		return false
	}
	row, _ := provider.Find(conn.endpoint.Provider)
	return row.Local
}

// step is the next step without its messages, and the job that would compact them.
func (r *request) step(ctx context.Context) (agent.Step, compact.Job, error) {
	model, window, err := r.modelNow(ctx)
	step := r.outline(window, r.brief)
	step.Model, step.HasFallback = model, r.fallback != nil
	step.Reminds = r.standIn == nil && !r.denied && !step.Tools.Strict && r.isLocal(ctx)
	return step, r.compaction(step, window), err
}

// Prepare implements agent.Host. It compacts first if the conversation has reached the threshold.
func (r *request) Prepare(ctx context.Context) (agent.Step, error) {
	step, job, err := r.step(ctx)
	if err != nil {
		return step, err
	}
	r.reportProblems(ctx)
	c, err := compact.Load(r.ws)
	if err == nil && r.standIn == nil && r.app.config.current().AutoCompact && job.Due(c) {
		if err = r.compact(ctx, job); err == nil {
			c, err = compact.Load(r.ws)
		}
	}
	step.Request.Messages, r.sent = c.Messages, step.Request.Sent()
	r.setStatus(func(st *protocol.Status) { st.Context = c.Tokens(job.Overhead) })
	return step, err
}

// Shrink implements agent.Host.
func (r *request) Shrink(ctx context.Context) error {
	if !r.app.config.current().AutoCompact {
		return errors.New("automatic compaction is off: use /compact or /clear")
	}
	err := r.compactNow(ctx)
	if errors.Is(err, compact.ErrNothing) {
		return errors.New("the request alone does not fit: shorten it or the rules files, or raise the window")
	}
	return err
}

// Record implements agent.Host.
func (r *request) Record(ctx context.Context, m llm.Message) {
	if m.Role == llm.Assistant {
		m.Sent, r.steps = r.sent, r.steps+1
	}
	if m.Role == llm.Tool {
		m.Files.Read = r.edits.takeSeen()
		for _, d := range difference(r.tree, r.ws.Tree()) {
			m.Files.Changed = append(m.Files.Changed, d.Path)
		}
		r.armWritten(ctx, r.tree)
	}
	r.record(ctx, m)
	r.betweenCalls(ctx, m)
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
	choice, err := r.ask(ctx, protocol.Question{
		Title: name + " " + what.Title, Detail: what.Summary, Diff: what.Diff, Code: what.Code,
		Choices: []string{"ALLOW", "ALLOW ALL", "DENY"},
	})
	if choice == "DENY" {
		r.denied = true
		return errors.New("the user denied this call, and nothing was done; do not try it another way, but ask what they want")
	}
	r.allowAll = choice == "ALLOW ALL"
	return err
}

// Steering implements agent.Host.
func (r *request) Steering() []llm.Message {
	if r.unattended {
		return r.edits.take()
	}
	return append(r.edits.take(), r.app.takeSteering(r.session)...)
}

// Observe implements agent.Host.
func (r *request) Observe(e agent.Event) { r.observe(e) }
