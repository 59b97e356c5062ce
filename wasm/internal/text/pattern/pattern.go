// Package pattern holds what text is matched against, in forms that cost a start nothing.
package pattern

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Lazy gives a regular expression that is compiled at its first use.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Among reports whether a word is in a list that blanks separate.
func Among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
