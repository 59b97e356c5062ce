// Package patch changes text the way a model asks for it, forgiving what a
// model cannot see, and describes changes as diffs.
package patch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/problem"
)

// Edit asks for Old to become New. Both are literal.
type Edit struct {
	Old, New string
	// All replaces every occurrence; without it there must be exactly one.
	All bool
	// Exact turns near matches off.
	Exact bool
	// MaxSize, unless 0, refuses a longer result before it is built.
	MaxSize int
}

// Outcome is an applied Edit.
type Outcome struct {
	Text  string
	Count int
	Line  int // of the first replacement, from 1
	// Ignored names what a near match overlooked. It is empty for an exact one.
	Ignored string
}

// span is a range of bytes of the original text.
type span struct{ start, end int }

// level is one way to look for a text. Its find stops after limit hits, unless limit is 0.
type level struct {
	ignores  string
	find     func(text, old string, limit int) []span
	reindent bool
}

// levels go from strict to loose. The first with a hit decides, so a loose
// level never makes an exact match ambiguous.
func levels() []level {
	return []level{
		{find: findExact},
		{find: findFolded(false)}, // read hides line ends, so there is nothing to tell the model
		{find: findFolded(true), ignores: "trailing blanks and the kind of quotes, dashes and spaces"},
		{find: findLines, ignores: "indentation", reindent: true},
	}
}

// maxListed is how many hits an ambiguous edit's error lists.
const maxListed = 10

// Apply makes the edit. Bytes outside the match never change, and new lines get
// the file's own line ending. An error is written for the model to act on.
func (e Edit) Apply(text string) (Outcome, error) {
	if Newline(text) == "\r" {
		out, err := e.Apply(Plain(text))
		out.Text = strings.ReplaceAll(out.Text, "\n", "\r")
		return out, err
	}
	e.Old, e.New = tidy(e.Old), tidy(e.New)
	switch e.Old {
	case "":
		return Outcome{}, errors.New("old_string is empty: quote the text to replace, or use write to create or append")
	case e.New:
		return Outcome{}, errors.New("old_string and new_string are the same, so nothing would change")
	}
	if hits, how := e.find(text); len(hits) > 0 {
		return e.splice(text, hits, how)
	}
	if margin := marginOf(e.Old); margin != nil && !e.Exact {
		bare := e
		bare.Old = margin.ReplaceAllString(e.Old, "")
		if hits, how := bare.find(text); len(hits) > 0 && startLines(text, hits) {
			var err error
			if bare.New, err = e.unnumbered(margin); err != nil {
				return Outcome{}, err
			}
			how.ignores = "pasted line numbers"
			return bare.splice(text, hits, how)
		}
	}
	return Outcome{}, miss(Plain(text), e)
}

func tidy(quoted string) string {
	return strings.ReplaceAll(strings.TrimPrefix(quoted, "\ufeff"), "\r\n", "\n")
}

func (e Edit) find(text string) ([]span, level) {
	limit := maxListed + 1
	if e.All {
		limit = 0
	}
	for _, how := range levels() {
		if hits := how.find(text, e.Old, limit); len(hits) > 0 || e.Exact {
			return hits, how
		}
	}
	return nil, level{}
}

func (e Edit) splice(text string, hits []span, how level) (Outcome, error) {
	if len(hits) > 1 && !e.All {
		return Outcome{}, ambiguous(text, hits)
	}
	if size := len(text) + len(hits)*(len(e.New)-len(e.Old)); e.MaxSize > 0 && size > e.MaxSize {
		return Outcome{}, fmt.Errorf("the result would be %d bytes, over the limit of %d for one file", size, e.MaxSize)
	}
	rewriter := newRewriter(text, e, how.reindent)
	var out strings.Builder
	done, count := 0, 0
	for _, hit := range hits {
		if hit.start < done {
			continue // overlaps the one just replaced
		}
		out.WriteString(text[done:hit.start])
		out.WriteString(rewriter.rewrite(text[hit.start:hit.end]))
		done, count = hit.end, count+1
	}
	out.WriteString(text[done:])
	return Outcome{Text: out.String(), Count: count, Line: problem.LineAt(text, hits[0].start), Ignored: how.ignores}, nil
}

func ambiguous(text string, hits []span) error {
	var lines []string
	for _, hit := range hits[:min(len(hits), maxListed)] {
		lines = append(lines, strconv.Itoa(problem.LineAt(text, hit.start)))
	}
	if len(hits) > maxListed {
		lines = append(lines, "and more")
	}
	return fmt.Errorf("old_string matches in several places (lines %s): include more of the lines around "+
		"the one you mean, or set replace_all", strings.Join(lines, ", "))
}

// Newline returns the text's line ending, going by its first line. A lone
// carriage return counts only in a text that has no line feed.
func Newline(text string) string {
	switch at := strings.IndexByte(text, '\n'); {
	case at > 0 && text[at-1] == '\r':
		return "\r\n"
	case at < 0 && strings.IndexByte(text, '\r') >= 0:
		return "\r"
	}
	return "\n"
}

// Plain returns the text with every line ending as a line feed.
func Plain(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	if Newline(text) == "\r" {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
