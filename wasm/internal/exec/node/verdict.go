package node

import (
	"bytes"
	"context"
	"io"
	"slices"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/text/pattern"
)

var (
	runnerEntry = pattern.Lazy(modulesFolder + `/(tape|mocha)/bin/`)
	tapePlan    = pattern.Lazy(`(?m)^1\.\.[1-9]`)
	colourCode  = pattern.Lazy("\x1b\\[[0-9;]*[a-zA-Z]")
	// mochaNone matches the totals of each of its reporters that has any.
	mochaNone   = pattern.Lazy(`(?m)^ +0 passing|^# tests 0$|^    "tests": 0,|^\["end",.*"tests":0,|^<testsuite .* tests="0"`)
	mochaTotals = pattern.Lazy(`(?m)^ +\d+ passing`)
)

// startChecked is Start for a job that may be tape or mocha, which call some runs a success that were none.
func (r *Runtime) startChecked(ctx context.Context, p command.Process, job Job) int {
	runner := runnerEntry().FindStringSubmatch(job.Entry)
	if runner == nil {
		return r.Start(ctx, p, job)
	}
	out := &tail{Writer: p.Stdout}
	p.Stdout = out
	if status := r.Start(ctx, p, job); status != 0 {
		return status
	}
	if why := whyNoSuccess(runner[1], job.Args, out.kept); why != "" {
		return p.Fail(1, "%s: %s.", runner[1], why)
	}
	return 0
}

// whyNoSuccess says what the end of a runner's output shows to be amiss, or gives "".
func whyNoSuccess(runner string, args []string, tail []byte) string {
	tail = colourCode().ReplaceAll(tail, nil)
	switch {
	case slices.Contains(args, "--help") || slices.Contains(args, "--version"):
		return ""
	case runner == "tape" && !tapePlan().Match(tail), runner == "mocha" && mochaNone().Match(tail):
		return "no test was run"
	// Its usual reporters start so, and end with totals.
	case runner == "mocha" && bytes.HasPrefix(tail, []byte("\n\n")) && !mochaTotals().Match(tail):
		return "the process ended before its tests did"
	}
	return ""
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
