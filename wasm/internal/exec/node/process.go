package node

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/pause"
)

// maxRestarts bounds how often a script starts again for a file that nothing foretold.
const maxRestarts = 100

var (
	errRestart = errors.New("the script kept asking for files that could not be foreseen. Read them with fs.promises, or load them with import()")
	errExited  = errors.New("the script has ended")
	errUnread  = errors.New("nothing reads the script's output")
)

// A process is one job, through all its attempts. A script cannot wait for a file in the middle of a call,
// so one that misses a file gives up, fetches it, and is started again. Only the last attempt changes files.
type process struct {
	runtime *Runtime
	shell   command.Process
	job     Job
	files   *supply
	outputs map[int]*output
	exit    exit
}

// exit is how a process ended, as its parent is told.
type exit struct {
	Status  int               `json:"status"`
	Reports []json.RawMessage `json:"reports"`
}

// note is what a process sends without waiting: see js/inner/node/process.js.
type note struct {
	Kind, Text         string
	Number, FD, Status int
	Data               []byte
	Changes            []change
	Report             json.RawMessage
}

// Start runs a job as the process p, and returns its exit status.
func (r *Runtime) Start(ctx context.Context, p command.Process, job Job) int {
	job.Dir, job.Env = p.Dir, p.Env
	return r.start(ctx, p, job).Status
}

func (r *Runtime) start(ctx context.Context, p command.Process, job Job) exit {
	run := &process{
		runtime: r, shell: p, job: job, files: r.newSupply(p, job),
		outputs: map[int]*output{1: {to: p.Stdout}, 2: {to: p.Stderr}},
	}
	defer run.files.remember()
	err := errRestart
	for attempts := 0; errors.Is(err, errRestart) && attempts <= maxRestarts; attempts++ {
		err = run.attempt(ctx)
	}
	switch {
	case errors.Is(err, errExited):
		return run.exit
	case errors.Is(err, errUnread):
		run.exit.Status = command.BrokenPipe
	case ctx.Err() != nil:
		run.exit.Status = 1
	default:
		run.exit.Status = p.Fail(1, "node: %v", err)
	}
	return run.exit
}

// attempt runs the job once, and says why that ended.
func (p *process) attempt(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	p.exit = exit{Reports: []json.RawMessage{}}
	for _, out := range p.outputs {
		out.rewind()
	}
	handedOver := sync.OnceValue(p.files.initial)
	go handedOver() // while the sandbox starts
	var heard atomic.Int64
	err := p.runtime.Engine(ctx, p.job.Assets, bridge.Routes{
		"start": func(context.Context, bridge.Payload) (bridge.Payload, error) {
			return bridge.Pack(p.job, handedOver()...)
		},
		"fetch": withBytes(func(paths []string) ([]byte, error) { return p.files.fetch(paths), nil }),
		"link":  withBytes(p.files.link),
		"stdin": withBytes(p.files.input.from),
		"spawn": bridge.Query(func(ctx context.Context, in struct {
			Job   Job
			After int64
		}) (exit, error) {
			for heard.Load() < in.After && pause.For(ctx, time.Millisecond) == nil { // what the parent has printed comes first
			}
			child := p.shell
			child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(nil), p.outputs[1], p.outputs[2]
			if in.Job.Program != "command" {
				return p.runtime.start(ctx, child, in.Job), nil
			}
			child.Args, child.Dir, child.Env = append([]string{"node"}, in.Job.Args...), child.Path(in.Job.Dir), in.Job.Env
			return exit{Status: child.Exec(ctx, child)}, nil
		}),
		"notes": bridge.Action(func(ctx context.Context, notes []note) error {
			for _, n := range notes {
				if ctx.Err() != nil {
					break
				}
				if err := p.hear(n, int(heard.Load())+1); err != nil {
					end(err)
				}
				heard.Add(1)
			}
			return nil
		}),
	}.Handle)
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return fmt.Errorf("the sandbox failed: %w", err)
}

// hear acts on a note. An error ends the attempt.
func (p *process) hear(n note, expected int) error {
	switch {
	case n.Kind == "fault":
		return errors.New(n.Text)
	case n.Number != expected:
		return errors.New("the script printed faster than its output was read, and some was lost")
	case n.Kind == "output" && p.outputs[n.FD] != nil:
		_, err := p.outputs[n.FD].Write(append(n.Data, n.Text...))
		return err
	case n.Kind == "report":
		p.exit.Reports = append(p.exit.Reports, n.Report)
	case n.Kind == "restart":
		p.files.widen()
		return errRestart
	case n.Kind == "exit":
		if err := p.files.apply(n.Changes); err != nil {
			return err
		}
		p.exit.Status = n.Status
		return errExited
	}
	return nil
}

func withBytes[In any](fn func(In) ([]byte, error)) bridge.Route {
	return func(_ context.Context, in bridge.Payload) (bridge.Payload, error) {
		args, err := bridge.Unpack[In](in)
		if err != nil {
			return bridge.Payload{}, err
		}
		data, err := fn(args)
		return bridge.Payload{JSON: []byte("null"), Blobs: [][]byte{slices.Clip(data)}}, err
	}
}

// pipeRoom is as much as a Unix pipe takes unread. Until then its closing is no failure.
const pipeRoom = 64 << 10

// output passes on what a process prints, but for what an earlier attempt has printed already.
// That is counted in lines, since a line that holds a time may differ in length.
type output struct {
	mu       sync.Mutex
	to       io.Writer
	at, seen position
	unread   int
}

type position struct{ line, column int }

func (o *output) rewind() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.at = position{}
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	var fresh []byte
	for line := range bytes.Lines(data) {
		text, ends := bytes.CutSuffix(line, []byte("\n"))
		isNew := o.at.line == o.seen.line
		if isNew {
			fresh = append(fresh, line[min(o.seen.column-o.at.column, len(text)):]...)
		}
		if o.at.column += len(text); ends {
			o.at = position{line: o.at.line + 1}
		}
		if isNew && (ends || o.at.column > o.seen.column) {
			o.seen = o.at
		}
	}
	if _, err := o.to.Write(fresh); err != nil {
		if o.unread += len(fresh); o.unread > pipeRoom {
			return 0, errUnread
		}
	}
	return len(data), nil
}
