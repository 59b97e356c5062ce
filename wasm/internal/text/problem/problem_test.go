package problem

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONNamesTheLine(t *testing.T) {
	var v struct {
		N int `json:"n"`
	}
	for text, want := range map[string]string{
		"{\n\"n\": 1,\n}":         "a.json:3: not valid JSON",
		"{\n\"m\": 1,\n\"n\":[]}": "a.json:3: n cannot be a JSON array",
		"[1]":                     "a.json:1: it holds a JSON array, not an object",
		"":                        "a.json:1: not valid JSON",
		strings.Repeat("[", 201):  "a.json:1: it is nested deeper than the limit of 200",
	} {
		assert.ErrorContains(t, JSON("a.json", text, &v), want)
	}
	require.NoError(t, JSON("a.json", `{"n": 4}`, &v))
	assert.Equal(t, 4, v.N)
}

func TestYAMLNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n\tb: 2":                "a.md:3: not valid YAML",
		"a: 1\nb: [x\nc: 2\nd: 3":     "a.md:3: not valid YAML",
		"a: 1\nb: 2\nc: 3\n- d\ne: 4": "a.md:5: not valid YAML",
		"a: 1\nA: 2":                  "a.md:3: a is given twice",
		"just some text":              "a.md:2: expected lines of the form key: value",
		"a: " + strings.Repeat("[", 202) + strings.Repeat("]", 202): "a.md:2: it is nested deeper",
	} {
		_, err := YAML("a.md", text, 2)
		assert.ErrorContains(t, err, want)
	}
	fields, err := YAML("a.md", "empty:\nWhen-To-Use: now", 2)
	require.NoError(t, err)
	require.Len(t, fields, 1)
	assert.EqualError(t, fields[0].Decode(new(int), "a number"), "a.md:3: when_to_use takes a number")
}

func TestReadText(t *testing.T) {
	files := fstest.MapFS{"windows": {Data: []byte("\xff\xfea\x00\r\x00\n\x00")}, "latin": {Data: []byte("caf\xe9")}}
	text, err := ReadText(files, "windows")
	require.NoError(t, err)
	assert.Equal(t, "a\n", text)
	_, err = ReadText(files, "latin")
	assert.ErrorContains(t, err, "latin:1: it is text in an unknown encoding")
	_, err = ReadText(files, "absent")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
