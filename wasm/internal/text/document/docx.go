package document

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// word reads a document as it is with its tracked changes accepted.
type word struct {
	*office
	links relations
	// repeated counts the text that is taken from other parts, which a small file could ask for without end.
	repeated int
	styles   map[string]*node
	lists    map[string]*list
}

func (o *office) word(part string, root *node) {
	links := o.related(part)
	w := &word{office: o, links: links, styles: map[string]*node{}, lists: listsOf(o.tree(links.ofKind("numbering")))}
	for _, style := range o.tree(links.ofKind("styles")).children {
		w.styles[style.attr("styleId")] = style
	}
	w.blocks(root.at("body"))
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		notes := links.ofKind(kind + "s")
		w.links = o.related(notes)
		for _, note := range o.tree(notes).all(kind) {
			if text := w.flat(note); text != "" {
				o.write("\n", noteMark(kind, note), ": ", text)
			}
		}
	}
	seen := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(links)) {
		if link := links[id]; link.kind == "header" || link.kind == "footer" {
			w.links = o.related(link.target)
			if text := w.flat(o.tree(link.target)); text != "" && !seen[text] {
				seen[text] = true
				o.write("\n[Page ", link.kind, "]: ", text)
			}
		}
	}
}

func (w *word) repeat(text string) string {
	if w.repeated += len(text); w.repeated > maxText {
		w.fail(errTooLarge)
		return ""
	}
	return text
}

func noteMark(kind string, n *node) string { return "[^" + kind + " " + n.attr("id") + "]" }

func (w *word) blocks(parent *node) {
	for _, n := range parent.children {
		switch n.name {
		case "p":
			if text := w.paragraph(n); text != "" {
				w.write(text, "\n")
			}
		case "tbl":
			w.table(n)
		case "altChunk":
			w.write("[An embedded file is not read.]\n")
		case "Fallback":
		default:
			w.blocks(n)
		}
	}
}

const maxColumns = 64

func (w *word) table(n *node) {
	w.write("\n")
	for i, row := range n.all("tr") {
		if row.at("trPr", "del").name != "" {
			continue
		}
		cells := make([]string, max(0, min(row.at("trPr", "gridBefore").number("val"), maxColumns)))
		for _, cell := range row.all("tc") {
			spanned := max(1, min(cell.at("tcPr", "gridSpan").number("val"), maxColumns))
			cells = append(append(cells, w.flat(cell)), make([]string, spanned-1)...)
		}
		w.writeRow(cells, i == 0)
	}
	w.write("\n")
}

// flat is the paragraphs of a cell, a note or a text box, a line each.
func (w *word) flat(n *node) string {
	var lines []string
	for _, p := range n.all("p") {
		if text := w.paragraph(p); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

// property is a setting of a paragraph: its own, or that of its style or of those that the style is based on.
func (w *word) property(p *node, names ...string) string {
	holder, style := p, p.at("pPr", "pStyle").attr("val")
	for range 16 {
		if value := holder.at(names...).attr("val"); value != "" {
			return value
		}
		if holder = w.styles[style]; holder == nil {
			break
		}
		style = holder.at("basedOn").attr("val")
	}
	return ""
}

// heading is a paragraph's level, or 0. Built-in styles have English names in every language.
func (w *word) heading(p *node) int {
	name := strings.ToLower(cmp.Or(w.property(p, "name"), p.at("pPr", "pStyle").attr("val")))
	if level, err := strconv.Atoi(strings.TrimLeft(strings.TrimPrefix(name, "heading"), " ")); err == nil && strings.HasPrefix(name, "heading") {
		return max(1, min(level, 6))
	} else if name == "title" {
		return 1
	}
	if level, err := strconv.Atoi(w.property(p, "pPr", "outlineLvl")); err == nil && level >= 0 && level < 9 {
		return min(level+1, 6)
	}
	return 0
}

func (w *word) paragraph(p *node) string {
	text := strings.TrimSpace(w.runs(p))
	if text == "" {
		return ""
	}
	level, _ := strconv.Atoi(w.property(p, "pPr", "numPr", "ilvl")) // absent means 0
	if list := w.lists[w.property(p, "pPr", "numPr", "numId")]; list != nil {
		text = w.repeat(list.next(level)) + text
	}
	if level := w.heading(p); level > 0 {
		return strings.Repeat("#", level) + " " + strings.TrimSpace(text)
	}
	return text
}

func (w *word) runs(parent *node) string {
	var out strings.Builder
	for _, n := range parent.children {
		switch n.name {
		case "t":
			out.Write(n.text)
		case "tab", "ptab":
			out.WriteByte('\t')
		case "br", "cr":
			out.WriteByte('\n')
		case "noBreakHyphen":
			out.WriteByte('-')
		case "footnoteReference", "endnoteReference", "commentReference":
			out.WriteString(noteMark(strings.TrimSuffix(n.name, "Reference"), n))
		case "docPr":
			out.WriteString("[" + cmp.Or(n.attr("descr"), n.attr("name"), "Picture") + ": not shown]")
		case "txbxContent":
			out.WriteString("\n" + w.flat(n) + "\n")
		case "hyperlink":
			if target := w.links[n.attr("id")].target; target != "" {
				out.WriteString("[" + w.runs(n) + "](" + w.repeat(target) + ")")
			} else {
				out.WriteString(w.runs(n))
			}
		case "pPr", "rPr", "del", "moveFrom", "Fallback":
		default:
			out.WriteString(w.runs(n))
		}
	}
	return out.String()
}
