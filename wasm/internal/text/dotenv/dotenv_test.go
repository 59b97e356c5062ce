package dotenv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	const file = "# A=0\nA=1 # one\nexport B = 'x # \\n'\nnot a variable\nC=\"two\\nlines\"\na.b-c=`it's`\nD=\"first\nsecond\"\nE=\nA=$B\n"
	for _, text := range []string{file, strings.ReplaceAll(file, "\n", "\r\n")} {
		var found []string
		for _, v := range Parse(text) {
			assert.True(t, strings.HasPrefix(text[v.Offset:], v.Name))
			found = append(found, v.Name+"="+v.Value)
		}
		assert.Equal(t, []string{"A=1", `B=x # \n`, "C=two\nlines", "a.b-c=it's", "D=first\nsecond", "E=", "A=$B"}, found)
	}
}
