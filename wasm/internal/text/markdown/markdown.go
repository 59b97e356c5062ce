// Package markdown turns a model's reply into HTML that is safe to insert in
// the page: it runs nothing, fetches nothing and hides nothing.
package markdown

import (
	"bytes"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

var engine = sync.OnceValue(func() goldmark.Markdown {
	table := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(table, extension.Strikethrough, extension.Linkify, extension.TaskList),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(shallowBlocks{parser.NewParagraphParser()}, 0)),
			parser.WithInlineParsers(util.Prioritized(fewMarks{parser.NewContextKey()}, -1)),
		),
		goldmark.WithRendererOptions(html.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	)
})

// Render converts GitHub-flavoured Markdown. Raw HTML and images are shown as
// text, and only http, https and mailto addresses become links.
func Render(text string) string {
	var first Stream
	_, whole := first.Close(text)
	if first.DefinesLinks() && strings.Contains(whole, PartEnd) {
		_, whole = (&Stream{links: first.found}).Close(text)
	}
	return whole
}

// inert renders the nodes through which a reply could otherwise act on the page.
type inert struct{}

// piece gives the HTML that goes before and after a node's children.
type piece func(node ast.Node, source []byte) (before, after string)

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindHTMLBlock, piece(code).render)
	r.Register(ast.KindCodeBlock, piece(code).render)
	r.Register(ast.KindFencedCodeBlock, piece(code).render)
	r.Register(ast.KindRawHTML, piece(inlineHTML).render)
	r.Register(ast.KindLink, piece(link).render)
	r.Register(ast.KindAutoLink, piece(autoLink).render)
	r.Register(ast.KindImage, piece(image).render)
	r.Register(gfm.KindTaskCheckBox, piece(checkBox).render)
}

func (p piece) render(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering && !node.HasChildren() {
		return ast.WalkContinue, nil
	}
	part, after := p(node, source)
	if !entering {
		part = after
	} else if !node.HasChildren() {
		part += after
	}
	_, err := w.WriteString(part)
	return ast.WalkContinue, err
}

// code also shows a block of HTML. Unlike goldmark's own, it writes the class of a block that is cut.
func code(node ast.Node, source []byte) (before, after string) {
	raw, pre, inner := node.Lines().Value(source), "<pre>", "<code>"
	if class, ok := node.AttributeString("class"); ok {
		pre = `<pre class="` + escape(class.([]byte)) + `">`
		if bytes.HasSuffix(class.([]byte), []byte("continues")) && !bytes.HasSuffix(source, []byte("\n")) {
			raw = bytes.TrimSuffix(raw, []byte("\n")) // the line goes on in the next part
		}
	}
	switch block := node.(type) {
	case *ast.HTMLBlock:
		if block.HasClosure() {
			raw = append(raw, block.ClosureLine.Value(source)...)
		}
	case *ast.FencedCodeBlock:
		if language := block.Language(source); language != nil {
			inner = `<code class="language-` + escape(language) + `">`
		}
	}
	return pre + inner + escape(raw), "</code></pre>\n"
}

func inlineHTML(node ast.Node, source []byte) (before, after string) {
	return escape(node.(*ast.RawHTML).Segments.Value(source)), ""
}

func link(node ast.Node, _ []byte) (before, after string) {
	target := node.(*ast.Link).Destination
	if open, ok := anchor(util.URLEscape(target, true)); ok {
		return open, "</a>"
	}
	return "", " (" + escape(target) + ")"
}

func autoLink(node ast.Node, source []byte) (before, after string) {
	auto := node.(*ast.AutoLink)
	target, label := util.URLEscape(auto.URL(source), false), escape(auto.Label(source))
	if auto.AutoLinkType == ast.AutoLinkEmail {
		target = append([]byte("mailto:"), target...)
	}
	if open, ok := anchor(target); ok {
		return open + label, "</a>"
	}
	return label, ""
}

// image names the picture instead of loading it: a request's address can carry data away.
func image(node ast.Node, _ []byte) (before, after string) {
	return "[image: ", "] (" + escape(node.(*ast.Image).Destination) + ")"
}

func checkBox(node ast.Node, _ []byte) (before, after string) {
	if node.(*gfm.TaskCheckBox).IsChecked {
		return "☑ ", ""
	}
	return "☐ ", ""
}

// anchor opens a link to target, unless following it could run code or leave the page.
func anchor(target []byte) (tag string, ok bool) {
	u, err := url.Parse(string(target))
	if err != nil {
		return "", false
	}
	web := (u.Scheme == "http" || u.Scheme == "https") && strings.Trim(u.Host, ":") != ""
	return `<a href="` + escape(target) + `" target="_blank" rel="noopener noreferrer">`, web || u.Scheme == "mailto"
}

func escape(text []byte) string { return string(util.EscapeHTML(text)) }
