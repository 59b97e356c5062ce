package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"buttercup/wasm/internal/exec/shell/overlay"
	"buttercup/wasm/internal/storage/vfs"
)

// chunk is as much as a Unix pipe holds.
const chunk = 64 << 10

// A call is a command while it runs.
type call struct {
	Process
	ctx  context.Context
	name string
	// args are those after the name; once parsed, only the operands.
	args  []string
	flags *pflag.FlagSet
	// status is the exit status so far, and errorStatus the one that an error sets.
	status, errorStatus int
	pending             []byte
	broken              error
	// room is how much more a Unix pipe would take, read or not. Until then its closing is no failure,
	// so that `set -o pipefail; ls | head -1` does not depend on who is quicker.
	room int
}

// Run runs the command that p names, if there is one.
func Run(ctx context.Context, p Process) (status int, ok bool) {
	run, ok := table[p.Args[0]]
	if !ok {
		return 0, false
	}
	c := &call{Process: p, ctx: ctx, name: p.Args[0], args: p.Args[1:], errorStatus: 1, room: chunk}
	defer func() {
		if fault := recover(); fault != nil { // in a pipeline's goroutine it would end the whole run
			status, ok = p.Fail(c.errorStatus, "%s: failed: %v", c.name, fault), true
		}
	}()
	if err := run(c); err != nil && !errors.Is(err, pflag.ErrHelp) {
		c.reportError("%v", err)
	}
	if c.flush(); c.broken != nil {
		return BrokenPipe, true
	}
	return c.status, true
}

// stopped says why there is no use in going on, if there is none.
func (c *call) stopped() error {
	if c.broken != nil {
		return c.broken
	}
	return c.ctx.Err()
}

// Write is standard output. It is held back until the command waits, reports an error or ends.
func (c *call) Write(p []byte) (int, error) {
	if c.pending = append(c.pending, p...); len(c.pending) >= chunk {
		c.flush()
	}
	return len(p), c.stopped()
}

func (c *call) print(texts ...string) {
	for _, text := range texts {
		c.pending = append(c.pending, text...)
	}
	_, _ = c.Write(nil) // a failure shows in stopped
}

func (c *call) printf(format string, args ...any) { c.print(fmt.Sprintf(format, args...)) }

func (c *call) printLines(lines []string) {
	for _, line := range lines {
		c.print(line, "\n")
	}
}

// printTo is print, unless a file is named.
func (c *call) printTo(name, text string) error {
	if name == "" {
		c.print(text)
		return nil
	}
	file, err := c.Open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	_, err = io.WriteString(file, text)
	return errors.Join(err, file.Close())
}

func (c *call) flush() {
	if len(c.pending) > 0 && c.broken == nil {
		_, err := c.Stdout.Write(c.pending)
		if c.room -= len(c.pending); c.room < 0 {
			c.broken = err
		}
	}
	c.pending = c.pending[:0]
	Yield()
}

func (c *call) reportError(format string, args ...any) {
	c.status = c.errorStatus
	if c.flush(); c.stopped() == nil {
		c.Fail(0, "%s: %s", c.name, fmt.Sprintf(format, args...))
	}
}

// exec runs another command with this one's output.
func (c *call) exec(args []string, stdin io.Reader) int {
	c.flush()
	p := c.Process
	p.Args, p.Stdin = args, stdin
	return p.Exec(c.ctx, p)
}

func (c *call) stat(name string) (overlay.Info, error) {
	info, err := c.Files.Stat(c.Path(name))
	if err == nil && !info.IsDir() && strings.HasSuffix(name, "/") {
		return info, overlay.ErrNotDir
	}
	return info, err
}

func (c *call) isFolder(name string) bool {
	info, err := c.stat(name)
	return err == nil && info.IsDir()
}

// input reads until the command is stopped. It first sends on what was printed, so that pipelines flow.
type input struct {
	io.ReadCloser
	call *call
}

func (in input) Read(p []byte) (int, error) {
	in.call.flush()
	if err := in.call.stopped(); err != nil {
		return 0, err
	}
	return in.ReadCloser.Read(p)
}

// read gives use the named file; "-" is standard input.
func (c *call) read(name string, use func(io.Reader) error) error {
	if name == "-" {
		name = "/dev/stdin"
	}
	file, err := c.Open(name, os.O_RDONLY)
	if err != nil {
		return err
	}
	return errors.Join(use(input{file, c}), file.Close())
}

// each reads the named files, or else standard input, and reports those that fail.
func (c *call) each(names []string, use func(name string, r io.Reader) error) {
	for _, name := range orStdin(names) {
		if err := c.read(name, func(r io.Reader) error { return use(name, r) }); err != nil {
			c.reportError("%s: %v", name, err)
		}
	}
}

func orStdin(names []string) []string {
	if len(names) == 0 {
		return []string{"-"}
	}
	return names
}

// eachLine is each for commands that work on lines of text, without their ends.
func (c *call) eachLine(names []string, use func(line string)) { c.eachRecord(names, "\n", use) }

func (c *call) eachRecord(names []string, end string, use func(record string)) {
	c.each(names, func(_ string, r io.Reader) (err error) {
		for record := range records(asText(r), end[0], &err) {
			use(strings.TrimSuffix(record, end))
		}
		return err
	})
}

func (c *call) allLines(names ...string) (lines []string) {
	c.eachLine(names, func(line string) { lines = append(lines, line) })
	return lines
}

func (c *call) contents(name string) (string, error) { return c.front(name, math.MaxInt) }

// front reads no more than the first bytes of a file, which may be endless.
func (c *call) front(name string, length int) (text string, err error) {
	err = c.read(name, func(r io.Reader) (err error) {
		text, err = readAll(io.LimitReader(r, int64(length)))
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

var errTooLarge = errors.New("the input is larger than the limit of " + vfs.Size(vfs.MaxFileSize))

func readAll(r io.Reader) (string, error) {
	var text strings.Builder
	n, err := copyAll(&text, io.LimitReader(r, vfs.MaxFileSize+1))
	if n > vfs.MaxFileSize {
		return "", errTooLarge
	}
	return text.String(), err
}

// asText reads what has a BOM as UTF-8 without one, and anything else as it is.
func asText(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// records yields r's records with their ends. A failure is left in failed.
func records(r io.Reader, end byte, failed *error) iter.Seq[string] {
	return func(yield func(string) bool) {
		buffered, done := buffer(r)
		defer done()
		var record []byte
		for {
			part, err := buffered.ReadSlice(end)
			if record = append(record, part...); len(record) > vfs.MaxFileSize {
				err = errTooLarge
			}
			switch {
			case err == bufio.ErrBufferFull:
				continue
			case err != nil && err != io.EOF:
				*failed = err
				return
			case len(record) == 0 || !yield(string(record)) || err == io.EOF:
				return
			}
			record = record[:0]
		}
	}
}

// terminator is the end of a record, with or without the flag that asks for NUL.
func terminator(zero bool) string {
	if zero {
		return "\x00"
	}
	return "\n"
}
