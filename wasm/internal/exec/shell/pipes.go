package shell

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/exec/shell/command"
)

// namedPipes serves <(…) and >(…) from memory. The interpreter's own would be FIFOs on the host.
type namedPipes struct {
	count atomic.Int64
	// unopened holds, by path, the ends that no command has taken yet.
	unopened sync.Map
}

func (n *namedPipes) make(_ context.Context, op syntax.ProcOperator) (*interp.ProcSubstFile, error) {
	r, w := io.Pipe()
	inner, outer := command.Stream{Writer: w, Closer: w}, command.Stream{Reader: r, Closer: r}
	if op == syntax.CmdOut {
		inner, outer = outer, inner
	}
	name := fmt.Sprintf("/dev/fd/%d", 62+n.count.Add(1))
	n.unopened.Store(name, outer)
	return &interp.ProcSubstFile{Path: name, OpenSubshell: func(statement context.Context) (io.ReadWriteCloser, error) {
		context.AfterFunc(statement, func() {
			if end, ok := n.open(name); ok {
				_ = end.Close() // closing a pipe cannot fail
			}
		})
		return inner, nil
	}}, nil
}

func (n *namedPipes) open(name string) (command.Stream, bool) {
	end, _ := n.unopened.LoadAndDelete(name)
	stream, ok := end.(command.Stream)
	return stream, ok
}
