package chat

import (
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

var errAutoCompactOff = errors.New("automatic compaction is off: use /compact or /clear")

// compaction is the job that would compact a log for a model.
func (c *Chat) compaction(log compact.Log, step agent.Step) compact.Job {
	return compact.Job{
		Log:          log,
		Limit:        compact.Threshold(c.Settings.Current().CompactAt, step.Window),
		Window:       step.Window,
		Overhead:     compact.Overhead(step.Request),
		Instructions: resources.Prompt("compact"),
		Complete: func(ctx context.Context, req llm.Request) (llm.Message, error) {
			return agent.Complete(ctx, agent.Step{Model: step.Model, Request: req}, 0, func(e agent.Event) {
				switch e := e.(type) {
				case agent.Asking:
					c.SetPhase(protocol.Compacting, "")
				case agent.Retrying:
					c.showRetry(e)
				}
			})
		},
	}
}

// compact runs a job and appends its summary. The transcript keeps every message.
func (c *Chat) compact(ctx context.Context, job compact.Job) error {
	outcome, err := job.Run(ctx)
	c.spend(outcome.Summary.Usage) // also for a summary that is not used
	if err != nil {
		return fmt.Errorf("the conversation could not be compacted, and is unchanged: %w", err)
	}
	c.record(ctx, outcome.Summary)
	if outcome.Abridged {
		c.Notify("The conversation was too long to summarise whole, so the model was shown its longest parts shortened.")
	}
	return nil
}

// compactNow compacts whatever the threshold says.
func (r *request) compactNow(ctx context.Context) error {
	_, job, err := r.step(ctx)
	if err != nil {
		return err
	}
	return r.compact(ctx, job)
}

// Compact summarises the conversation as a step of undo, and says what that gained. Its caller has the turn.
func (c *Chat) Compact(ctx context.Context) (string, error) {
	defer c.SetPhase(protocol.Idle, "")
	before, err := compact.Load(c.Log)
	if err != nil {
		return "", err
	}
	r, err := c.newRequest(ctx, Job{})
	if err != nil {
		return "", err
	}
	c.Log.Begin(workspace.Checkpoint{Label: "/compact"})
	switch err := r.compactNow(ctx); {
	case errors.Is(err, compact.ErrNoShorter):
		return "The summary came out no shorter than what it would replace, so the conversation is unchanged.", nil
	case errors.Is(err, compact.ErrNothing):
		return "There is nothing to compact yet.", nil
	case err != nil:
		return "", err
	}
	c.Measure()
	after, err := compact.Load(c.Log)
	return fmt.Sprintf("Compacted the conversation from about %d to about %d tokens. The transcript keeps all of it; /undo takes this back.",
		compact.Estimate(before.Messages...), compact.Estimate(after.Messages...)), err
}
