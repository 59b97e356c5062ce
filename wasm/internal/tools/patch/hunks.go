package patch

import (
	"errors"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Context is how many unchanged lines are shown around a hunk. Changes whose context would meet are one hunk.
const Context = 3

// refinements bounds how often the lines that one bounded search gave up on are searched again.
const refinements = 200

// Why a hunk cannot be reverted.
var (
	ErrReverted   = errors.New("it is already as it was")
	ErrOverlapped = errors.New("those lines have changed since")
)

// Splice replaces the lines Start to End of one text by the lines ReplStart to ReplEnd of another.
type Splice = lcs.Diff

// Hunk is some splices that lie close together. Its own Splice spans them all.
type Hunk struct {
	Splice
	Splices []Splice
}

// Comparison is how one text became another, in hunks that can be taken back one by one. Line ends count as no difference.
type Comparison struct {
	// Before and After are lines, each ending in a line feed unless it ends the text without one.
	Before, After []string
	Hunks         []Hunk
	original      string
}

// Splices lists those of all hunks.
func (c Comparison) Splices() (all []Splice) {
	for _, hunk := range c.Hunks {
		all = append(all, hunk.Splices...)
	}
	return all
}

// Compare finds the hunks.
func Compare(before, after string) Comparison {
	c := Comparison{Before: splitLines(Plain(before)), After: splitLines(Plain(after)), original: before}
	for _, e := range splices(c.Before, c.After) {
		if n := len(c.Hunks); n == 0 || e.Start-c.Hunks[n-1].End > 2*Context {
			c.Hunks = append(c.Hunks, Hunk{Splice: e})
		}
		h := &c.Hunks[len(c.Hunks)-1]
		h.End, h.ReplEnd, h.Splices = e.End, e.ReplEnd, append(h.Splices, e)
	}
	return c
}

// splices is lcs.DiffLines, which leaves the middle of a text with many changes as one replacement, applied again to that middle.
func splices(a, b []string) (found []Splice) {
	budget := refinements
	var refine func(Splice)
	refine = func(whole Splice) {
		for _, e := range lcs.DiffLines(a[whole.Start:whole.End], b[whole.ReplStart:whole.ReplEnd]) {
			e = Splice{Start: whole.Start + e.Start, End: whole.Start + e.End, ReplStart: whole.ReplStart + e.ReplStart, ReplEnd: whole.ReplStart + e.ReplEnd}
			if e == whole || budget == 0 || min(e.End-e.Start, e.ReplEnd-e.ReplStart) <= 2*Context {
				found = append(found, e)
			} else {
				budget--
				refine(e)
			}
		}
	}
	refine(Splice{End: len(a), ReplEnd: len(b)})
	return found
}

// Later is a comparison beside what its second text has become since.
type Later struct {
	Comparison
	text                  string
	lines                 []string
	fromBefore, fromAfter []Splice
}

// Since follows the hunks into a later text.
func (c Comparison) Since(now string) Later {
	lines := splitLines(Plain(now))
	return Later{c, now, lines, splices(c.Before, lines), splices(c.After, lines)}
}

// Check says why a hunk, by its index, cannot be reverted: ErrReverted or ErrOverlapped.
func (l Later) Check(hunk int) error {
	h := l.Hunks[hunk]
	_, isBefore := follow(l.fromBefore, h.Start, h.End)
	at, isAfter := follow(l.fromAfter, h.ReplStart, h.ReplEnd)
	if isBefore && isAfter && len(l.fromAfter) > 0 {
		// Among lines that repeat, both can seem to be there. The hunk is if taking it back leads towards the first text.
		back := slices.Concat(l.lines[:at], l.Before[h.Start:h.End], l.lines[at+h.ReplEnd-h.ReplStart:])
		isAfter = distance(splices(l.Before, back)) < distance(l.fromBefore)
	}
	switch {
	case isAfter:
		return nil
	case isBefore:
		return ErrReverted
	}
	return ErrOverlapped
}

// follow gives the place of some lines after splices, unless one touches them. No lines at all are a place between two, which must both be there.
func follow(splices []Splice, start, end int) (at int, untouched bool) {
	at = start
	for _, e := range splices {
		switch {
		case e.Start < end && start < e.End, start == end && e.Start <= start && start <= e.End:
			return 0, false
		case e.End <= start:
			at = start + e.ReplEnd - e.End
		}
	}
	return at, true
}

func distance(splices []Splice) (lines int) {
	for _, e := range splices {
		lines += e.End - e.Start + e.ReplEnd - e.ReplStart
	}
	return lines
}

// Revert takes back hunks that have passed Check, by their indexes in rising order. No other byte changes. The lines
// that come back have their own line ends, unless the file's have been converted since.
func (l Later) Revert(hunks ...int) string {
	old, now, newline := ownLines(l.original), ownLines(l.text), Newline(l.text)
	if !strings.ContainsAny(l.text, "\r\n") {
		newline = Newline(l.original)
	}
	converted := newline != Newline(l.original) && (newline == "\r" || Newline(l.original) == "\r" || !isMixed(l.original) && !isMixed(l.text))
	var out strings.Builder
	done := 0
	for _, i := range hunks {
		h := l.Hunks[i]
		at, _ := follow(l.fromAfter, h.ReplStart, h.ReplEnd)
		back := strings.Join(old[h.Start:h.End], "")
		if converted {
			back = strings.ReplaceAll(strings.Join(l.Before[h.Start:h.End], ""), "\n", newline)
		}
		out.WriteString(strings.Join(now[done:at], "") + back)
		if done = at + h.ReplEnd - h.ReplStart; back != "" && done < len(now) && !strings.HasSuffix(l.Before[h.End-1], "\n") {
			out.WriteString(newline) // it was the last line, and is so no longer
		}
	}
	return out.String() + strings.Join(now[done:], "")
}

// ownLines is the lines of Plain, with the ends that they have in the text.
func ownLines(text string) []string {
	if Newline(text) != "\r" {
		return splitLines(text)
	}
	lines := strings.SplitAfter(text, "\r")
	return lines[:CountLines(Plain(text))]
}

func isMixed(text string) bool {
	pairs := strings.Count(text, "\r\n")
	return pairs > 0 && pairs < strings.Count(text, "\n")
}
