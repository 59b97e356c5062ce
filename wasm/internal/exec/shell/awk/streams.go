package awk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
)

type streams struct {
	// current is the operand being read, and operand its place in ARGV.
	current  *stream
	operand  int
	anyInput bool
	opened   []*stream
}

// A stream is a file or a command, open for reading or for writing.
type stream struct {
	name   string
	next   func() (string, bool)
	writer io.Writer
	close  func() int
}

var errFullPipe = errors.New("more goes through a pipe than the limit of 64 MB")

// pipe holds all that goes to or comes from a command, since the two sides do not run at once.
type pipe struct{ held bytes.Buffer }

func (p *pipe) Write(data []byte) (int, error) {
	if p.held.Len()+len(data) > maxString {
		return 0, errFullPipe
	}
	return p.held.Write(data)
}

func (m *machine) write(to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	check(err)
}

// records reads by RS, as it is at each call.
func (m *machine) records(name string, r io.Reader) func() (string, bool) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxString)
	scanner.Split(m.cutRecord)
	return func() (string, bool) {
		m.tick()
		ok := scanner.Scan()
		if err := scanner.Err(); err != nil {
			fail("%s: %w", name, err)
		}
		return scanner.Text(), ok
	}
}

func (m *machine) cutRecord(data []byte, atEnd bool) (int, []byte, error) {
	separator, start := m.text(m.rs.value), 0
	if separator == "" {
		separator, start = `\n\n+|\n$`, len(data)-len(bytes.TrimLeft(data, "\n"))
	}
	rest := data[start:]
	if len(separator) == 1 {
		if at := bytes.IndexByte(rest, separator[0]); at >= 0 {
			return at + 1, rest[:at], nil
		}
	} else if at := m.regexp(separator).FindIndex(rest); at != nil && at[1] > at[0] && (atEnd || at[1] < len(rest)) {
		return start + at[1], rest[:at[0]], nil
	}
	if atEnd && len(rest) > 0 {
		return len(data), rest, nil
	}
	return 0, nil, nil
}

func (m *machine) openFile(name string) (*stream, error) {
	file, err := m.Read(name)
	if err != nil {
		return nil, err
	}
	return &stream{name: name, next: m.records(name, file), close: closing(file)}, nil
}

func closing(file io.Closer) func() int {
	return func() int { check(file.Close()); return 0 }
}

// nextRecord reads on through the operands.
func (m *machine) nextRecord() (string, bool) {
	for m.current != nil || m.openOperand() {
		if line, ok := m.current.next(); ok {
			m.nr.value, m.fnr.value = num(m.nr.number()+1), num(m.fnr.number()+1)
			return line, true
		}
		m.closeInput()
	}
	return "", false
}

func (m *machine) openOperand() bool {
	name := ""
	for name == "" && m.operand+1 < m.global("ARGC").integer() {
		m.tick()
		m.operand++
		if e := m.global("ARGV").array().entries[strconv.Itoa(m.operand)]; e != nil && !m.assign(m.text(e.value)) {
			name = m.text(e.value)
		}
	}
	if name == "" && m.anyInput {
		return false
	} else if name == "" {
		name = "-"
	}
	var err error
	if m.current, err = m.openFile(name); err != nil {
		fail("%s: %w", name, err)
	}
	m.global("FILENAME").value, m.fnr.value, m.anyInput = str(name), num(0), true
	return true
}

func (m *machine) closeInput() {
	if open := m.current; open != nil {
		m.current = nil
		open.close()
	}
}

func (m *machine) find(name string, writing bool) *stream {
	for _, s := range m.opened {
		if s.name == name && (s.writer != nil) == writing {
			return s
		}
	}
	return nil
}

// source is what getline reads, or nil if it cannot be opened.
func (m *machine) source(how, name string) *stream {
	s := m.find(name, false)
	switch {
	case s != nil:
		return s
	case how == "|":
		var out pipe
		status := m.shell(name, nil, &out)
		s = &stream{name: name, next: m.records(name, &out.held), close: func() int { return status }}
	default:
		if s, _ = m.openFile(name); s == nil {
			return nil
		}
	}
	m.opened = append(m.opened, s)
	return s
}

func (m *machine) output(how, name string) io.Writer {
	s := m.find(name, true)
	switch {
	case s != nil:
		return s.writer
	case how == "|":
		var in pipe
		s = &stream{name: name, writer: &in, close: func() int { return m.shell(name, &in.held, nil) }}
	case name == "/dev/stdout":
		return m.Stdout
	case name == "/dev/stderr":
		return m.Stderr
	default:
		file, err := m.Open(name, os.O_WRONLY|os.O_CREATE|map[string]int{">": os.O_TRUNC, ">>": os.O_APPEND}[how])
		if err != nil {
			fail("%s: %w", name, err)
		}
		s = &stream{name: name, writer: file, close: closing(file)}
	}
	m.opened = append(m.opened, s)
	return s.writer
}

func (m *machine) shell(command string, stdin io.Reader, stdout io.Writer) int {
	status := m.Shell(command, stdin, stdout)
	check(m.Stopped())
	return status
}

func (m *machine) close(name string) int {
	status := -1
	for _, writing := range []bool{true, false} {
		if s := m.find(name, writing); s != nil {
			m.opened = slices.DeleteFunc(m.opened, func(other *stream) bool { return other == s })
			status = s.close()
		}
	}
	return status
}

func (m *machine) closeAll() {
	for m.closeInput(); len(m.opened) > 0; {
		m.close(m.opened[0].name)
	}
}
