package patch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// rewriter applies an edit inside a match. What the model only quoted as
// context keeps the file's bytes, so a near match does not straighten quotes or
// trim lines that the edit was not about.
type rewriter struct {
	old, new []string
	changes  []lcs.Diff
	newline  string
	// theirs and ours are one step of indentation in the edit and in the file; both empty unless re-indenting.
	theirs, ours string
}

func newRewriter(text string, e Edit, reindent bool) rewriter {
	r := rewriter{old: splitLines(e.Old), new: splitLines(e.New), newline: Newline(text)}
	r.changes = lcs.DiffLines(r.old, r.new)
	if reindent {
		r.theirs, r.ours = indentStep(e.Old+"\n"+e.New), indentStep(text)
	}
	return r
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

func (r rewriter) rewrite(match string) string {
	found := splitLines(match)
	for len(found) < len(r.old) {
		found = append(found, "") // the quote ends in blanks that the file lacks
	}
	newline := r.newline
	if strings.Contains(match, "\n") {
		newline = Newline(match)
	}
	var out strings.Builder
	done := 0
	for _, change := range r.changes {
		out.WriteString(strings.Join(found[done:change.Start], ""))
		if change.Start > done && !strings.HasSuffix(found[change.Start-1], "\n") {
			out.WriteString(newline) // the match ended the file, and lines are added after it
		}
		have := strings.Join(found[change.Start:change.End], "")
		old := r.adapt(r.old[change.Start:change.End], change.Start, found, newline)
		out.WriteString(keepEnds(have, old, r.adapt(r.new[change.ReplStart:change.ReplEnd], change.Start, found, newline)))
		done = change.End
	}
	out.WriteString(strings.Join(found[done:], ""))
	return out.String()
}

// adapt joins lines of the edit that stand at index at, in the file's indentation and line ending.
func (r rewriter) adapt(lines []string, at int, found []string, newline string) string {
	var out strings.Builder
	for i, line := range lines {
		if r.ours != "" && strings.TrimSpace(line) != "" {
			line = r.indent(indentOf(line), at+i, found) + strings.TrimLeft(line, " \t")
		}
		out.WriteString(strings.Replace(line, "\n", newline, 1))
	}
	return out.String()
}

// indent translates an indentation of the edit's into the file's, going by the
// quoted line that is closest to it in depth and then in place.
func (r rewriter) indent(theirs string, at int, found []string) string {
	guide, best := 0, -1
	for i, line := range r.old {
		distance := abs(len(indentOf(line))-len(theirs))*(len(r.old)+len(r.new)) + abs(i-at)
		if strings.TrimSpace(line) != "" && (best < 0 || distance < best) {
			guide, best = i, distance
		}
	}
	ours, deeper := indentOf(found[guide]), len(theirs)-len(indentOf(r.old[guide]))
	steps, rest := abs(deeper)/len(r.theirs), abs(deeper)%len(r.theirs)
	if deeper < 0 {
		return ours[:max(0, len(ours)-steps*len(r.ours)-rest)]
	}
	return ours + strings.Repeat(r.ours, steps) + strings.Repeat(" ", rest)
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentStep returns the most common difference in indentation between neighbouring lines.
func indentStep(text string) string {
	step, counts := "    ", map[string]int{}
	last, started := "", false
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		short, long := last, indentOf(line)
		if last = long; len(short) > len(long) {
			short, long = long, short
		}
		if difference := long[len(short):]; started && difference != "" && difference != " " {
			if difference[0] == '\t' {
				difference = "\t"
			}
			if counts[difference]++; counts[difference] > counts[step] {
				step = difference
			}
		}
		started = true
	}
	return step
}

// keepEnds returns wanted, spelt as in have for as long as it agrees with old at either end.
func keepEnds(have, old, wanted string) string {
	// Blanks at the end that the quote lacks stay, except where they would undo a new line continuation.
	blanks, ending := "", trailing(old)
	continues := strings.HasSuffix(wanted, `\`+ending) && !strings.HasSuffix(old, `\`+ending)
	if ending != old && ending != wanted && ending == trailing(wanted) && !continues {
		blanks = trailing(have)
		have, old, wanted = strings.TrimSuffix(have, blanks), strings.TrimSuffix(old, ending), strings.TrimSuffix(wanted, ending)
	}
	head := agree(&have, &old, &wanted, utf8.DecodeRuneInString, func(s string, n int) string { return s[n:] })
	tail := agree(&have, &old, &wanted, utf8.DecodeLastRuneInString, func(s string, n int) string { return s[:len(s)-n] })
	slices.Reverse(tail)
	return string(head) + wanted + string(tail) + blanks
}

func trailing(text string) string { return text[len(strings.TrimRightFunc(text, unicode.IsSpace)):] }

// agree takes characters off one end of all three texts while they match, and returns those of have.
func agree(have, old, wanted *string, peek func(string) (rune, int), drop func(string, int) string) (kept []rune) {
	for {
		h, hSize := peek(*have)
		o, oSize := peek(*old)
		w, wSize := peek(*wanted)
		if h == utf8.RuneError || o != w || foldRune(h) != foldRune(o) {
			return kept
		}
		kept = append(kept, h)
		*have, *old, *wanted = drop(*have, hSize), drop(*old, oSize), drop(*wanted, wSize)
	}
}

func abs(n int) int { return max(n, -n) }
