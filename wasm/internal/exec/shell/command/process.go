// Package command holds the shell's commands. Each follows its GNU namesake,
// in the C.UTF-8 locale, as far as it goes; a flag that it lacks is an error.
package command

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"strings"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// BrokenPipe is the exit status of a command whose output no one reads.
const BrokenPipe = 141

// Process is all that a command can see.
type Process struct {
	// Args starts with the command's name.
	Args           []string
	Dir            string
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Files          *overlay.FS
	// Device opens the path of a process substitution.
	Device func(name string) (Stream, bool)
	// Exec runs another command and returns its exit status.
	Exec func(context.Context, Process) int
}

// Fail writes a line to standard error and returns status.
func (p Process) Fail(status int, format string, args ...any) int {
	_, _ = fmt.Fprintf(p.Stderr, format+"\n", args...) // there is nowhere else to report it
	return status
}

// Path makes a name absolute. The empty name stays one that no file has.
func (p Process) Path(name string) string {
	if name == "" {
		return "/\x00"
	}
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(p.Dir, name)
}

// Open opens a file or a device, with the flags of package os.
func (p Process) Open(name string, flag int) (io.ReadWriteCloser, error) {
	switch name {
	case "":
		return nil, overlay.ErrNotExist
	case "/dev/null":
		return Stream{Reader: strings.NewReader(""), Writer: io.Discard}, nil
	case "/dev/zero":
		return Stream{Reader: zeros{}}, nil
	case "/dev/urandom", "/dev/random":
		return Stream{Reader: rand.Reader}, nil
	case "/dev/stdin":
		return Stream{Reader: p.Stdin}, nil
	case "/dev/stdout":
		return Stream{Writer: p.Stdout}, nil
	case "/dev/stderr":
		return Stream{Writer: p.Stderr}, nil
	}
	if stream, ok := p.Device(name); ok {
		return stream, nil
	}
	if strings.HasSuffix(name, "/") && flag&os.O_CREATE != 0 {
		return nil, overlay.ErrIsDir
	}
	file, err := p.Files.Open(p.Path(name), flag)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stream is an open device. Any of its parts may be missing.
type Stream struct {
	Reader io.Reader
	Writer io.Writer
	Closer io.Closer
}

func (s Stream) Read(p []byte) (int, error) {
	if s.Reader == nil {
		return 0, overlay.ErrBadFile
	}
	return s.Reader.Read(p)
}

func (s Stream) Write(p []byte) (int, error) {
	if s.Writer == nil {
		return 0, overlay.ErrBadFile
	}
	return s.Writer.Write(p)
}

// Close implements io.Closer.
func (s Stream) Close() error {
	if s.Closer == nil {
		return nil
	}
	return s.Closer.Close()
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// Yield lets timers and other jobs run. Under js/wasm nothing pre-empts a
// goroutine, so a loop that never called it would not meet its time limit.
func Yield() {
	if runtime.GOARCH == "wasm" {
		runtime.Gosched()
	}
}
