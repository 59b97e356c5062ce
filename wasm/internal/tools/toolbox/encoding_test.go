package toolbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const excelCSV = "name;price\r\ncaf\xe9;3 \x80\r\n\x93th\xe9\x94;2 \x80\r\n"

func TestACSVFromExcelOnWindowsIsReadAndKeepsItsBytes(t *testing.T) {
	d := newFixture(t, fileSet{"a.csv": excelCSV})
	assert.Equal(t, "[a.csv is not UTF-8, and was read as Windows-1252.]\n1\tname;price\n2\tcafé;3 €\n3\t“thé”;2 €", d.call("read", given{"path": "a.csv"}))
	assert.Equal(t, "a.csv:2: café;3 €", d.call("grep", given{"pattern": "café"}))
	d.call("edit", swap("a.csv", "café;3", "crème;4"))
	d.call("write", given{"path": "a.csv", "content": "œuf;1\n", "append": true})
	assert.Equal(t, "name;price\r\ncr\xe8me;4 \x80\r\n\x93th\xe9\x94;2 \x80\r\n\x9cuf;1\r\n", d.files()["a.csv"])
}

func TestACharacterThatWindows1252LacksIsNeverLost(t *testing.T) {
	d := newFixture(t, fileSet{"a.csv": excelCSV})
	d.refuses("edit", swap("a.csv", "café", "Łódź"), "it is in Windows-1252, which has no U+0141 'Ł' (line 2)")
	d.refuses("write", given{"path": "a.csv", "content": "茶", "append": true}, "which has no U+8336")
	assert.Contains(t, d.call("write", given{"path": "a.csv", "content": "é\n"}), "stays in Windows-1252")
	assert.Equal(t, "\xe9\r\n", d.files()["a.csv"])
	assert.Contains(t, d.call("write", given{"path": "a.csv", "content": "茶\n"}), "is now UTF-8 with a BOM")
	assert.Equal(t, "\ufeff茶\r\n", d.files()["a.csv"])
}
