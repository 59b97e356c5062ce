package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// readingPace is the wait between the words of a replay that somebody watches.
const readingPace = 35 * time.Millisecond

// FlowRun is what a flow's run left to be graded.
type FlowRun struct {
	// Log is the trace.
	Log   []byte
	Files fs.FS
	// Fault says why the run ended early, if it did.
	Fault string
}

// RunFlow runs a flow off screen, in a scratch workspace, under the user's settings for approval and the network.
func (a *App) RunFlow(ctx context.Context, plan toolchain.FlowPlan) (FlowRun, error) {
	if plan.Mode == toolchain.FlowLive {
		if _, err := a.connection(ctx); err != nil {
			return FlowRun{}, err
		}
	}
	ws, err := workspace.Scratch(ctx, "the flow "+excerpt(plan.Name), startingFiles(plan))
	if err != nil {
		return FlowRun{}, fmt.Errorf("the flow's files cannot be made: %w", err)
	}
	s := a.session(ws)
	defer func() {
		s.preview().Close(errors.New("the flow has ended"))
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.sessions, ws.ID())
	}()
	return s.play(ctx, plan, 0)
}

func startingFiles(plan toolchain.FlowPlan) (files []vfs.Change) {
	for name, text := range plan.Files {
		files = append(files, vfs.Change{Path: name, Data: []byte(text)})
	}
	return files
}

// play runs a flow in this session. Only STOP is an error: any other early end is for the grader to report.
func (s *session) play(ctx context.Context, plan toolchain.FlowPlan, pace time.Duration) (run FlowRun, err error) {
	limited, cancel := context.WithTimeoutCause(ctx, plan.Timeout, fmt.Errorf("it was still running after %s, the flow's timeout", plan.Timeout))
	defer cancel()
	opening := llm.Say(llm.User, plan.Input)
	if plan.Mode == toolchain.FlowLive {
		_, err = s.run(limited, opening)
	} else if err = s.runOn(limited, &replay{replies: plan.Replies, pace: pace}, len(plan.Replies), opening); errors.Is(err, agent.ErrMaxSteps) {
		err = nil // the last reply had calls
	}
	if ctx.Err() != nil {
		return run, context.Cause(ctx)
	}
	if err != nil {
		run.Fault = err.Error()
	}
	run.Files = s.ws.Tree()
	run.Log, err = s.traceLog(0, s.ws.Len())
	return run, err
}

// replay is an llm.Model that gives recorded replies, whatever it is asked.
type replay struct {
	replies []llm.Message
	pace    time.Duration
}

// Stream implements llm.Model.
func (r *replay) Stream(ctx context.Context, _ llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if len(r.replies) == 0 {
		return llm.Message{}, errors.New("the recorded replies have run out")
	}
	reply := r.replies[0]
	r.replies = r.replies[1:]
	reply.Origin, reply.Stop = llm.Origin{Model: "scripted replay, no model"}, llm.StopEnd
	if r.pace == 0 {
		return reply, nil
	}
	for word := range strings.SplitAfterSeq(reply.Text(), " ") {
		select {
		case <-time.After(r.pace):
			emit(llm.Delta{Type: llm.TextDelta, Text: word})
		case <-ctx.Done():
			return llm.Message{}, ctx.Err()
		}
	}
	return reply, nil
}
