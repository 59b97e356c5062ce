package node

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/shell/command"
)

// runWrapper stands in for a package's program whose work is to start another command, which it could not do here.
func (r *Runtime) runWrapper(ctx context.Context, p command.Process) (status int, ok bool) {
	name := p.Args[0]
	switch name {
	case "cross-env":
		return p.Exec(ctx, withArgs(p, append([]string{"env"}, p.Args[1:]...)...)), true
	case "nyc", "c8":
		for i, word := range p.Args[1:] {
			if _, ok := commands()[word]; ok || !strings.HasPrefix(word, "-") && r.hasProgram(p, word) {
				p.Fail(0, "%s: coverage is not available in ButterCup, so none is measured or checked.", name)
				return r.npx(ctx, withArgs(p, append([]string{"npx", "--no"}, p.Args[i+1:]...)...)), true
			}
		}
		return p.Fail(1, "%s: coverage is not available in ButterCup.", name), true
	}
	return 0, false
}

func (r *Runtime) hasProgram(p command.Process, name string) bool {
	file, _ := r.findProgram(p, name) // one that cannot be had is none
	return file != ""
}

var (
	tapePlan  = regexp.MustCompile(`(?m)^1\.\.[1-9]`)
	mochaNone = regexp.MustCompile(`(?m)^ +0 passing`)
)

// ranNoTest reports whether the end of a runner's output shows that. The runners themselves call it a success.
func ranNoTest(args []string, tail []byte) bool {
	switch args[0] {
	case "tape":
		return !tapePlan.Match(tail) && !slices.Contains(args, "--help") && !slices.Contains(args, "--version")
	case "mocha", "_mocha":
		return mochaNone.Match(tail)
	}
	return false
}

// tail passes output on, and keeps its end.
type tail struct {
	io.Writer
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	if t.kept = append(t.kept, data...); len(t.kept) > 2*pipeRoom {
		t.kept = bytes.Clone(t.kept[len(t.kept)-pipeRoom:])
	}
	return t.Writer.Write(data)
}
