package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark walks its tree by recursion, and a browser gives wasm a small stack. So past
// these limits marks are plain text: a model that repeats ">" must not crash the core.
const (
	deepestBlock = 100
	mostMarks    = 1000 // of emphasis and links, in one paragraph
)

// shallowBlocks opens a paragraph where a quotation or a list would be too deep.
type shallowBlocks struct{ parser.BlockParser }

func (shallowBlocks) Trigger() []byte { return []byte(">-+*0123456789") }

func (p shallowBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth < deepestBlock || parent.Kind() == ast.KindList { // a list holds nothing but items
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// fewMarks takes each mark past the limit as text.
type fewMarks struct{ counted parser.ContextKey }

type markCount struct {
	block ast.Node
	marks int
}

func (fewMarks) Trigger() []byte { return []byte("*_~[!") }

func (p fewMarks) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	count, _ := pc.Get(p.counted).(*markCount)
	if count == nil || count.block != block {
		count = &markCount{block: block}
		pc.Set(p.counted, count)
	}
	if count.marks++; count.marks <= mostMarks {
		return nil
	}
	_, at := reader.Position()
	reader.Advance(1)
	return ast.NewTextSegment(at.WithStop(at.Start + 1))
}
