package patch

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLineNumbersLeaveTheReplacement(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"2\tb\n3\tc", "3\tc", "a\nc\n"},
		{"2\tb", "1\ta0\n2\tb", "a\na0\nb\nc\n"},
		{"2\tb", "2\tb\n  404: 'x',\n  500", "a\nb\n  404: 'x',\n  500\nc\n"},
		{"2: b", "2: b\n3\n4: d", "a\nb\n\nd\nc\n"},
		{"2: b", "404: 'x'", "a\n404: 'x'\nc\n"},
		{"2\tb", "3", "a\n3\nc\n"},
	} {
		out, err := Edit{Old: c.old, New: c.new}.Apply("a\nb\nc\n")
		require.NoError(t, err, c.new)
		assert.Equal(t, c.want, out.Text)
	}
}

func TestNumbersThatMayBeTextAreRefused(t *testing.T) {
	for text, e := range map[string]Edit{
		"a\nb\n":       {Old: "2: b", New: "2: b\n  404: 'x',"},
		"1\tx\n2\ty\n": {Old: "2\t2\ty", New: "2\tz"},
	} {
		_, err := e.Apply(text)
		require.ErrorIs(t, err, errMargin, text)
	}
}
