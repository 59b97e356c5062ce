package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// An unfinished block over longBlock bytes is rendered again only once it has
// grown by a regrowth-th, which keeps the cost of one endless block linear too.
const (
	longBlock = 4 << 10
	regrowth  = 32
)

// Stream renders a reply as it arrives, and each finished block once. The zero value is ready to use.
type Stream struct {
	settled  strings.Builder // the HTML of the finished blocks
	pending  []byte          // the text after them
	open     string          // the HTML of pending[:rendered]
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
	settled, cut := finished(s.pending)
	s.settled.WriteString(settled)
	s.pending = s.pending[cut:]
	s.open, s.rendered = Render(string(s.pending)), len(s.pending)
	return settled, s.open
}

// Close adds the last text. It returns the HTML that was not settled before, and that of the whole reply.
// The whole is what Render gives, if the reply is Piecewise.
func (s *Stream) Close(text string) (rest, whole string) {
	rest = Render(string(s.pending) + text)
	return rest, s.settled.String() + rest
}

// Piecewise reports whether a text's blocks can be rendered apart. A link's definition reaches across them.
func Piecewise(text string) bool { return !strings.Contains(text, "]:") }

// finished renders what comes before the last top-level block that follows a blank
// line, and says where that block starts: no later text changes the blocks before it.
// The incomplete last line is ignored, because "2" may yet become the list item "2. ".
func finished(source []byte) (html string, cut int) {
	source = source[:bytes.LastIndexByte(source, '\n')+1]
	document := engine().Parser().Parse(text.NewReader(source))
	for cut == 0 && document.HasChildren() {
		cut = startAfterBlank(document.LastChild(), source)
		document.RemoveChild(document, document.LastChild())
	}
	var out strings.Builder
	_ = engine().Renderer().Render(&out, source, document) // only the writer can fail, and a builder does not
	return out.String(), cut
}

// startAfterBlank returns where a block's first line starts, or 0 if the line before it is not blank.
func startAfterBlank(block ast.Node, source []byte) int {
	if block.Pos() <= 0 || block.Pos() > len(source) {
		return 0
	}
	before := source[:bytes.LastIndexByte(source[:block.Pos()], '\n')+1]
	if bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n")) {
		return len(before)
	}
	return 0
}
