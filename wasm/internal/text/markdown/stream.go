package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// PartEnd stands in the HTML after each part of a long reply but the last. What lies between two is whole elements.
const PartEnd = "<!--part-->"

// An unfinished block over longBlock bytes is rendered again only once it has grown by a regrowth-th.
const (
	longBlock = 4 << 10
	regrowth  = 32
)

// Stream renders a reply as it arrives, and each finished block once. The zero value is ready to use.
type Stream struct {
	settled  strings.Builder // the HTML of the finished blocks
	pending  []byte          // the source of the part that is growing
	done     int             // how much of pending is settled
	seam     seam            // that pending[done:] starts with
	open     string          // the HTML of pending[done:rendered]
	rendered int
	// links are the definitions of links that all parts are rendered with, and found those that they hold.
	links, found []parser.Reference
}

// Write adds text. It returns the HTML of the blocks that the text finished,
// which is never returned again, and the HTML of the unfinished rest, which
// replaces that of the previous call.
func (s *Stream) Write(text string) (settled, open string) {
	s.pending = append(s.pending, text...)
	if drawn := s.rendered - s.done; drawn > longBlock && len(s.pending)-s.rendered < drawn/regrowth {
		return "", s.open
	}
	from := s.settled.Len()
	s.settleParts()
	if source := wholeLines(s.pending[s.done:]); bytes.Contains(source, []byte("\n\n")) || bytes.Contains(source, []byte("\n\r\n")) {
		s.settleBlocks(s.parse(source), source)
	}
	s.open, s.rendered = s.rest(), len(s.pending)
	return s.settled.String()[from:], s.open
}

// Close adds the last text. It returns the HTML that was not settled before, and that of the whole reply.
// The whole is what Render gives, unless the reply DefinesLinks.
func (s *Stream) Close(text string) (rest, whole string) {
	s.pending = append(s.pending, text...)
	from := s.settled.Len()
	s.settleParts()
	s.settled.WriteString(s.rest())
	return s.settled.String()[from:], s.settled.String()
}

// DefinesLinks reports whether a link's definition has come, which reaches across blocks that were rendered apart.
func (s *Stream) DefinesLinks() bool { return len(s.found) > 0 }

func (s *Stream) rest() string {
	source := s.pending[s.done:]
	return renderTree(s.parse(source), source)
}

// settleParts settles every part that is full. Where they end does not depend on how the text arrived.
func (s *Stream) settleParts() {
	for full := fitting(s.pending); full < len(s.pending); full = fitting(s.pending) {
		source := wholeLines(s.pending[s.done:full])
		document, next := s.parse(source), seam{}
		if s.settleBlocks(document, source); s.done == 0 {
			if full-len(source) > longLine {
				source = s.pending[:full]
				document = s.parse(source)
			}
			s.done, next = cutInside(document, source, s.seam)
			document = s.parse(source[:s.done])
			next.suspend(document)
			s.settled.WriteString(renderTree(document, source[:s.done]))
		}
		s.settled.WriteString(PartEnd)
		s.pending, s.done, s.seam = prepend(s.pending, s.done, next.opening), 0, next
	}
}

// prepend replaces the first bytes of data. It copies no more than it must, since the rest may be megabytes.
func prepend(data []byte, count int, start []byte) []byte {
	if len(start) > count {
		return append(start[:len(start):len(start)], data[count:]...)
	}
	data = data[count-len(start):]
	copy(data, start)
	return data
}

// settleBlocks settles the finished blocks of pending[done:], given its whole lines and their tree.
func (s *Stream) settleBlocks(document ast.Node, source []byte) {
	last, cut := lastAfterBlank(document, source)
	if cut == 0 {
		return
	}
	for document.LastChild() != last {
		document.RemoveChild(document, document.LastChild())
	}
	document.RemoveChild(document, last)
	s.settled.WriteString(renderTree(document, source))
	s.done, s.seam = s.done+cut, seam{}
}

// parse takes some of pending[done:].
func (s *Stream) parse(source []byte) ast.Node {
	p := engine().Parser() // first, as a context has room only for the keys that exist when it is made
	context := parser.NewContext()
	for _, link := range s.links {
		context.AddReference(link)
	}
	document := p.Parse(text.NewReader(slices.Clip(source)), parser.WithContext(context))
	for _, link := range context.References() {
		if s.links == nil { // they point into the source, which is written over
			s.found = append(s.found, parser.NewReference(bytes.Clone(link.Label()), bytes.Clone(link.Destination()), bytes.Clone(link.Title())))
		}
	}
	s.seam.resume(document)
	return document
}

func renderTree(document ast.Node, source []byte) string {
	var out strings.Builder
	source = slices.Clip(source)                           // goldmark appends a line end to code that lacks one
	_ = engine().Renderer().Render(&out, source, document) // only the writer can fail, and a builder does not
	return out.String()
}

// wholeLines drops an incomplete last line, because "2" may yet become the list item "2. ".
func wholeLines(source []byte) []byte { return source[:bytes.LastIndexByte(source, '\n')+1] }

// lastAfterBlank finds the last top-level block that follows a blank line, and where its
// first line starts, or 0: no later text changes the blocks before it.
func lastAfterBlank(document ast.Node, source []byte) (block ast.Node, start int) {
	for block = document.LastChild(); block != nil; block = block.PreviousSibling() {
		before := source[:lineStart(source, block.Pos())]
		if block.Pos() <= len(source) && (bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n"))) {
			return block, len(before)
		}
	}
	return nil, 0
}
