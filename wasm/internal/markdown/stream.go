package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/text"
)

// An unfinished block over longBlock bytes is rendered again only once it has
// grown by a regrowth-th, which keeps the cost of one endless block linear too.
const (
	longBlock = 4 << 10
	regrowth  = 32
)

// Stream renders a reply as it arrives. The zero value is ready to use. When
// the reply is complete, Render gives its final form.
type Stream struct {
	pending  []byte // the text after the last settled block
	open     string // the HTML of pending[:rendered]
	rendered int
}

// Write adds text. It returns the HTML of the blocks that the text finished,
// which is never returned again, and the HTML of the unfinished rest, which
// replaces that of the previous call.
func (s *Stream) Write(text string) (settled, open string) {
	s.pending = append(s.pending, text...)
	if s.rendered > longBlock && len(s.pending)-s.rendered < s.rendered/regrowth {
		return "", s.open
	}
	if cut := finished(s.pending); cut > 0 {
		settled, s.pending = Render(string(s.pending[:cut])), s.pending[cut:]
	}
	s.open, s.rendered = Render(string(s.pending)), len(s.pending)
	return settled, s.open
}

// finished returns where the last top-level block that follows a blank line
// starts: no later text changes the blocks before it. The incomplete last line
// is ignored, because "2" may yet become the list item "2. ".
func finished(source []byte) int {
	source = source[:bytes.LastIndexByte(source, '\n')+1]
	document := engine().Parser().Parse(text.NewReader(source))
	for block := document.LastChild(); block != nil; block = block.PreviousSibling() {
		if block.Pos() <= 0 || block.Pos() > len(source) {
			continue
		}
		start := bytes.LastIndexByte(source[:block.Pos()], '\n') + 1
		if before := source[:start]; bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n")) {
			return start
		}
	}
	return 0
}
