package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"buttercup/wasm/internal/storage/vfs"
)

// RouteShell runs a shell script.
const RouteShell = "/shell"

const (
	// startAllowance is how long an instance may take to start. A script's own time runs from then.
	startAllowance = time.Minute
	// lateness is how long an instance has to report its own time-out before it is killed.
	lateness = 2 * time.Second
)

// ShellRequest is a script to run with the workspace as its root folder.
type ShellRequest struct {
	Script  string
	Stdin   []byte
	Timeout time.Duration
	// EmptyFolders are those that an earlier script left. A workspace itself cannot hold one.
	EmptyFolders []string
	// CDN and CDNData are filled in by Client.Shell.
	CDN, CDNData string
}

// TimedOut is why a script that ran for all of its time was killed.
func (r ShellRequest) TimedOut() error {
	return fmt.Errorf("it timed out after %d ms", r.Timeout.Milliseconds())
}

// ShellResult is how a script ended.
type ShellResult struct {
	// Output is standard output and standard error, in the order written.
	Output string
	Status int
	// Killed says why the script was not let finish, if it was not. It then has no status and no changes.
	Killed       string
	EmptyFolders []string
	// Notes are sentences about the files, for the model.
	Notes []string
}

// Shell runs a script over files, which must not change meanwhile, and returns the changes that it proposes.
//
// An instance keeps its own time, and so can return what was printed until then. But in a tab
// nothing interrupts a loop inside a WASI program or a regular expression, so the time is also kept here.
func (c Client) Shell(ctx context.Context, files fs.FS, req ShellRequest) (ShellResult, []vfs.Change, error) {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	timedOut := req.TimedOut()
	starting := time.AfterFunc(startAllowance, func() { kill(errors.New("the shell did not start")) })
	defer starting.Stop()
	running := time.AfterFunc(startAllowance+req.Timeout, func() { kill(timedOut) })
	defer running.Stop()

	req.CDN, req.CDNData = c.CDN, c.CDNData
	reply, err := Call[ShellResult](ctx, c, Job{Route: RouteShell, Args: req, Files: files, Online: c.Cache != nil, Started: func() {
		starting.Stop()
		running.Reset(req.Timeout + lateness)
	}})
	switch cause := context.Cause(ctx); {
	case err != nil && cause == timedOut:
		return ShellResult{Killed: timedOut.Error() + ", and what it printed was lost"}, nil, nil
	case cause != nil && cause != timedOut:
		return ShellResult{}, nil, cause
	}
	return reply.Value, reply.Changes, err
}
