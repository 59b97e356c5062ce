package patch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEditChangesNoLineEndingAndNoLoneCarriageReturn(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 6; i++ { // every text of up to six of these
		texts = append(texts, texts[i]+"a", texts[i]+"\r", texts[i]+"\n")
	}
	for _, text := range texts {
		assert.Equal(t, text, WithLineEnds(text, Plain(text)))
		original := "first\r\n" + text + "\nlast\r"
		assert.Equal(t, "1st"+original[5:], WithLineEnds(original, strings.Replace(Plain(original), "first", "1st", 1)))
	}
	assert.Equal(t, "a\rB\r\nc\r\n", WithLineEnds("a\rb\r\nc\r\n", "a\rB\nc\n"))
}
