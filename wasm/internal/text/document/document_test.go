package document

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

type parts = map[string]string

// links makes a relations part from kinds and targets in turn. Each has its target for an id.
func links(pairs ...string) string {
	text := "<Relationships>"
	for i := 0; i < len(pairs); i += 2 {
		text += `<Relationship Id="` + pairs[i+1] + `" Type="http://a/` + pairs[i] + `" Target="` + pairs[i+1] + `"/>`
	}
	return text + "</Relationships>"
}

func zipped(t *testing.T, layers ...parts) []byte {
	var data bytes.Buffer
	all, w := parts{}, zip.NewWriter(&data)
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	for name, text := range all {
		part, err := w.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, text)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return data.Bytes()
}

func sampleWorkbook() parts {
	return parts{
		"_rels/.rels":                links("officeDocument", "/xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": links("worksheet", "a.xml", "worksheet", "b.xml", "styles", "styles.xml", "sharedStrings", "Strings.xml"),
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Sales" r:id="a.xml"/><sheet name="Old" state="hidden" r:id="b.xml"/></sheets></workbook>`,
		"xl/strings.xml":             `<sst><si><r><t>Ca</t></r><r><t>fé|</t></r><rPh><t>guide</t></rPh></si><si><t>a_x000A_b</t></si></sst>`,
		"xl/styles.xml":              `<s><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>`,
		"xl/b.xml":                   `<worksheet/>`,
		"xl/a.xml": `<worksheet><sheetData>
			<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="inlineStr"><is><t>007</t></is></c></row>
			<row><c s="1"><v>45351</v></c><c s="2"><f>1/8</f><v>0.125</v></c><c><f>SUM(B:B)</f><v/></c></row>
			<row r="1048576"><c r="B1048576" t="b"><v>1</v></c><c t="e"><v>#DIV/0!</v></c><c r="XFD1048576"><v>0.30000000000000004</v></c></row>
			</sheetData><mergeCells><mergeCell ref="A3:B4"/></mergeCells></worksheet>`,
	}
}

func TestAWorkbookReadsAsItsSheetsShow(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + sampleWorkbook()["xl/strings.xml"])
	require.NoError(t, err)
	for _, saved := range []parts{nil, {"xl/strings.xml": wide}} {
		text, err := Text(zipped(t, sampleWorkbook(), saved))
		require.NoError(t, err)
		assert.Equal(t, `## Sheet: Sales
| Row | A | B | C | XFD |
|---|---|---|---|---|
| 1 | Café\| | a<br>b | 007 |  |
| 2 | 2024-02-29 | 12.5% | =SUM(B:B) [not calculated] |  |
| 1048576 |  | TRUE | #DIV/0! | 0.3 |
[Merged: A3:B4]

## Sheet: Old (hidden)
[No cell holds anything.]`, text)
	}
	text, _ := Text(zipped(t, sampleWorkbook(), parts{"xl/workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet id="a.xml"/></sheets></workbook>`}))
	assert.Contains(t, text, "2028-03-01")
}

func TestNumbersFollowTheirFormat(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		code   string
		number float64
		want   string
	}{
		{"General", -1234.5, "-1234.5"}, {"@", 5, "5"}, {"0", 2.5, "3"}, {"0.00", 1.005, "1.01"}, {"00000", 501, "00501"}, {"#.##", 0.5, ".5"},
		{"#,##0.00", -1234567.891, "-1,234,567.89"}, {"0%", 0.07, "7%"}, {`0"%"`, 7, "7%"}, {`0.0,,"M"`, 1250000, "1.3M"}, {"0.00E+00", 12345, "1.23E+04"},
		{`#,##0.00\ [$€-407]`, 3, "3.00 €"}, {`0 "days"`, 3, "3 days"}, {"0;[Red]-0", -3, "-3"},
		{accounting, 1200, "$1,200.00"}, {accounting, -5, "$(5.00)"}, {accounting, 0, "$-"},
		{"# ?/?", 1.5, "1.5"}, {"?/8", 0.5, "0.5"}, {`[<1]0%;0`, 5, "5"}, {";;;", 4, "4"},
		{`[$-409]dddd\,\ mmmm\ d\,\ yyyy;@`, 45351, "Thursday, February 29, 2024"}, {"DD.MM.YY hh:mm", 45351.75, "29.02.24 18:00"},
		{"h:mm AM/PM", 0.5, "12:00 PM"}, {"hh:mm:ss", 0.99999999, "00:00:00"}, {"[h]:mm", 1.5, "36:00"}, {"mm:ss.0", 61.5 / 86400, "01:01.5"},
		{"yyyy-mm-dd", 1, "1900-01-01"}, {"yyyy-mm-dd", 61, "1900-03-01"}, {"yyyy-mm-dd", -1, "-1"},
	} {
		assert.Equal(t, c.want, parseFormat(c.code).show(c.number, false), c.code)
	}
}

func sampleDocument(body string) parts {
	return parts{
		"_rels/.rels":                  links("officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels": links("styles", "s.xml", "numbering", "n.xml", "footnotes", "f.xml", "header", "h.xml"),
		"word/s.xml":                   `<styles><style styleId="Titre2"><name val="heading 2"/></style><style styleId="Loop"><basedOn val="Loop"/></style></styles>`,
		"word/f.xml":                   `<footnotes><footnote id="0"><p/></footnote><footnote id="2"><p><r><t>Net.</t></r></p></footnote></footnotes>`,
		"word/h.xml":                   `<hdr><p><r><t>Draft</t></r></p></hdr>`,
		"word/n.xml": `<numbering><abstractNum abstractNumId="7">
			<lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1.%2)"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="7"/></num>
			<num numId="2"><abstractNumId val="7"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num></numbering>`,
		"word/document.xml": "<w:document><w:body>" + body + "</w:body></w:document>",
	}
}

func TestADocumentKeepsItsHeadingsListsTablesAndNotes(t *testing.T) {
	p := func(properties, text string) string {
		return "<p><pPr>" + properties + "</pPr><r><t>" + text + "</t></r></p>"
	}
	item := func(list, level string) string {
		return p(`<numPr><ilvl val="`+level+`"/><numId val="`+list+`"/></numPr>`, "x")
	}
	text, err := Text(zipped(t, sampleDocument(p(`<pStyle val="Titre2"/>`, "Terms")+
		`<sdt><p><r><t>Pay </t></r><del><r><delText>5</delText><tab/></r></del><ins><r><t>6</t><footnoteReference id="2"/></r></ins><instrText>PAGE</instrText></p></sdt>`+
		item("1", "0")+item("1", "1")+item("1", "1")+item("1", "0")+item("1", "1")+item("2", "0")+
		`<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr>`+p("", "Wide")+`</tc></tr><tr><tc>`+p(`<pStyle val="Loop"/>`, "a")+p("", "b")+`</tc><tc>`+p("", "c")+`</tc></tr></tbl>`)))
	require.NoError(t, err)
	assert.Equal(t, `## Terms
Pay 6[^footnote 2]
I. x
  I.a) x
  I.b) x
II. x
  II.a) x
IX. x

| Wide |  |
|---|---|
| a<br>b | c |


[^footnote 2]: Net.
[Page header]: Draft`, text)
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	require.NoError(t, err)
	require.NoError(t, w.Close())
	whole, old := zipped(t, sampleWorkbook()), "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	for i, c := range []struct {
		data []byte
		why  string
	}{
		{whole[:len(whole)/2], "damaged (it is cut short"},
		{zipped(t, sampleWorkbook(), parts{"xl/a.xml": "<worksheet><row>"}), "damaged (/xl/a.xml: XML syntax error"},
		{zipped(t, sampleWorkbook(), parts{"xl/strings.xml": "<sst/>"}), "damaged (the text of cell"},
		{zipped(t, sampleWorkbook(), parts{"xl/_rels/workbook.xml.rels": links()}), "damaged (the sheet Sales is missing"},
		{zipped(t, parts{"a.txt": "a"}), "neither an Excel workbook nor"},
		{[]byte(old + "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"), "password"},
		{[]byte(old), "97-2003"},
		{zipped(t, sampleDocument("<p/>"), parts{"word/_rels/document.xml.rels": links()}), "no text"},
		{bomb.Bytes(), "unpacks to more"},
		{zipped(t, sampleDocument(strings.Repeat("<p>", 1000))), "unpacks to more"},
		{zipped(t, sampleWorkbook(), parts{
			"xl/strings.xml": "<sst><si><t>" + strings.Repeat("a", 1<<20) + "</t></si></sst>",
			"xl/a.xml":       "<worksheet>" + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 1000) + "</worksheet>",
		}), "unpacks to more"},
	} {
		_, err := Text(c.data)
		assert.ErrorContains(t, err, c.why, i)
	}
}
