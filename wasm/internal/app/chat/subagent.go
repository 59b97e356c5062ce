package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/tools/tool"
)

// subAgent runs the same loop over a conversation of its own. It implements agent.Host,
// and takes Approve from the request that started it, with that request's model and STOP.
type subAgent struct {
	*request
	readOnly bool
	log      scratchLog
}

// scratchLog is a conversation that is never saved by itself. It implements compact.Log.
type scratchLog []llm.Message

func (l *scratchLog) Len() int { return len(*l) }

func (l *scratchLog) Messages(from, to int) ([]llm.Message, error) {
	return slices.Clone((*l)[from:to]), nil
}

// delegate implements toolbox.Delegate.
func (c *Chat) delegate(ctx context.Context, task string, readOnly bool) ([]llm.Message, error) {
	r := c.running()
	if r == nil || r.StandIn != nil {
		return nil, errors.New("a sub-agent needs a model, and a replay has none")
	}
	parent := r.reader
	r.reader = newReader() // what one has read, the other has not
	defer func() { r.reader = parent }()
	sub := &subAgent{request: r, readOnly: readOnly, log: scratchLog{llm.Say(llm.User, task)}}
	_, err := agent.Run(ctx, sub, c.MaxSteps())
	if err != nil {
		err = fmt.Errorf("the sub-agent did not finish: %w", err)
	}
	return withoutPictures(sub.log), err
}

// withoutPictures keeps the steps small: they are stored inside one result.
func withoutPictures(steps []llm.Message) []llm.Message {
	for _, m := range steps {
		for i, p := range m.Parts {
			if p.Result != nil {
				result := *p.Result // the model's client remembers it as it was sent
				result.Images, m.Parts[i].Result = nil, &result
			}
		}
	}
	return steps
}

func (a *subAgent) step(ctx context.Context) (agent.Step, compact.Job, error) {
	model, window, _, err := a.model(ctx)
	if err != nil {
		return agent.Step{}, compact.Job{}, err
	}
	tools := a.toolSet(window)
	tools.Tools = slices.DeleteFunc(tools.Tools, func(t tool.Tool) bool { return !t.ForSubAgent(a.readOnly) })
	in := a.instructions
	in.date = today()
	step := a.outline(tools, window, in)
	step.Model, step.Request.System = model, append(step.Request.System, resources.Prompt("subagent"))
	return step, a.compaction(&a.log, step), nil
}

// Prepare implements agent.Host.
func (a *subAgent) Prepare(ctx context.Context) (agent.Step, error) {
	step, job, err := a.step(ctx)
	if err != nil {
		return step, err
	}
	c, _ := compact.Load(&a.log) // it is in memory
	if a.Settings.Current().AutoCompact && job.Due(c) {
		if err = a.Shrink(ctx); err == nil || errors.Is(err, compact.ErrNothing) { // it may fit as it is
			c, err = compact.Load(&a.log)
		}
	}
	step.Request.Messages = c.Messages
	return step, err
}

// Shrink implements agent.Host.
func (a *subAgent) Shrink(ctx context.Context) error {
	if !a.Settings.Current().AutoCompact {
		return errAutoCompactOff
	}
	_, job, err := a.step(ctx)
	if err != nil {
		return err
	}
	outcome, err := job.Run(ctx)
	if err != nil {
		a.spend(outcome.Summary.Usage)
		return err
	}
	a.Record(ctx, outcome.Summary)
	return nil
}

// Record implements agent.Host.
func (a *subAgent) Record(ctx context.Context, m llm.Message) {
	a.log = append(a.log, m)
	a.spend(m.Usage)
	a.betweenCalls(ctx, m)
}

// Steering implements agent.Host. The user's lines wait for the parent's next step.
func (a *subAgent) Steering() []llm.Message { return nil }

// Observe implements agent.Host.
func (a *subAgent) Observe(e agent.Event) {
	switch e := e.(type) {
	case agent.Asking:
		a.SetPhase(protocol.RunningTool, fmt.Sprintf("sub-agent, step %d", e.Step))
	case agent.Retrying:
		a.showRetry(e)
	}
}
