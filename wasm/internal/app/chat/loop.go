package chat

import (
	"context"
	"errors"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

// model is the model for the next step, its window, and whether it is the user's own server, where a further step costs only time.
func (r *request) model(ctx context.Context) (_ llm.Model, window int, local bool, err error) {
	if r.StandIn != nil {
		return r.StandIn, 0, false, nil
	}
	model, conn, err := r.Model(ctx, r.shared)
	if err != nil {
		return nil, 0, false, err
	}
	return model, conn.Info.Window, conn.IsLocal(), nil
}

// step is the next step without its messages, and the job that would compact them.
func (r *request) step(ctx context.Context) (agent.Step, compact.Job, error) {
	model, window, local, err := r.model(ctx)
	tools := r.toolSet(window)
	if r.planning {
		tools = tools.ForPlanning()
	}
	step := r.outline(tools, window, r.instructions)
	step.Model, step.HasFallback = model, r.StandIn == nil && r.shared.Model.HasFallback()
	step.Reminds = local && !r.calls.Denied() && !step.Tools.Strict && !r.planning
	return step, r.compaction(r.Log, step), err
}

// Prepare implements agent.Host. It compacts first if the conversation has reached the threshold.
func (r *request) Prepare(ctx context.Context) (agent.Step, error) {
	step, job, err := r.step(ctx)
	if err != nil {
		return step, err
	}
	r.reportFaults(ctx)
	step = r.withGuidance(step) // which keeps to the window by itself
	c, err := compact.Load(r.Log)
	if err == nil && r.StandIn == nil && step.Guide == nil && r.Settings.Current().AutoCompact && job.Due(c) {
		if err = r.compact(ctx, job); err == nil || errors.Is(err, compact.ErrNothing) { // it may fit as it is
			c, err = compact.Load(r.Log)
		}
	}
	if day := firstDay(c.Messages); day != r.instructions.date {
		r.instructions.date = day
		step.Request.System = r.systemPrompt(r.instructions, step.Tools).Blocks()
		step = r.withGuidance(step)
	}
	step.Request.Messages, r.sent = withDates(c.Messages), step.Request.Sent()
	r.setStatus(func(st *protocol.Status) { st.Context = c.Tokens(job.Overhead) })
	return step, err
}

// Shrink implements agent.Host.
func (r *request) Shrink(ctx context.Context) error {
	if !r.Settings.Current().AutoCompact {
		return errAutoCompactOff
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
		m.Files.Read = r.reader.takeRecent()
		for _, d := range vfs.Changed(r.tree, r.Workspace.Tree()) {
			m.Files.Changed = append(m.Files.Changed, d.Path)
		}
		r.check(r.Ledger.ArmWritten(ctx, r.tree))
	}
	r.record(ctx, m)
	if m.Kind == llm.Steer {
		r.tellMentions(ctx, m.Text())
	}
	r.betweenCalls(ctx, m)
	r.tree = r.Workspace.Tree()
	if m.Role == llm.Assistant {
		r.spend(m.Usage)
	}
}

// Approve implements agent.Host.
func (r *request) Approve(ctx context.Context, name string, plan tool.Plan) error {
	return r.calls.Approve(ctx, name, plan)
}

// Steering implements agent.Host. It first tells the model what the user has changed during the step.
func (r *request) Steering() []llm.Message {
	r.tellNews(context.Background(), r.usersNews(true))
	if r.Unattended {
		return nil
	}
	return r.takeSteering()
}

// reportFaults tells the model and the user of each broken file that the conversation does not yet name.
// Its own earlier notes are the record, so a fault is told again once undo or a summary has taken its note away.
func (r *request) reportFaults(ctx context.Context) {
	const heading = "Something is wrong in the agent's own files. The rest goes on working.\n"
	faults := r.Agent().Faults
	if len(faults) == 0 {
		return
	}
	c, _ := compact.Load(r.Log) // the step that follows reports a log that cannot be read
	faults = slices.DeleteFunc(slices.Clone(faults), func(fault error) bool {
		return slices.ContainsFunc(c.Messages, func(m llm.Message) bool {
			return m.Kind == llm.Note && strings.HasPrefix(m.Text(), heading) && strings.Contains(m.Text()+"\n", "\n"+fault.Error()+"\n")
		})
	})
	if len(faults) > 0 {
		text := heading + errors.Join(faults...).Error()
		r.record(ctx, llm.NewNote(text))
		r.Notify(text)
	}
}

// check shows an error that need not end the work.
func (c *Chat) check(err error) {
	if err != nil {
		c.Fail(err)
	}
}
