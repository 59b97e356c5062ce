package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	maxDepth = 200
	// maxProblems is how many lines may be unreadable before the file is taken for no trace at all.
	maxProblems = 10_000
)

// file is a trace as JSON values: one a line, or documents of many lines, or both.
type file struct {
	values   []located
	problems []trace.Problem
	byLine   bool // a line has been a whole value, so a line that is not is damaged
}

type located struct {
	line  int
	value Value
}

// split finds a file's values. It does not use vfs.Text, which refuses a whole
// file for one bad byte, such as the half character that ends a cut-off line.
func split(data []byte) (*file, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	text = withoutNaN(text)
	f := &file{}
	for line := 1; len(text) > 0; {
		if len(f.problems) > maxProblems {
			return nil, f.explain(fmt.Errorf("more than %d of its lines are not JSON", maxProblems))
		}
		used := f.next(text, line)
		line += bytes.Count(text[:used], []byte("\n"))
		text = text[used:]
	}
	if len(f.values) > 0 {
		return f, nil
	}
	if _, err := vfs.Text(data); err != nil {
		return nil, err
	}
	if len(f.problems) == 0 {
		return nil, errors.New("it is empty")
	}
	return nil, f.explain(errors.New("it holds no JSON"))
}

// next reads the line or the document at the start of text, and returns its length.
func (f *file) next(text []byte, line int) int {
	whole, rest := cutLine(text)
	first := trim(whole)
	if len(first) == 0 {
		return len(whole)
	}
	if value, ok := decode(first); ok {
		f.add(first, value, line)
		f.byLine = true
		return len(whole)
	}
	opens := first[0] == '{' || first[0] == '['
	following, _ := cutLine(bytes.TrimLeft(rest, " \t\n"))
	_, standsAlone := decode(trim(following))
	continues := len(following) == 0 || string(first) == "[" || !standsAlone && bytes.ContainsAny(first[len(first)-1:], "{[,")
	if opens && continues && !f.byLine {
		start := bytes.Index(whole, first)
		return start + f.document(text[start:], line)
	}
	if _, _, err := decodeStart(first); len(following) == 0 && opens && errors.Is(err, io.ErrUnexpectedEOF) {
		f.skip(line, cutOff)
	} else {
		f.skip(line, damaged)
	}
	return len(whole)
}

// Why a line is left out.
const (
	cutOff  = "is cut off"
	damaged = "is damaged: it is not valid JSON"
)

func (f *file) skip(line int, why string) {
	f.problems = append(f.problems, trace.Problem{Source: fmt.Sprintf("line %d", line), Text: why})
}

// add keeps a value, unless its text breaks a rule that JSON does not.
func (f *file) add(text []byte, value Value, line int) {
	if !utf8.Valid(text) {
		bad := slices.IndexFunc(bytes.Split(text, []byte("\n")), func(l []byte) bool { return !utf8.Valid(l) })
		f.skip(line+bad, "is not UTF-8 text; save the file as UTF-8")
	} else if _, _, depth := brackets(text); depth > maxDepth {
		f.skip(line, fmt.Sprintf("is nested more than %d deep, which is the limit", maxDepth))
	} else {
		f.values = append(f.values, located{line, value})
	}
}

func cutLine(text []byte) (line, rest []byte) {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1], text[end+1:]
	}
	return text, nil
}

// trim also drops the byte order mark that joining files leaves inside one.
func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\xef\xbb\xbf")))
}

// explain adds the first problem, which is often the cause of a failure.
func (f *file) explain(err error) error {
	if len(f.problems) == 0 {
		return err
	}
	return fmt.Errorf("%w (%s)", err, f.problems[0])
}

func (f *file) first() Value { return f.values[0].value }

// records unwraps lists, and objects that only carry a list, as far as an adapter needs.
func (f *file) records(a Adapter) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, at := range f.values {
			source, list := fmt.Sprintf("line %d", at.line), at.value
			if !list.IsList() && !a.recognises(list) {
				list = list.Get("messages", "traj", "history", "runs", "values.messages")
			}
			if !list.IsList() {
				if !yield(source, at.value) {
					return
				}
				continue
			}
			if source += ", "; len(f.values) == 1 {
				source = ""
			}
			for i, item := range list.List() {
				item.around = at.value.raw
				if !yield(fmt.Sprintf("%sitem %d", source, i+1), item) {
					return
				}
			}
		}
	}
}
