package app

import (
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
)

// compaction is the job that would compact this session for a model.
func (s *session) compaction(step agent.Step, window int) compact.Job {
	return compact.Job{
		Log:          s.ws,
		Limit:        compact.Threshold(s.app.config.current().CompactAt, window),
		Window:       window,
		Overhead:     compact.Overhead(step.Request),
		Instructions: resources.Prompt("compact"),
		Complete: func(ctx context.Context, req llm.Request) (llm.Message, error) {
			return agent.Complete(ctx, agent.Step{Model: step.Model, Request: req}, 0, func(e agent.Event) {
				switch e := e.(type) {
				case agent.Asking:
					s.setPhase("compacting", "")
				case agent.Retrying:
					s.showRetry(e)
				}
			})
		},
	}
}

// compact runs a job and appends its summary. The transcript keeps every message.
func (s *session) compact(ctx context.Context, job compact.Job) error {
	outcome, err := job.Run(ctx)
	if err != nil {
		return fmt.Errorf("the conversation could not be compacted, and is unchanged: %w", err)
	}
	s.record(ctx, outcome.Summary)
	s.spend(outcome.Summary.Usage)
	if outcome.Abridged {
		s.notify("The conversation was too long to summarise whole, so the model was shown its longest parts shortened.")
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

// compactCommand answers /compact.
func (s *session) compactCommand(ctx context.Context, _ string) (string, error) {
	defer s.setPhase("idle", "")
	before, err := compact.Load(s.ws)
	if err != nil {
		return "", err
	}
	r := s.newRequest()
	if r.model, err = r.namedModel(ctx, r.brief.agent.Model, false); err != nil {
		return "", err
	}
	s.ws.Checkpoint("/compact")
	if err := r.compactNow(ctx); errors.Is(err, compact.ErrNothing) {
		return "There is nothing to compact yet.", nil
	} else if err != nil {
		return "", err
	}
	s.measure()
	after, err := compact.Load(s.ws)
	return fmt.Sprintf("Compacted the conversation from about %d to about %d tokens. The transcript keeps all of it; /undo takes this back.",
		compact.Estimate(before.Messages...), compact.Estimate(after.Messages...)), err
}
