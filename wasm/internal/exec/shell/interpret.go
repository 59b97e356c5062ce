package shell

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/overlay"
)

// interpret runs a script in a new shell, and waits for its background jobs.
// p.Args are $0, $1 and so on; options are as for set.
func (m *environment) interpret(ctx context.Context, script string, options []string, p command.Process) int {
	file, err := parse(script, p.Args[0])
	if err != nil {
		return p.Fail(2, "%v", err)
	}
	// Every handler is replaced, and every variable set for which the interpreter would ask the host.
	runner, err := interp.New(
		func(r *interp.Runner) error { r.Dir = p.Dir; return nil }, // interp.Dir would look on the host
		interp.Env(expand.ListEnviron(slices.Concat([]string{"HOME=/", "TMPDIR=/tmp", "UID=1000", "EUID=1000", "GID=1000"}, p.Env, []string{"BASH_SOURCE=" + p.Args[0]})...)),
		interp.Params(slices.Concat(options, []string{"--"}, p.Args[1:])...),
		interp.StdIO(p.Stdin, p.Stdout, p.Stderr),
		interp.CallHandler(m.beforeCall),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return m.handle }),
		interp.OpenHandler(m.open),
		interp.StatHandler(m.stat),
		interp.AccessHandler(m.access),
		interp.ReadDirHandler2(m.readDir),
		interp.ProcSubstHandler(m.pipes.make),
	)
	if err == nil {
		err = takeOverBuiltins(ctx, runner)
	}
	if err != nil {
		return p.Fail(2, "sh: %v", err)
	}
	err = runner.Run(ctx, file)
	runner.WaitBackground()
	if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		return int(status)
	}
	if ctx.Err() != nil {
		return 1
	}
	return p.Fail(1, "sh: %v", err)
}

func (m *environment) beforeCall(_ context.Context, args []string) ([]string, error) {
	command.Yield()
	if slices.Contains(args, "/tmp") || slices.Contains(args, "/tmp/") {
		m.files.MakeTemporary()
	}
	return args, nil
}

// process is the command that the interpreter is about to start.
func (m *environment) process(ctx context.Context, args []string) command.Process {
	hc := interp.HandlerCtx(ctx)
	p := command.Process{
		Args: args, Dir: hc.Dir, Stdin: hc.Stdin, Stdout: hc.Stdout, Stderr: hc.Stderr,
		Files: m.files, Device: m.pipes.open, Exec: m.exec,
	}
	if p.Stdin == nil {
		p.Stdin = strings.NewReader("")
	}
	return p
}

func exported(env expand.Environ) (pairs []string) {
	for name := range env.Each {
		// Each also yields what an inner scope hides, so the value is asked for by name.
		if v := env.Get(name); v.Exported && v.IsSet() && v.Kind == expand.String && !slices.Contains([]string{"UID", "EUID", "GID", "BASH_SOURCE"}, name) {
			pairs = append(pairs, name+"="+v.Str)
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func (m *environment) open(ctx context.Context, name string, flag int, _ os.FileMode) (io.ReadWriteCloser, error) {
	if script, ok := ctx.Value(sourcedKey{}).(string); ok && name == sourcedPath {
		return command.Stream{Reader: strings.NewReader(script)}, nil
	}
	file, err := m.process(ctx, nil).Open(name, flag)
	if err != nil {
		return nil, &fs.PathError{Op: "sh:", Path: name, Err: err}
	}
	return file, nil
}

func (m *environment) stat(_ context.Context, name string, _ bool) (fs.FileInfo, error) {
	if name == "" {
		return nil, overlay.ErrNotExist
	}
	if name == "/dev/null" {
		return overlay.Info{}, nil
	}
	return m.files.Stat(name)
}

// access allows all: any file can be run, since none has a mode.
func (m *environment) access(ctx context.Context, name string, _ interp.AccessMode) error {
	_, err := m.stat(ctx, name, true)
	return err
}

func (m *environment) readDir(_ context.Context, name string) (entries []fs.DirEntry, err error) {
	infos, err := m.files.ReadDir(name)
	if err == overlay.ErrNotExist || err == overlay.ErrNotDir {
		return nil, fs.ErrNotExist
	}
	for _, info := range infos {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, err
}

func literalCall(args ...string) *syntax.CallExpr {
	call := &syntax.CallExpr{}
	for _, arg := range args {
		call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: arg}}})
	}
	return call
}
