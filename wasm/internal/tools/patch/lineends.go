package patch

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// WithLineEnds undoes Plain for a text that has been edited since. A line that
// was not changed keeps its own ending, so a file with mixed endings changes only where it was edited.
func WithLineEnds(original, edited string) string {
	newline := Newline(original)
	if newline == "\r" || !strings.Contains(original, "\r\n") {
		return strings.ReplaceAll(edited, "\n", newline)
	}
	kept, lines := splitLines(original), splitLines(edited)
	var out strings.Builder
	done := 0
	for _, change := range lcs.DiffLines(splitLines(Plain(original)), lines) {
		out.WriteString(strings.Join(kept[done:change.Start], ""))
		out.WriteString(strings.ReplaceAll(strings.Join(lines[change.ReplStart:change.ReplEnd], ""), "\n", newline))
		done = change.End
	}
	return out.String() + strings.Join(kept[done:], "")
}
