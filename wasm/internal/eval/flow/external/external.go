// Package external runs a flow's command: an agent of another framework, which
// reads the input and prints its trace. Only the terminal program links it, so
// no flow can run a command in the tab.
package external

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/trace/adapter"
	"buttercup/wasm/internal/exec/toolchain"
)

// stderrBytes is how much of the end of standard error explains a failure.
const stderrBytes = 2000

// Run runs the command in a scratch folder that holds the starting files, and grades what it prints.
// The input is its standard input, never a part of the command. FLOW_DIR is home, the flow's own folder.
// tools is flow.Run's Tools, for a command that runs ButterCup.
func Run(ctx context.Context, f *flow.Flow, home string, tools ...string) (flow.Report, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(f.Command), "")
	if err != nil {
		return flow.Report{}, fmt.Errorf("its command is not valid shell: %w", err)
	}
	if home, err = filepath.Abs(home); err != nil {
		return flow.Report{}, err
	}
	scratch, err := os.MkdirTemp("", "buttercup-flow-")
	if err != nil {
		return flow.Report{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	root, err := os.OpenRoot(scratch)
	if err != nil {
		return flow.Report{}, err
	}
	defer func() { _ = root.Close() }()
	for name, text := range f.Files {
		if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, []byte(text), 0o644)); err != nil {
			return flow.Report{}, fmt.Errorf("its file %s cannot be made: %w", name, err)
		}
	}

	printed, fault := execute(ctx, f, script, scratch, home)
	if ctx.Err() != nil {
		return flow.Report{}, context.Cause(ctx)
	}
	run := flow.Run{Mode: toolchain.FlowLive, Files: root.FS(), Tools: tools}
	run.Trace, err = adapter.BuiltIn().Ingest(printed, adapter.Options{Adapter: f.Adapter, Files: f.Files, Directory: scratch})
	switch {
	case err != nil && fault != nil:
		return flow.Report{}, fault
	case err != nil:
		return flow.Report{}, fmt.Errorf("what its command printed is no trace: %w", err)
	case fault != nil:
		run.Fault = fault.Error()
	}
	return f.Grade(run), nil
}

func execute(ctx context.Context, f *flow.Flow, script *syntax.File, scratch, home string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ctx, stop := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("it was still running after %s, the flow's timeout", f.Timeout))
	defer stop()
	stdout := &output{overflow: func([]byte) []byte { cancel(fmt.Errorf("what it printed: %w", adapter.ErrTooLarge)); return nil }, limit: adapter.MaxBytes}
	stderr := &output{overflow: func(all []byte) []byte { return all[len(all)-stderrBytes:] }, limit: stderrBytes}
	var started groups
	defer started.kill()
	runner, err := interp.New(
		interp.ExecHandlers(started.handler),
		interp.Dir(scratch),
		interp.Env(expand.ListEnviron(append(os.Environ(), "FLOW_DIR="+home)...)),
		interp.StdIO(strings.NewReader(f.Input), stdout, stderr),
	)
	if err == nil {
		err = runner.Run(ctx, script)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		err = errors.New(strings.TrimSpace(fmt.Sprintf("the command failed: %v\n%s", err, bytes.ToValidUTF8(stderr.bytes(), nil))))
	}
	return stdout.bytes(), err
}

// output collects what a command and its background jobs write. Past the limit, it keeps what overflow returns.
type output struct {
	limit    int
	overflow func(all []byte) []byte

	mu   sync.Mutex
	data []byte
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.data = append(o.data, data...); len(o.data) > o.limit {
		o.data = o.overflow(o.data)
	}
	return len(data), nil
}

func (o *output) bytes() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data
}
