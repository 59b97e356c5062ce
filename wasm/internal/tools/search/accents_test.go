package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAccentMatchesInEitherForm(t *testing.T) {
	const text = "Zo\u00eb,1\nZoe\u0308,2\nZoe,3\n"
	for _, expr := range []string{"^zo\u00eb,", "^zoe\u0308,", "o\u00eb+,|none"} {
		pattern, err := Compile(expr, true)
		require.NoError(t, err)
		var numbers []int
		for line := range pattern.Lines(text, func() bool { return true }) {
			numbers = append(numbers, line.Number)
		}
		assert.Equal(t, []int{1, 2}, numbers, expr)
	}
}
