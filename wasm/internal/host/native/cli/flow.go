//go:build !js

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"buttercup/wasm/internal/app/evaluation"
	"buttercup/wasm/internal/eval/flow"
	"buttercup/wasm/internal/eval/flow/external"
	"buttercup/wasm/internal/eval/trace/adapter"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

// flowRun is one `flow run`.
type flowRun struct {
	*program
	cmd                    *cobra.Command
	trace, junit, agentDir string
	live, allowCommand     bool
}

func (p *program) flowRunCommand() *cobra.Command {
	r := &flowRun{program: p}
	r.cmd = &cobra.Command{
		Use:   "run FILE...",
		Short: "Run flows, and check what they expect",
		Long: "Run flows, and check what they expect. A flow that has replies is replayed, and any other runs live.\n" +
			"The exit status is 0 only if every flow passes.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error { return r.all(paths) },
	}
	flags := r.cmd.Flags()
	flags.StringVar(&r.trace, "trace", "", "run nothing, and grade the saved trace in `FILE`")
	flags.StringVar(&r.junit, "junit", "", "also write the results to `FILE` as JUnit XML")
	flags.StringVar(&r.agentDir, "dir", "", "test the agent whose files are in `PATH`, not the one around the flow")
	flags.BoolVar(&r.live, "live", false, "ask the model, even where a flow has replies")
	flags.BoolVar(&r.allowCommand, "allow-command", false, "let a flow run the command that it names, with your rights")
	return r.cmd
}

// misuse finds the mistakes that would grade the wrong run, or write over a file that was meant to be read.
func (r *flowRun) misuse(paths []string) error {
	report, _ := os.Stat(r.junit)
	isReport := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, report)
	}
	switch given := r.cmd.Flags().Changed; {
	case given("trace") && r.trace == "", given("junit") && r.junit == "":
		return errors.New("--trace and --junit each take a file's name, and one is empty")
	case r.live && r.trace != "":
		return errors.New("give --live or --trace, not both")
	case r.trace == "-" && len(paths) > 1:
		return errors.New("standard input can be graded by only one flow; save the trace to a file")
	case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(r.junit))), isReport(r.trace), slices.ContainsFunc(paths, isReport):
		return fmt.Errorf("--junit would write over %s; give it a name such as report.xml", r.junit)
	}
	return nil
}

// all goes on after a flow that cannot be run, so that one report covers them all.
func (r *flowRun) all(paths []string) error {
	if err := r.misuse(paths); err != nil {
		r.parsed = false
		return err
	}
	results := make([]flow.Result, len(paths))
	for i, path := range paths {
		results[i] = flow.Result{Path: path, Err: errors.New("the run was ended before this flow had a result")}
	}
	if old, err := os.Lstat(r.junit); err == nil && old.Mode().IsRegular() {
		if err := r.writeJUnit(results); err != nil { // so that not even a kill leaves an older report
			return err
		}
	}
	passed := 0
	for i, path := range paths {
		start := time.Now()
		report, err := r.one(path)
		if ctx := r.cmd.Context(); ctx.Err() != nil {
			return errors.Join(context.Cause(ctx), r.writeJUnit(results))
		}
		results[i] = flow.Result{Path: path, Report: report, Err: err, Took: time.Since(start)}
		if err != nil {
			say(r.cmd.ErrOrStderr(), "buttercup: %s: %s", path, err)
			continue
		}
		if say(r.cmd.OutOrStdout(), "%s", report); report.Passed() {
			passed++
		}
	}
	if len(paths) > 1 {
		say(r.cmd.OutOrStdout(), "%d of %d flows passed", passed, len(paths))
	}
	if err := r.writeJUnit(results); err != nil || passed == len(paths) {
		return err
	}
	return exitCode(1)
}

func (r *flowRun) writeJUnit(results []flow.Result) error {
	if r.junit == "" {
		return nil
	}
	data, err := flow.JUnit(results)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.junit), 0o755); err != nil {
		return err
	}
	return os.WriteFile(r.junit, data, 0o644)
}

func readFlow(path string) (*flow.Flow, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, flow.MaxBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return flow.Parse(data)
}

func (r *flowRun) one(path string) (flow.Report, error) {
	f, err := readFlow(path)
	switch {
	case err != nil:
		return flow.Report{}, err
	case r.trace != "":
		t, err := readTrace(r.cmd, r.trace, adapter.Options{Adapter: f.Adapter, Files: f.Files})
		if err != nil {
			return flow.Report{}, err
		}
		return f.Grade(flow.Run{Mode: toolchain.FlowSaved, Trace: t, Tools: toolbox.Names()}), nil
	case f.Command == "":
		return r.own(f, path)
	case !r.allowCommand:
		return flow.Report{}, fmt.Errorf("it would run this command with your rights; if you trust it, add --allow-command:\n  %s", f.Command)
	}
	return external.Run(r.cmd.Context(), f, filepath.Dir(path), toolbox.Names()...)
}

// agentAround is the workspace that a flow lies in: the nearest folder around it that has an agent's files or is
// a repository. The search does not reach the user's home folder, whose files are other programs'.
func (r *flowRun) agentAround(path string) (fs.FS, error) {
	if r.agentDir != "" {
		_, err := os.ReadDir(r.agentDir)
		return os.DirFS(r.agentDir), err
	}
	own, err := filepath.Abs(filepath.Dir(path))
	home, _ := os.UserHomeDir() // without one, the search ends at the root
	for dir := own; dir != home && dir != filepath.Dir(dir) && dir != string(r.home); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds no agent
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" || flow.MarksAgent(e.Name()) }) {
			return os.DirFS(dir), nil
		}
	}
	return vfs.Memory(nil), err
}

// own runs a flow on ButterCup.
func (r *flowRun) own(f *flow.Flow, path string) (flow.Report, error) {
	var mode toolchain.FlowMode
	if r.live {
		mode = toolchain.FlowLive
	}
	agent, err := r.agentAround(path)
	if err != nil {
		return flow.Report{}, err
	}
	plan, err := f.Plan(mode, agent)
	if err != nil {
		return flow.Report{}, err
	}
	a, _, err := r.scratch(r.cmd.Context())
	if err != nil {
		return flow.Report{}, err
	}
	ran, err := evaluation.Flows{Set: a.Workspaces}.Run(r.cmd.Context(), plan)
	if err != nil {
		return flow.Report{}, err
	}
	t, err := f.Read(ran.Log)
	if err != nil {
		return flow.Report{}, err
	}
	return f.Grade(flow.Run{Mode: plan.Mode, Trace: t, Files: ran.Files, Fault: ran.Fault, Agent: plan.Agent, Tools: toolbox.Names()}), nil
}
