package markdown

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// A long reply is rendered in parts, each by itself, so that its cost is linear and a page can draw it a little at a time.
// A part ends between blocks where it can. Where it ends inside one, the next part's source starts with lines that open
// the same blocks again, and both halves get a class by which the page joins them.

const (
	// partWeight is the most that a part weighs. A byte weighs 1, and one that may make an element markWeight.
	partWeight = 16 << 10
	markWeight = 16
	// longLine is a length from which the start of a line tells what the line is.
	longLine = 256
)

// fitting says how many bytes at the start of some text fit in a part.
func fitting(source []byte) int {
	weight := 0
	for i, c := range source {
		switch c {
		case '\n', '|', '*', '`', '[':
			weight += markWeight
		default:
			weight++
		}
		if weight > partWeight {
			return i
		}
	}
	return len(source)
}

// A seam is what a part that starts inside blocks must know of them. The zero value is a start between blocks.
type seam struct {
	// opening is the source that opens them again. In a list's item it has an empty heading, which is not rendered.
	opening []byte
	// numbers has one entry for each, outermost first: for a list, the number of the item that the part starts in.
	numbers []int
	// widths are those of a table's columns, in percent.
	widths []int
}

// cutInside finds where to end a part that has no blank line between its top-level blocks: before its last block, item,
// row or line, or else inside that line. The source starts with the opening of the seam before.
func cutInside(document ast.Node, source []byte, before seam) (at int, next seam) {
	var around []ast.Node
	first := len(before.opening)
	node := document.LastChild()
	for ; node != nil && node.Type() == ast.TypeBlock; node = node.LastChild() {
		previous := node.PreviousSibling()
		if at = lineStart(source, node.Pos()); at > first && previous != nil && previous.Kind() != gfm.KindTableHeader {
			return at, seamOf(around, source, before)
		}
		around = append(around, node)
		if node.Kind() == gfm.KindTableRow || node.Kind() == gfm.KindTableHeader {
			break
		}
		lines := node.Lines()
		if lines.Len() == 0 {
			continue
		}
		line := lines.At(lines.Len() - 1)
		if at = lineStart(source, line.Start); at > first && lines.Len() > 1 {
			return at, seamOf(around, source, before)
		}
		if line.Len() > longLine && line.Start >= first {
			next = seamOf(around, source, before)
			next.opening = bounded(append(next.opening, margin(source, line.Start)...))
			return line.Start + wordStart(source[line.Start:line.Stop]), next
		}
		break
	}
	if at = len(source); source[at-1] != '\n' {
		at = first + wordStart(source[first:])
	}
	return at, seam{}
}

// seamOf takes the blocks that go on in the next part, outermost first.
func seamOf(around []ast.Node, source []byte, before seam) (s seam) {
	for _, node := range around {
		number := 0
		switch node := node.(type) {
		case *ast.List:
			number = node.Start + node.ChildCount() - 1
		case *ast.ListItem:
			s.opening = slices.Concat(s.opening, margin(source, node.Pos()), marker(source[min(node.Pos(), len(source)):]), []byte("#\n"))
		case *ast.FencedCodeBlock:
			s.opening = slices.Concat(s.opening, margin(source, node.Pos()), firstLines(source, node.Pos(), 1))
		case *gfm.Table:
			s.opening = slices.Concat(s.opening, margin(source, node.Pos()), firstLines(source, node.Pos(), 2))
			if s.widths = before.widths; node.Pos() >= len(before.opening) {
				s.widths = widthsOf(node)
			}
		}
		s.numbers = append(s.numbers, number)
	}
	if s.opening != nil && bounded(s.opening) == nil {
		return seam{}
	}
	return s
}

// bounded drops an opening that would leave a part too little room.
func bounded(opening []byte) []byte {
	if twice := slices.Concat(opening, opening); fitting(twice) < len(twice) {
		return nil
	}
	return opening
}

func lineStart(source []byte, at int) int {
	return bytes.LastIndexByte(source[:min(max(at, 0), len(source))], '\n') + 1
}

// firstLines gives so many lines from an offset on.
func firstLines(source []byte, at, count int) []byte {
	rest, length := source[min(at, len(source)):], 0
	for line := range bytes.Lines(rest) {
		if length, count = length+len(line), count-1; count == 0 {
			break
		}
	}
	return rest[:length]
}

// margin is what a further line needs before the column of an offset, to stay in the same quotations and items.
func margin(source []byte, at int) []byte {
	return bytes.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, source[lineStart(source, at):min(at, len(source))])
}

// marker is an item's bullet or number, with the blanks that indent its content.
func marker(item []byte) []byte {
	const mostBlanks = 4
	length := min(len(item)-len(bytes.TrimLeft(item, "0123456789"))+1, len(item))
	content := bytes.TrimLeft(item[length:], " \t")
	if blanks := len(item) - length - len(content); blanks <= mostBlanks && len(content) > 0 && content[0] != '\n' && content[0] != '\r' {
		return item[:length+blanks]
	}
	return append(item[:length:length], ' ')
}

// wordStart finds a place in the second half of a line to cut it: at a sentence, at a word, or at any character.
func wordStart(line []byte) int {
	half := len(line) / 2
	for _, gap := range []string{". ", " "} {
		for end := len(line); ; {
			if end = bytes.LastIndex(line[:end], []byte(gap)); end <= half {
				break
			}
			if r, _ := utf8.DecodeRune(line[end+len(gap):]); unicode.IsLetter(r) { // a sign or a digit could start a block
				return end + len(gap)
			}
		}
	}
	at := len(line) - 1
	for at > half && !utf8.RuneStart(line[at]) {
		at--
	}
	return max(at, 1)
}

// widthsOf shares the page among a table's columns by their longest cells, so that all its parts line up.
func widthsOf(table *gfm.Table) []int {
	const least, most = 6, 40 // characters
	widths, total := make([]int, len(table.Alignments)), 0
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(widths); i, cell = i+1, cell.NextSibling() {
			if cell.Lines().Len() > 0 {
				line := cell.Lines().At(0)
				widths[i] = max(widths[i], line.Len())
			}
		}
	}
	for i := range widths {
		widths[i] = min(widths[i], most) + least
		total += widths[i]
	}
	for i := range widths {
		widths[i] = max(100*widths[i]/total, 1)
	}
	return widths
}

// resume makes the blocks that a document starts with the rest of those in the part before.
func (s seam) resume(document ast.Node) {
	node := document
	for _, number := range s.numbers {
		s.dropHeading(node)
		if node = node.FirstChild(); node == nil || node.Type() != ast.TypeBlock {
			return
		}
		if list, ok := node.(*ast.List); ok {
			list.Start = number
		}
		s.mark(node, "continued")
	}
	s.dropHeading(node)
}

func (s seam) dropHeading(item ast.Node) {
	if first := item.FirstChild(); first != nil && first.Kind() == ast.KindHeading && !first.HasChildren() && first.Pos() < len(s.opening) {
		item.RemoveChild(item, first)
	}
}

// suspend marks the blocks that a document ends in as going on in the next part.
func (s seam) suspend(document ast.Node) {
	node := document
	for range s.numbers {
		if node = node.LastChild(); node == nil || node.Type() != ast.TypeBlock {
			return
		}
		s.mark(node, "continues")
	}
}

func (s seam) mark(node ast.Node, class string) {
	if earlier, ok := node.AttributeString("class"); ok {
		class = string(earlier.([]byte)) + " " + class
	}
	node.SetAttributeString("class", []byte(class))
	if node.Kind() == gfm.KindTable {
		for i, cell := 0, node.FirstChild().FirstChild(); cell != nil && i < len(s.widths); i, cell = i+1, cell.NextSibling() {
			cell.SetAttributeString("width", []byte(strconv.Itoa(s.widths[i])+"%"))
		}
	}
}
