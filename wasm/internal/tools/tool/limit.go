package tool

import (
	"fmt"
	"strings"
)

// Limit is the most that one result may put before a model.
type Limit struct{ Lines, Bytes int }

// LimitFor gives a result about an eighth of a window, and never more than 2,000
// lines or 50 KB. A window of 0 is unknown, and taken to be large.
func LimitFor(window int) Limit {
	limit := Limit{Lines: 2000, Bytes: 50 << 10}
	if window > 0 {
		limit.Bytes = min(limit.Bytes, max(window/2, 1500))
	}
	return limit
}

// Long is the limit for a text that is of no use in part, such as a skill: about half of the window, up to 200 KB.
func (l Limit) Long() Limit { return Limit{Lines: 4 * l.Lines, Bytes: 4 * l.Bytes} }

// noteRoom is kept free for the note that says what was cut.
const noteRoom = 200

// Cut shortens text to the limit, on a line where there is one, and says how to get the rest.
func (l Limit) Cut(text string) string {
	total := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	// A tool that pages itself fills the limit and then adds a line or two of its own.
	if len(text) <= l.Bytes+noteRoom && total <= l.Lines+2 {
		return text
	}
	room, end, shown := l.Bytes-noteRoom, 0, 0
	for line := range strings.Lines(text) {
		if end+len(line) > room || shown == l.Lines-1 {
			break
		}
		end, shown = end+len(line), shown+1
	}
	head := text[:end]
	if end < room/2 && shown < l.Lines-1 { // one long line: better a part of it than nothing
		head = strings.ToValidUTF8(text[:room], "") + "\n"
	}
	return fmt.Sprintf("%s[Cut: this is %d of %d bytes (%d of %d lines). For the rest, ask for less at a time: "+
		"a narrower pattern, a range of lines, or print only a part.]", head, len(head), len(text), shown, total)
}
