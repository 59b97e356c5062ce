package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
)

var inPlaceWithSuffix = regexp.MustCompile(`^-([nErsz]*)i(.+)$`)

func sedCommand(c *call) error {
	quiet, separate, zero := c.on("n quiet"), c.on("s separate"), c.on("z null-data")
	ere, ereToo := c.on("E regexp-extended"), c.on("r")
	scripts, files, suffix := c.texts("e expression"), c.texts("f file"), c.text("i in-place", "")
	c.flags.Lookup("in-place").NoOptDefVal = "\x00"
	c.accept("u unbuffered")
	c.args = spellInPlace(c.args)
	if err := c.parse(0); err != nil {
		return err
	}
	if len(*scripts)+len(*files) == 0 {
		if len(c.args) == 0 {
			return errors.New("give a script")
		}
		*scripts, c.args = c.args[:1:1], c.args[1:]
	}
	for _, name := range *files {
		script, err := c.contents(name)
		if err != nil {
			return err
		}
		*scripts = append(*scripts, strings.ReplaceAll(script, "\r\n", "\n"))
	}
	d := basic
	if *ere || *ereToo {
		d = extended
	}
	program, err := parseSed(strings.Join(*scripts, "\n"), d)
	if err != nil {
		return err
	}
	s := &sed{call: c, program: program, quiet: *quiet, end: terminator(*zero), out: c}
	if err := s.openOutputs(); err != nil {
		return err
	}
	if *suffix != "" && len(c.args) == 0 {
		return errors.New("no input files")
	}
	c.errorStatus = 2
	if *suffix == "" && !*separate || len(c.args) == 0 {
		s.run(s.lines(c.args))
		return nil
	}
	for _, name := range c.args {
		switch {
		case s.quit:
		case *suffix == "":
			s.run(s.lines([]string{name}))
		default:
			if err := s.rewrite(name, strings.Trim(*suffix, "\x00")); err != nil {
				c.reportError("can't edit %s: %v", name, err)
			}
		}
	}
	return nil
}

// spellInPlace reads -i.bak, which is no run of flags, and the -i "" of macOS.
func spellInPlace(args []string) (spelt []string) {
	for i, arg := range args {
		if parts := inPlaceWithSuffix.FindStringSubmatch(arg); parts != nil {
			spelt = append(spelt, "-u"+parts[1], "--in-place="+parts[2])
		} else if arg != "" || i == 0 || args[i-1] != "-i" || i+2 >= len(args) {
			spelt = append(spelt, arg)
		}
	}
	return spelt
}

// sed is a script at work.
type sed struct {
	*call
	program []*instruction
	quiet   bool
	end     string
	out     io.Writer
	outputs map[string]io.Writer

	next                   func() (string, bool)
	ahead                  *string
	line                   int
	space, hold            string
	appended               []string
	lastUsed               *regex
	replaced, quit, failed bool
	// unended says that the input's last line had no end; owed, that the output's has none so far.
	unended, owed bool
}

func (s *sed) openOutputs() error {
	s.outputs = map[string]io.Writer{"/dev/stdout": s.call}
	for _, in := range s.program {
		if in.name != 'r' && in.file != "" && s.outputs[in.file] == nil {
			file, err := s.Open(in.file, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
			if err != nil {
				return fmt.Errorf("couldn't open file %s: %w", in.file, err)
			}
			s.outputs[in.file] = file
		}
	}
	return nil
}

func (s *sed) lines(names []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range orStdin(names) {
			more := true
			err := s.read(name, func(r io.Reader) (err error) {
				records(asText(r), s.end[0], &err)(func(line string) bool {
					more = yield(line)
					return more
				})
				return err
			})
			if !more {
				return
			}
			if err != nil {
				s.reportError("can't read %s: %v", name, err)
			}
		}
	}
}

// rewrite edits a file in place, and keeps its encoding.
func (s *sed) rewrite(name, suffix string) error {
	original, err := s.Files.ReadFile(s.Path(name))
	if err != nil {
		return err
	}
	if suffix != "" {
		if err := s.Files.WriteFile(s.Path(name+suffix), original); err != nil {
			return err
		}
		s.Files.MarkCopy(s.Path(name), s.Path(name+suffix))
	}
	text, encoding, notText := vfs.Decode(original)
	if notText != nil {
		text = string(original)
	}
	var edited strings.Builder
	s.out, s.owed = &edited, false
	s.runOver(func() (line string, ok bool) {
		end := cmp.Or(strings.Index(text, s.end)+1, len(text))
		line, text = text[:end], text[end:]
		return line, end > 0
	})
	if s.stopped() != nil || s.failed {
		return nil
	}
	data, err := encoding.Encode(edited.String())
	if err != nil {
		return err
	}
	return s.Files.WriteFile(s.Path(name), data)
}

func (s *sed) run(lines iter.Seq[string]) {
	next, stop := iter.Pull(lines)
	defer stop()
	s.runOver(next)
}

func (s *sed) runOver(next func() (string, bool)) {
	s.next = next
	for _, in := range s.program {
		in.opened, in.open = 0, in.from.isLine() && in.from.line == 0
	}
	for s.line = 0; !s.quit && s.advance(); {
		if s.execute() && !s.quiet {
			s.emitSpace()
		}
		s.emitAppended()
	}
}

// atEnd looks ahead only when asked, so that `sed 1q` does not wait for a second line.
func (s *sed) atEnd() bool {
	if s.ahead == nil {
		if line, ok := s.next(); ok {
			s.ahead = &line
		}
	}
	return s.ahead == nil
}

// advance reads the next line into the pattern space.
func (s *sed) advance() bool {
	if s.stopped() != nil || s.atEnd() {
		return false
	}
	line, ended := strings.CutSuffix(*s.ahead, s.end)
	s.space, s.unended, s.ahead, s.replaced = line, !ended, nil, false
	s.line++
	return true
}

func (s *sed) emit(text string) {
	if s.owed {
		text, s.owed = s.end+text, false
	}
	_, _ = io.WriteString(s.out, text) // a failure shows in stopped
}

func (s *sed) emitSpace() {
	if s.unended {
		s.emit(s.space)
		s.owed = true
	} else {
		s.emit(s.space + s.end)
	}
}

func (s *sed) emitAppended() {
	for _, text := range s.appended {
		s.emit(text)
	}
	s.appended = nil
}
