// Package wasi runs WebAssembly commands (WASI preview 1) over an overlay.
// They get files, clocks and random bytes; there are no sockets to give.
package wasi

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/storage/vfs"
)

// MaxMemory is the most memory that one program can have.
const MaxMemory = 256 << 20

const pageSize = 64 << 10

// Is reports whether a file is WebAssembly.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("\x00asm")) }

// Engine runs programs, and compiles each only once: to machine code natively, for an interpreter in a tab.
// The zero value is ready, and must be closed.
type Engine struct {
	mu       sync.Mutex
	runtime  wazero.Runtime
	compiled map[string]wazero.CompiledModule // by the program's bytes
}

// Close frees the compiled code.
func (e *Engine) Close(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.runtime == nil {
		return nil
	}
	return e.runtime.Close(ctx)
}

func (e *Engine) compile(ctx context.Context, program []byte) (wazero.CompiledModule, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.runtime == nil {
		config := wazero.NewRuntimeConfig().WithMemoryLimitPages(MaxMemory / pageSize).WithCloseOnContextDone(true).WithDebugInfoEnabled(false)
		e.runtime, e.compiled = wazero.NewRuntimeWithConfig(ctx, config), map[string]wazero.CompiledModule{}
		wasi_snapshot_preview1.MustInstantiate(context.WithoutCancel(ctx), e.runtime) // it fails only if done twice
	}
	if compiled := e.compiled[string(program)]; compiled != nil {
		return compiled, nil
	}
	compiled, err := e.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), program)
	if err != nil {
		return nil, fmt.Errorf("not a WebAssembly program that fits in %s: %w", vfs.Size(MaxMemory), err)
	}
	if compiled.ExportedFunctions()["_start"] == nil {
		return nil, errors.New("not a WASI command: it exports no _start. Build it for wasip1")
	}
	e.compiled[string(program)] = compiled
	return compiled, nil
}

// Run runs a program as p, and returns its exit status. An error means that it did not start, or crashed.
func (e *Engine) Run(ctx context.Context, program []byte, p command.Process) (int, error) {
	compiled, err := e.compile(ctx, program)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stdout := &pipe{Writer: p.Stdout, broken: cancel}
	module, err := e.runtime.InstantiateModule(ctx, compiled, configure(ctx, p).WithStdout(stdout))
	if err == nil {
		err = module.Close(ctx)
	}
	if stdout.failed {
		return command.BrokenPipe, nil
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return int(exit.ExitCode() & 0xff), nil
	}
	return 0, err
}

func configure(ctx context.Context, p command.Process) wazero.ModuleConfig {
	// The wrappers hide any *os.File, whose descriptor wazero would otherwise hand to the program.
	config := wazero.NewModuleConfig().WithName("").WithArgs(p.Args...).
		WithStdin(struct{ io.Reader }{p.Stdin}).WithStderr(struct{ io.Writer }{p.Stderr}).
		WithFSConfig(wazero.NewFSConfig().(sysfs.FSConfig).WithSysFSMount(mount{files: p.Files}, "/")).
		WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader).
		WithNanosleep(func(ns int64) { _ = pause.For(ctx, time.Duration(ns)) })
	for _, pair := range p.Env {
		name, value, _ := strings.Cut(pair, "=")
		config = config.WithEnv(name, value)
	}
	return config
}

// pipe ends the program when no one reads its output, as SIGPIPE would.
type pipe struct {
	io.Writer
	broken func()
	failed bool
}

func (p *pipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if err != nil {
		p.failed = true
		p.broken()
	}
	command.Yield()
	return n, err
}
