// Package flow holds a run of an agent as a test: an input, starting files, and
// what must be true of the trace. It reads, grades and writes flows, and runs
// nothing: package app runs ButterCup, and package external any other agent.
package flow

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
)

// Own is the id of ButterCup's adapter.
const Own = "buttercup"

// defaultTimeout leaves a slow local model room for a dozen steps.
const defaultTimeout = 30 * time.Minute

// FirstLook is the flow that the KEYS panel offers to replay.
//
//go:embed firstlook.yaml
var FirstLook string

// Flow is one flow file.
type Flow struct {
	Name, Intent string
	// Adapter is the id of the trace's format. If it is empty, that is detected.
	Adapter string
	// Command runs another agent, in the terminal.
	Command string
	Timeout time.Duration
	Files   map[string]string
	Input   string
	Replies []llm.Message
	// Isolated flows take nothing from the user's agent.
	Isolated bool

	expect []expectation
	// recordedWith holds the digests of the agent's instructions when the replies were recorded, or is nil.
	recordedWith map[string]string
	references
}

// references are gathered while a flow is read.
type references struct {
	// checked are the paths that file expectations name, and changed those of changes_only.
	checked, changed []string
	// succeeding holds, by id, the line of each recorded call that must succeed.
	succeeding map[string]int
}

// Plan says how ButterCup runs the flow, on the agent whose workspace is given, if any.
// With no mode given, a flow that has replies is replayed.
func (f *Flow) Plan(mode toolchain.FlowMode, agent fs.FS) (toolchain.FlowPlan, error) {
	plan := toolchain.FlowPlan{Name: f.Name, Input: f.Input, Mode: toolchain.FlowLive, Files: map[string][]byte{}, Timeout: f.Timeout}
	switch {
	case f.Command != "":
		return plan, errors.New("it names a command, and a flow never runs one here. " +
			"Run it in a terminal with buttercup flow run --allow-command, or grade a saved trace with --trace")
	case f.Adapter != "" && f.Adapter != Own:
		return plan, fmt.Errorf("its adapter is %s, so it needs a command that prints such a trace, or a saved one: --trace FILE", f.Adapter)
	case f.Input == "":
		return plan, errors.New("it has no input, so it can only grade a saved trace: --trace FILE")
	}
	if mode != toolchain.FlowLive && len(f.Replies) > 0 {
		plan.Mode, plan.Replies = toolchain.FlowReplay, f.Replies
	}
	for name, text := range f.Files {
		plan.Files[name] = []byte(text)
	}
	if f.Isolated || agent == nil {
		return plan, nil
	}
	err := f.withAgent(&plan, agent)
	return plan, err
}
