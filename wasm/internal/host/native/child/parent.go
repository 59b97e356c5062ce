//go:build !js

// Package child runs the agent's code in a process of its own, as a page runs it in a worker: one
// process for each call, with an empty environment, which reaches the workspace only by asking its parent.
package child

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// argument makes this program a child: see Main.
const argument = "--as-child"

// Toolchain carries each request to a child.
func Toolchain() toolchain.Transport { return toolchain.OnPage{Page: process{}} }

// Engine runs each of Node's processes in a child.
func Engine() toolchain.Engine { return sandbox.Sandbox{Page: process{}}.Node }

// Runner runs JavaScript in a child.
func Runner(files vfs.FS) sandbox.Runner {
	return sandbox.Sandbox{Page: process{}, Files: files, Network: offline{}}
}

// offline is the fetch.Policy of an engine that has no fetch.
type offline struct{}

func (offline) Permit(context.Context, string) error { return errors.New("code has no network here") }
func (offline) Permitted() ([]string, bool)          { return nil, false }

// process is a bridge.Page that has the functions which need no browser.
type process struct{}

// Call implements bridge.Page.
func (process) Call(ctx context.Context, name string, in bridge.Payload, serve bridge.Handler) (bridge.Payload, error) {
	program, err := os.Executable()
	if err != nil {
		return bridge.Payload{}, err
	}
	alive, kill := context.WithCancel(ctx)
	defer kill()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(alive, program, argument)
	cmd.Env, cmd.Dir, cmd.Stderr = []string{}, os.TempDir(), &stderr
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		return bridge.Payload{}, cmp.Or(context.Cause(ctx), fmt.Errorf("the sandbox did not start: %w", err))
	}
	l := newLine(stdout, stdin)
	go l.listen(alive, serve)
	out, err := l.ask(alive, name, in)
	kill()
	_ = cmd.Wait() // it has been killed, or else its stderr says why it ended
	switch {
	case ctx.Err() != nil:
		return bridge.Payload{}, context.Cause(ctx)
	case errors.Is(err, errHungUp):
		why, _, _ := strings.Cut(stderr.String(), "\n")
		return bridge.Payload{}, errors.New("the sandbox ended without an answer: " + cmp.Or(why, "it was killed"))
	}
	return out, err
}
