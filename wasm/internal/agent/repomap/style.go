package repomap

import "buttercup/wasm/internal/text/pattern"

const (
	colourKeyword  = `((?:light|dark)?(?:black|silver|gr[ae]y|white|maroon|red|purple|green|olive|yellow|navy|blue|teal|orange|pink|brown|gold|crimson|beige))`
	colourProperty = `(?:background|border|colou?r)`
)

var (
	styleValue  = pattern.Lazy(`#(?:[0-9a-fA-F]{6}|[a-fA-F][0-9a-fA-F]{2}|0[0-9a-fA-F]{2}|333|666|999)\b|\d ?(?:px|rem|em)\b|\b(?:rgb|hsl)a?\(`)
	namedColour = pattern.Lazy(`\b` + colourKeyword + ` ` + colourProperty + `\b|\b` + colourProperty + `:? ` + colourKeyword + `\b`)
)

// HasStyleValue reports whether a text has a colour or a length, as CSS writes them. #123 is likelier a number.
func HasStyleValue(text string) bool {
	return styleValue().MatchString(text) || NamedColour(text) != ""
}

// NamedColour gives a colour's keyword that stands next to a property which takes one, or "".
func NamedColour(text string) string {
	if match := namedColour().FindStringSubmatch(text); match != nil {
		return match[1] + match[2]
	}
	return ""
}
