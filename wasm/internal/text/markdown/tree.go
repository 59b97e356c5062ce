package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Parse gives the tree that Render draws, for a client that draws something other than HTML.
func Parse(source []byte) ast.Node { return engine().Parser().Parse(text.NewReader(source)) }

// Finished says how many bytes of a reply that is arriving no later text can change the meaning of.
func Finished(source []byte) int {
	source = wholeLines(source)
	_, cut := lastAfterBlank(Parse(source), source)
	return cut
}
