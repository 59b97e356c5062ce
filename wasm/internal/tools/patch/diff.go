package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// maxDiff bounds a diff, which is stored with the conversation and drawn in the page.
const maxDiff = 100 << 10

const notShown = " more lines are not shown\n"

// Change describes how one text differs from another.
type Change struct {
	// Diff is a unified diff; empty if no line differs. A very long one is cut, and its last line says so.
	Diff           string
	Added, Removed int
}

// Summary gives the counts, as "+3 −1".
func (c Change) Summary() string { return fmt.Sprintf("+%d −%d", c.Added, c.Removed) }

// Diff compares two versions of a file by line, ignoring line endings. The
// search is bounded, so hundreds of scattered changes give a correct diff that
// may not be the shortest.
func Diff(path, before, after string) Change {
	before, after = Plain(before), Plain(after)
	edits := udiff.Lines(before, after)
	var change Change
	for _, edit := range edits {
		change.Added += CountLines(edit.New)
		change.Removed += CountLines(before[edit.Start:edit.End])
	}
	change.Diff, _ = udiff.ToUnified("a/"+path, "b/"+path, before, edits, udiff.DefaultContextLines) // its own edits always fit
	if len(change.Diff) > maxDiff {
		cut := strings.LastIndexByte(change.Diff[:maxDiff], '\n') + 1
		change.Diff = fmt.Sprintf("%s\\ %d%s", change.Diff[:cut], CountLines(change.Diff[cut:]), notShown)
	}
	return change
}

// SameChange reports whether two diffs remove and add the same lines, wherever those are. One that was cut cannot be told.
func SameChange(a, b string) bool {
	changed := func(diff string) []string {
		return slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool { return line == "" || line[0] == ' ' || line[0] == '@' })
	}
	return !strings.Contains(a, notShown) && slices.Equal(changed(a), changed(b))
}

// CountLines counts lines as an editor numbers them, without the empty one after a final line feed.
func CountLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}
