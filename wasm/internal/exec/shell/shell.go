// Package shell runs a script over a workspace and says what it would change.
// The language is mvdan.cc/sh; the commands are those of package command, the
// workspace's own scripts, and its WASI programs. Nothing of the host is in reach.
package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/metrics"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"buttercup/wasm/internal/exec/node"
	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/overlay"
	"buttercup/wasm/internal/exec/shell/wasi"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/storage/vfs"
)

// The limits of one run, besides those of packages overlay and wasi.
const (
	keptOutput = 1 << 20
	maxOutput  = 64 << 20
	maxHeap    = 1536 << 20
)

// An environment is what the processes of one run share.
type environment struct {
	files    *overlay.FS
	programs wasi.Engine
	pipes    namedPipes
	node     *node.Runtime
}

// Run runs a script with files as its root folder. A run that was killed has no changes.
func Run(ctx context.Context, files fs.FS, req toolchain.ShellRequest, runtime *node.Runtime) (toolchain.ShellResult, []vfs.Change) {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	defer time.AfterFunc(req.Timeout, func() { kill(req.TimedOut()) }).Stop()
	go watchHeap(ctx, kill)

	m := &environment{files: overlay.New(files, kill), node: runtime}
	for _, folder := range req.EmptyFolders {
		_ = m.files.MkdirAll(folder) // a file may have taken the name since
	}
	out := &output{full: kill}
	done := make(chan int, 1)
	go func() {
		defer func() { _ = m.programs.Close(ctx) }() // nothing depends on it
		defer func() {
			if fault := recover(); fault != nil {
				kill(fmt.Errorf("the shell failed: %v", fault))
			}
		}()
		done <- m.interpret(ctx, req.Script, nil, command.Process{
			Args: []string{"sh"}, Dir: "/", Env: []string{"HOME=/", "LANG=C.UTF-8", "PATH=/bin", "TMPDIR=/tmp", "USER=agent"},
			Stdin: bytes.NewReader(req.Stdin), Stdout: out, Stderr: out,
			Files: m.files, Device: m.pipes.open, Exec: m.exec,
		})
	}()

	var result toolchain.ShellResult
	select {
	case result.Status = <-done:
	case <-ctx.Done():
	}
	var changes []vfs.Change
	err := context.Cause(ctx)
	if err == nil {
		changes, result.EmptyFolders, err = m.files.Changes()
		result.Notes = m.files.Notes()
	}
	if err != nil {
		result, changes = toolchain.ShellResult{Killed: err.Error()}, nil
	}
	result.Output = out.text()
	return result, changes
}

// watchHeap ends a run before it takes the machine's memory, as `jq -n '[range(1e10)]'` would.
func watchHeap(ctx context.Context, kill func(error)) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for pause.For(ctx, 100*time.Millisecond) == nil {
		if metrics.Read(heap); heap[0].Value.Uint64() > maxHeap {
			kill(errors.New("it passed the memory limit of " + vfs.Size(maxHeap)))
		}
	}
}

// output gathers standard output and standard error, in the order written.
type output struct {
	full  func(error)
	mu    sync.Mutex
	kept  []byte
	total int64
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = append(o.kept, p[:min(len(p), keptOutput-len(o.kept))]...)
	if o.total += int64(len(p)); o.total > maxOutput {
		err := errors.New("its output passed the limit of " + vfs.Size(maxOutput))
		o.full(err)
		return 0, err
	}
	return len(p), nil
}

func (o *output) text() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text, err := vfs.Text(o.kept)
	if err != nil {
		text = mixedText(o.kept)
	}
	if o.total > keptOutput {
		text += fmt.Sprintf("\n[%s more were not kept]\n", vfs.Size(o.total-keptOutput))
	}
	return text
}

// mixedText decodes output line by line, since its lines may come from files of different encodings.
func mixedText(data []byte) string {
	var out strings.Builder
	for line := range bytes.Lines(data) {
		text, _, err := vfs.Decode(line)
		// A line that still has a character of UTF-8 is UTF-8 that was cut, as by head -c.
		if valid := strings.ToValidUTF8(string(line), ""); err != nil || utf8.RuneCountInString(valid) < len(valid) {
			text = strings.ToValidUTF8(string(line), "\uFFFD")
		}
		out.WriteString(text)
	}
	return out.String()
}
