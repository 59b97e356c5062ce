package patch

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var edits = []struct{ name, text, old, new, want string }{
	{"exact", "a\nb\nc\n", "b", "x\ny", "a\nx\ny\nc\n"},
	{"dollars are literal", "a = 1\n", "1", "'$& $$ $1'", "a = '$& $$ $1'\n"},
	{"exact wins over near", "it's\nit’s\n", "it's", "x", "x\nit’s\n"},
	{"removal", "a\nb\nc\n", "b\n", "", "a\nc\n"},
	{"CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"},
	{"CRLF, one line to two", "a\r\nb\r\n", "b", "b\nc", "a\r\nb\r\nc\r\n"},
	{"CRLF is not parted", "a\r\nb\r\n", "\nb", "\nx\ny", "a\r\nx\r\ny\r\n"},
	{"CRLF quoted for LF", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"},
	{"CR", "a\rb\rc\r", "a\nb", "a\nx\ny", "a\rx\ry\rc\r"},
	{"mixed endings", "a\nb\r\nc\r\nd\n", "b\nc", "b\nx\nc", "a\nb\r\nx\r\nc\r\nd\n"},
	{"BOM quoted", "a\n", "\ufeffa", "\ufeffb", "b\n"},
	{"BOM kept", "\ufeff  a\n", "\ta", "\tb", "\ufeff  b\n"},
	{"trailing blanks", "z  \na  \nb\t\nc \n", "a\nb\nc", "a\nx\nc", "z  \na  \nx\t\nc \n"},
	{"blanks the file lacks", "a\nb\n", "a \nb ", "a \nc", "a\nc\n"},
	{"look-alikes", "“Hi” — it’s\u00a05 “pm”\n", `"Hi" - it's 5 "pm"`, `"Hi" - it's 6 "pm"`, "“Hi” — it’s\u00a06 “pm”\n"},
	{"spaces for tabs", "f {\n\tif a {\n\t\tb\n\t}\n}\n", "    if a {\n        b\n    }", "    if a {\n        if c {\n            b\n        }\n    }",
		"f {\n\tif a {\n\t\tif c {\n\t\t\tb\n\t\t}\n\t}\n}\n"},
	{"tabs for spaces", "f:\n  a\n  b\n", "\ta\n\tb\n", "\tif x:\n\t\ta\n\tb\n", "f:\n  if x:\n    a\n  b\n"},
	{"quoted without indentation", "def f():\n    a\n    b\n", "a\nb", "a\nif c:\n    b", "def f():\n    a\n    if c:\n        b\n"},
	{"outdent", "f:\n  g:\n    a\n    b\n", "        a\n        b", "        a\n    b", "f:\n  g:\n    a\n  b\n"},
	{"indentation and CRLF", "\ta\r\n\tb\r\n", "  a\n  b", "  a\n\n  c", "\ta\r\n\r\n\tc\r\n"},
	{"no final newline", "a\nb", "b\n", "b\nc\n", "a\nb\nc\n"},
	{"line numbers", "a\n\nb\n", "1\ta\n2\n3\tb", "1\ta\n2\n3\tc", "a\n\nc\n"},
	{"line numbers in old only", "a\n  b\n", "  2:   b", "  c", "a\n  c\n"},
	{"line numbers before an id column", "id\tn\n7\tx\n", "2\t7\tx", "7\ty", "id\tn\n7\ty\n"},
}

func TestApply(t *testing.T) {
	for _, c := range edits {
		out, err := Edit{Old: c.old, New: c.new}.Apply(c.text)
		if assert.NoError(t, err, c.name) {
			assert.Equal(t, c.want, out.Text, c.name)
		}
	}
}

func TestApplyToAll(t *testing.T) {
	out, err := Edit{Old: "a\nb", New: "a\nc", All: true}.Apply("x\n\ta\n\tb\n\t\ta\n\t\tb\n")
	require.NoError(t, err)
	assert.Equal(t, Outcome{Text: "x\n\ta\n\tc\n\t\ta\n\t\tc\n", Count: 2, Line: 2, Ignored: "indentation"}, out)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{"a\nb\na\n", "a", "x", "lines 1, 3"},
		{"}\n}\n}\n", "}\n}\n", "x", "lines 1, 2"},
		{strings.Repeat("a\n", 50), "a", "x", "9, 10, and more"},
		{"a", "", "x", "is empty"},
		{"a", "a", "a", "the same"},
		{"4\tfoo\n", "3\tfoo", "3\tbar", "not found"},
		{"a\r\n\tb\r\n", "c", "x", "holds only this:\na\n\tb\nChoose"},
		{"a\nb\nc\nlet total = price * count\nd\n" + numbered(100), "let total = cost * count", "x", "\n3\tc\n4\tlet total = price * count\n5\td"},
		{numbered(100), "two", "x", "Nothing in the file is like it"},
		{"const limit = twentyFive;\n", "const limit = ten;", "const limit = twentyFive;", "there already"},
	} {
		_, err := Edit{Old: c.old, New: c.new}.Apply(c.text)
		assert.ErrorContains(t, err, c.want, c.old)
	}
}

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line n%d\n", i+1)
	}
	return text.String()
}

func TestMissInALongQuoteShowsWhereItGoesWrong(t *testing.T) {
	_, err := Edit{Old: strings.Replace(numbered(60), "n40", "oops", 1), New: "x"}.Apply(numbered(100))
	assert.ErrorContains(t, err, "40\tline n40")
}

func TestDiff(t *testing.T) {
	change := Diff("a.txt", "a\r\nb\r\n", "a\r\nx\r\ny\r\n")
	assert.Equal(t, "--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,3 @@\n a\n-b\n+x\n+y\n", change.Diff)
	assert.Equal(t, "+2 −1", change.Summary())
	assert.Equal(t, Change{}, Diff("a", "same", "same"))

	huge := Diff("a", numbered(50_000), strings.ToUpper(numbered(50_000)))
	assert.Equal(t, "+50000 −50000", huge.Summary())
	assert.Less(t, len(huge.Diff), maxDiff+100)
	assert.Contains(t, huge.Diff, "more lines are not shown")
}

// FuzzApply holds that an edit leaves the lines around its match alone, and
// that a unique exact match is a plain replacement.
func FuzzApply(f *testing.F) {
	for _, c := range edits {
		f.Add(c.text, c.old, c.new, false)
	}
	f.Fuzz(func(t *testing.T, text, old, replacement string, all bool) {
		const head, tail = "\x01 \t\n", "\n\x02“ \r\n"
		inputs := text + "|" + old + "|" + replacement
		if !utf8.ValidString(inputs) || strings.ContainsAny(inputs, "\x01\x02") || len(words(old)) == 0 {
			t.Skip()
		}
		out, err := Edit{Old: old, New: replacement, All: all}.Apply(head + text + tail)
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(out.Text))
		require.True(t, strings.HasPrefix(out.Text, "\x01") && strings.HasSuffix(out.Text, tail[1:]), "%q", out.Text)
		if strings.Contains(text, old) && !strings.ContainsAny(inputs, "\r\ufeff") && !all {
			require.Equal(t, head+strings.Replace(text, old, replacement, 1)+tail, out.Text)
		}
	})
}

func BenchmarkDiffOfOneLineInABigFile(b *testing.B) {
	before := numbered(200_000)
	after := strings.Replace(before, "n100000\n", "changed\n", 1)
	for b.Loop() {
		Diff("a", before, after)
	}
}
