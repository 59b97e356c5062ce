package search

import (
	"regexp/syntax"

	"golang.org/x/text/unicode/norm"
)

// eitherForm makes the literal text of a pattern match an accented letter both as one
// character and as a letter with its mark, which look the same. A faulty pattern stays as it is.
func eitherForm(expr string) string {
	parsed, err := syntax.Parse(expr, syntax.Perl)
	if err != nil || !widen(parsed) {
		return expr
	}
	return parsed.String()
}

func widen(re *syntax.Regexp) (widened bool) {
	for _, sub := range re.Sub {
		widened = widen(sub) || widened
	}
	if re.Op != syntax.OpLiteral {
		return widened
	}
	typed := string(re.Rune)
	composed, parted := norm.NFC.String(typed), norm.NFD.String(typed)
	if composed == parted {
		return false
	}
	literal := func(text string) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune(text)}
	}
	*re = syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{literal(typed), literal(composed), literal(parted)}}
	return true
}
