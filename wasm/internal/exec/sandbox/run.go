package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// startAllowance is how long a frame and its worker may take to start. A job's own time runs from then.
const startAllowance = 30 * time.Second

var (
	errTimedOut = errors.New("timed out")
	errNoStart  = errors.New("the sandbox did not start; a preview in an endless loop may be holding it up")
)

// Runner runs JavaScript that can read the workspace and change nothing.
type Runner interface {
	// Run returns an error only if the job could not be run or ctx ended. Faults of the code are in the Outcome.
	Run(ctx context.Context, job Job) (Outcome, error)
}

// Job is one piece of code to run. It sees a global `files` with read, bytes and list.
type Job struct {
	// Code is the body of an async function, unless Module is set.
	Code string
	// Module is the path of the entry from which Code, one ES module, was linked:
	// see Linking. Its default export or `main` is called, with Arg if there is one.
	Module string
	Arg    json.RawMessage
	// Locate maps a module's positions to the workspace.
	Locate  Locator
	Timeout time.Duration
	// MayReadSecret, if set, is called before the job reads or imports a secrets file. An error refuses.
	MayReadSecret func(ctx context.Context, name string) error
}

// guarded gives the files as the job may read them. hold stops its clock while the user is asked.
func (j Job) guarded(ctx context.Context, files fs.FS, hold func() func()) fs.FS {
	if j.MayReadSecret == nil {
		return files
	}
	return vfs.GuardSecrets(files, func(name string) error {
		defer hold()()
		return j.MayReadSecret(ctx, name)
	})
}

// noClock is the hold of work that is not timed.
func noClock() func() { return func() {} }

// Outcome is what a job did.
type Outcome struct {
	// Lines holds console output and, as Uncaught lines, what was thrown.
	Lines []Line
	// Returned is the job's value as text, or nil for undefined.
	Returned *string
	TimedOut bool
	// ModelCalls counts the job's calls of the model.
	ModelCalls int
}

// Run runs a job in a worker of a fresh frame. If the job was kept from a host
// that the user then allows, it runs again from its start.
func (s Sandbox) Run(ctx context.Context, job Job) (Outcome, error) {
	if job.Locate == nil {
		job.Locate = locateInBody(job.Code)
	}
	hosts, calls := newConsent(s.Network), s.Relay.open()
	for {
		r := &recorder{policy: newFramePolicy(s.Network), locate: job.Locate}
		outcome, err := s.runOnce(ctx, job, r, calls)
		if err != nil {
			return Outcome{}, err
		}
		widened, refusals := hosts.widen(ctx, r.takeBlocked())
		if !widened {
			r.add(refusals...)
			outcome.Lines, outcome.ModelCalls = r.takeLines(), calls.count()
			return outcome, ctx.Err()
		}
	}
}

func (s Sandbox) runOnce(ctx context.Context, job Job, r *recorder, calls *allowance) (Outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	clock := newDeadline(startAllowance, func() { cancel(errTimedOut) })
	defer clock.stop()

	var start sync.Once
	routes := newServer(ctx, job.guarded(ctx, s.Files, clock.hold), job.Module, r, calls, clock.hold).routes()
	routes["notes"] = bridge.Action(func(_ context.Context, notes []Note) error {
		for _, note := range notes {
			if note.Kind == "started" {
				start.Do(func() { clock.restart(job.Timeout) })
			}
			r.receive(note)
		}
		return nil
	})

	in, err := bridge.Pack(map[string]any{"csp": r.policy.csp(), "job": struct {
		Code   string          `json:"code"`
		Module bool            `json:"module"`
		Base   string          `json:"base"`
		Arg    json.RawMessage `json:"arg,omitempty"`
	}{job.Code, job.Module != "", addressOf(job.Module), job.Arg}})
	if err != nil {
		return Outcome{}, fmt.Errorf("the job's argument: %w", err)
	}
	answer, err := s.Page.Call(ctx, "sandbox.run", in, routes.Handle)
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		err = nil
		start.Do(func() { err = errNoStart })
		return Outcome{TimedOut: true}, err
	}
	if err != nil {
		return Outcome{}, err
	}
	value, err := bridge.Unpack[struct{ Returned *string }](answer)
	return Outcome{Returned: value.Returned}, err
}
