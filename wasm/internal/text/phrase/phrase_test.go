package phrase

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASentenceNeverCapitalisesAName(t *testing.T) {
	for _, text := range []string{
		"src is a folder", "notes does not exist", "lib exists already", "a is a folder", "my notes.md has changed",
		"a.txt is too large", "maxSteps is at least 1", "docs: not text", "readme clashes with README",
	} {
		assert.Equal(t, text, Sentence(errors.New(text)))
	}
	for text, want := range map[string]string{
		"there is no workspace": "There is no workspace", "a workspace needs a name": "A workspace needs a name",
		"the key was not saved": "The key was not saved", "could not reach it": "Could not reach it", "": "",
	} {
		assert.Equal(t, want, Sentence(errors.New(text)))
	}
}

func TestCount(t *testing.T) {
	assert.Equal(t, []string{"0 files", "1 match", "2 matches"}, []string{Count(0, "file"), Count(1, "match"), Count(2, "match")})
}

func TestShortening(t *testing.T) {
	assert.Equal(t, "äö", Clip("äö", 2))
	assert.Equal(t, "ä…", Clip("äö", 1))
	assert.Equal(t, "ä…", ClipBytes("äö", 3))
	assert.Equal(t, "a b", OneLine(strings.Repeat(" ", 500)+"a\r\n\tb ", 3))
	assert.Equal(t, "a b…", OneLine("a b c", 3))
	assert.Equal(t, "😀😀…", OneLine("😀😀😀😀😀", 2))
	assert.Equal(t, "😀😀…", OneLine("😀😀 😀", 2))
}
