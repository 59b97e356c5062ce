package evaluation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/session"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/toolbox"
)

// readingPace is the wait between the words of a replay that somebody watches.
const readingPace = 35 * time.Millisecond

// Flows runs flows, each in a workspace of its own.
type Flows struct{ *workspaces.Set }

// Run is what a flow's run left to be graded.
type Run struct {
	// Log is the trace.
	Log   []byte
	Files fs.FS
	// Fault says why the run ended early, if it did.
	Fault string
}

// Test runs the flow in a file of a chat's workspace, replayed or live, and grades it.
func (f Flows) Test(ctx context.Context, c *chat.Chat, file string, live bool) (string, error) {
	name, source, err := ReadNamed(c, file)
	if err != nil {
		return "", err
	}
	in := toolchain.FlowRequest{Source: source}
	if live {
		in.Mode = toolchain.FlowLive
	}
	plan, err := planFlow(ctx, c, in)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	c.SetPhase(protocol.RunningTool, fmt.Sprintf("the flow %s (%s)", plan.Name, plan.Mode))
	defer c.SetPhase(protocol.Idle, "")
	run, err := f.Run(ctx, plan)
	if err != nil {
		return "", err
	}
	in.Mode, in.Agent = plan.Mode, plan.Agent
	return grade(ctx, c, name, in, run)
}

// GradeSaved grades a trace in one file by the flow in another.
func GradeSaved(ctx context.Context, c *chat.Chat, file, saved string) (string, error) {
	name, source, err := ReadNamed(c, file)
	if err != nil {
		return "", err
	}
	_, log, err := ReadNamed(c, saved)
	if err != nil {
		return "", err
	}
	return grade(ctx, c, name, toolchain.FlowRequest{Source: source, Mode: toolchain.FlowSaved}, Run{Log: log})
}

// FirstLook replays the bundled flow before a client's eyes, in a new workspace, which the user keeps. It returns that one's chat.
func (f Flows) FirstLook(ctx context.Context, client *broadcast.Client, from *chat.Chat) (c *chat.Chat, answer string, err error) {
	in := toolchain.FlowRequest{FirstLook: true, Mode: toolchain.FlowReplay}
	if f.Host.Page == nil {
		return from, "", session.ErrNoPage
	}
	plan, err := planFlow(ctx, from, in)
	if err != nil {
		return from, "", err
	}
	ws, err := f.Library.Add(ctx, f.Library.FreeName(plan.Name), startingFiles(plan)...)
	if err != nil {
		return from, "", err
	}
	c = f.Subscribe(ctx, client, ws.LastShown())
	err = c.Exclusively(ctx, func(ctx context.Context) error {
		run, err := play(ctx, c, plan, readingPace)
		if err == nil {
			answer, err = grade(ctx, c, plan.Name, in, run)
		}
		return err
	})
	return c, answer, err
}

// Run runs a flow off screen, in a scratch workspace, under the user's settings for approval and the network.
func (f Flows) Run(ctx context.Context, plan toolchain.FlowPlan) (run Run, err error) {
	if plan.Mode == toolchain.FlowLive {
		if _, err := f.Connections.Connect(ctx); err != nil {
			return run, err
		}
	}
	err = f.WithScratch(ctx, "the flow "+phrase.Excerpt(plan.Name), startingFiles(plan), func(c *chat.Chat) (err error) {
		run, err = play(ctx, c, plan, 0)
		return err
	})
	return run, err
}

func planFlow(ctx context.Context, c *chat.Chat, in toolchain.FlowRequest) (toolchain.FlowPlan, error) {
	reply, err := toolchain.Call[toolchain.FlowPlan](ctx, c.Toolchain(), toolchain.Job{Route: toolchain.RouteFlowPlan, Args: in, Files: c.Workspace.Tree()})
	return reply.Value, err
}

func startingFiles(plan toolchain.FlowPlan) (all []vfs.Change) {
	for name, data := range plan.Files {
		all = append(all, vfs.Change{Path: name, Data: data})
	}
	return all
}

// play runs a flow in a chat. Only STOP is an error: any other early end is for the grader to report.
func play(ctx context.Context, c *chat.Chat, plan toolchain.FlowPlan, pace time.Duration) (run Run, err error) {
	limited, cancel := context.WithTimeoutCause(ctx, plan.Timeout, fmt.Errorf("it was still running after %s, the flow's timeout", plan.Timeout))
	defer cancel()
	job := chat.Job{Opening: llm.Say(llm.User, plan.Input), KeepsMode: true}
	if plan.Mode != toolchain.FlowLive {
		job.StandIn, job.StandInSteps = &replay{replies: plan.Replies, pace: pace}, len(plan.Replies)
	}
	if _, err = c.Request(limited, job); ctx.Err() != nil {
		return run, context.Cause(ctx)
	}
	if err != nil {
		run.Fault = err.Error()
	}
	run.Files = c.Workspace.Tree()
	run.Log, err = traceLog(c.Log, 0, c.Log.Len())
	return run, err
}

// grade puts a run on the TRACE panel. The report is the answer or, of a flow that failed, the error.
func grade(ctx context.Context, c *chat.Chat, name string, in toolchain.FlowRequest, run Run) (string, error) {
	in.Fault, in.Tools = run.Fault, toolbox.Names()
	reply, err := toolchain.Call[toolchain.Traced](ctx, c.Toolchain(), toolchain.Job{Route: toolchain.RouteFlowGrade, Args: in, Blobs: [][]byte{run.Log}, Files: run.Files})
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	graded := reply.Value
	c.Publish(protocol.Trace{Title: name, View: graded.View, Checks: graded.Checks, Reveal: !in.FirstLook})
	if graded.Failed {
		return "", errors.New(graded.Text)
	}
	return graded.Text, nil
}
