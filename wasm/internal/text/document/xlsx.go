package document

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type workbook struct {
	*office
	shared []string
	// formats holds the number format of each cell style.
	formats []numberFormat
	is1904  bool
}

func (o *office) workbook(part string, root *node) {
	links, date1904 := o.related(part), root.at("workbookPr").attr("date1904")
	book := &workbook{office: o, is1904: date1904 == "1" || date1904 == "true"}
	if shared := links.ofKind("sharedStrings"); o.parts[partKey(shared)] != nil {
		o.stream(shared, "si", func(item *node) { book.shared = append(book.shared, richText(item)) })
	}
	styles, formats := o.tree(links.ofKind("styles")), map[int]numberFormat{}
	for id, code := range builtInFormats {
		formats[id] = parseFormat(code)
	}
	for _, format := range styles.at("numFmts").children {
		formats[format.number("numFmtId")] = parseFormat(format.attr("formatCode"))
	}
	for _, style := range styles.at("cellXfs").children {
		book.formats = append(book.formats, formats[style.number("numFmtId")])
	}
	for _, sheet := range root.at("sheets").children {
		if o.write("## Sheet: ", sheet.attr("name")); cmp.Or(sheet.attr("state"), "visible") != "visible" {
			o.write(" (hidden)")
		}
		o.write("\n")
		part := links[sheet.attr("id")].target
		if part == "" {
			o.fail(fmt.Errorf("the sheet %s is missing", sheet.attr("name")))
		}
		book.sheet(part)
		o.write("\n")
	}
}

// escapedCharacter is how a workbook holds what XML cannot, such as _x000D_.
var escapedCharacter = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// richText joins the runs of a string, without their phonetic guides.
func richText(n *node) string {
	text := n.at("t").text
	for _, run := range n.all("r") {
		text = append(text, run.at("t").text...)
	}
	return escapedCharacter.ReplaceAllStringFunc(string(text), func(found string) string {
		code, _ := strconv.ParseUint(found[2:6], 16, 16) // the pattern has checked it
		return string(rune(code))
	})
}

type sheetCell struct {
	column int
	text   string
}

type sheetRow struct {
	number int
	cells  []sheetCell
}

// sheet writes a table of the rows and columns that hold anything, headed as in Excel.
func (b *workbook) sheet(part string) {
	var rows []sheetRow
	places, number := map[int]int{}, 0
	root := b.stream(part, "row", func(n *node) {
		number = cmp.Or(n.number("r"), number+1)
		row, column := sheetRow{number: number}, 0
		for _, cell := range n.children {
			column = cmp.Or(columnOf(cell.attr("r")), column+1)
			if text := b.cell(cell); text != "" {
				row.cells, places[column] = append(row.cells, sheetCell{column, text}), 0
			}
		}
		if row.cells != nil {
			rows = append(rows, row)
		}
	})
	if rows == nil {
		b.write("[No cell holds anything.]\n")
		return
	}
	texts := []string{"Row"}
	for _, column := range slices.Sorted(maps.Keys(places)) {
		places[column], texts = len(texts), append(texts, columnName(column))
	}
	b.writeRow(texts, true)
	for i := 0; i < len(rows) && b.err == nil; i++ {
		clear(texts)
		texts[0] = strconv.Itoa(rows[i].number)
		for _, cell := range rows[i].cells {
			texts[places[cell.column]] = cell.text
		}
		b.writeRow(texts, false)
	}
	var merged []string
	for _, area := range root.at("mergeCells").children {
		merged = append(merged, area.attr("ref"))
	}
	if merged != nil {
		b.write("[Merged: ", strings.Join(merged, " "), "]\n")
	}
}

func (b *workbook) cell(n *node) string {
	saved, formula, kind := string(n.at("v").text), n.at("f"), n.attr("t")
	switch {
	case kind == "inlineStr" && n.at("is").name != "":
		return richText(n.at("is"))
	case saved == "" && formula.name != "" && (kind != "str" || n.at("v").name == ""):
		return "=" + cmp.Or(string(formula.text), "…") + " [not calculated]" // a formula that is filled down is stored once
	case saved == "":
		return ""
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(saved))
		if err != nil || index < 0 || index >= len(b.shared) {
			b.fail(fmt.Errorf("the text of cell %s is missing", n.attr("r")))
			return ""
		}
		return b.shared[index]
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(saved == "1" || saved == "true"))
	}
	number, err := strconv.ParseFloat(saved, 64)
	if err != nil || kind != "" && kind != "n" {
		return saved
	}
	if style := n.number("s"); style >= 0 && style < len(b.formats) {
		return b.formats[style].show(number, b.is1904)
	}
	return general(number)
}

func columnOf(reference string) (column int) {
	for _, letter := range strings.ToUpper(reference[:min(len(reference), 3)]) {
		if letter >= 'A' && letter <= 'Z' {
			column = column*26 + int(letter-'A') + 1
		}
	}
	return column
}

func columnName(column int) (name string) {
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}
