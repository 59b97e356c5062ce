package awk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// The kinds of token other than keywords and signs, whose kind is their text.
const (
	tokenEnd    = "the end"
	tokenNumber = "a number"
	tokenString = "a string"
	tokenName   = "a name"
	// tokenCall is a name with a bracket right behind it.
	tokenCall    = "a call"
	tokenBuiltin = "a function"
)

var (
	blanks      = pattern.Lazy(`^(?:[ \t\r]|\\\r?\n|#.*)*`)
	anyToken    = pattern.Lazy(`^(?s:(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[A-Za-z_]\w*|"(?:\\.|[^"\\\n])*"|\*\*=?|[-+*/%^<>=!]=|\+\+|--|&&|\|\||>>|!~|.)`)
	regexpToken = pattern.Lazy(`^/((?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\n])*\]|[^/\\\n])*)/`)
	escape      = pattern.Lazy(`\\(?:[0-7]{1,3}|x[[:xdigit:]]{1,2}|["/\\abfnrtv\n])`)
	keywords    = strings.Fields("BEGIN END break continue delete do else exit for func function getline if in next nextfile print printf return while")
)

// A lexer stands on one token. Copying it keeps the place.
type lexer struct {
	source     string
	start, end int
	kind, text string
}

func (l *lexer) advance() {
	l.start = l.end + len(blanks().FindString(l.source[l.end:]))
	l.text = anyToken().FindString(l.source[l.start:])
	l.end = l.start + len(l.text)
	switch first := (l.text + " ")[0]; {
	case l.text == "":
		l.kind = tokenEnd
	case l.text == `"`:
		l.fail("a string is not closed")
	case first == '"':
		l.kind = tokenString
	case first >= '0' && first <= '9', first == '.' && len(l.text) > 1:
		l.kind = tokenNumber
	case slices.Contains(keywords, l.text), first != '_' && (first|0x20 < 'a' || first|0x20 > 'z'):
		l.kind = strings.Replace(l.text, "**", "^", 1)
	case builtins[l.text].run != nil:
		l.kind = tokenBuiltin
	case strings.HasPrefix(l.source[l.end:], "("):
		l.kind = tokenCall
	default:
		l.kind = tokenName
	}
}

// takeRegexp reads again from a slash, which only the parser can tell from a division.
func (l *lexer) takeRegexp() string {
	found := regexpToken().FindStringSubmatch(l.source[l.start:])
	if found == nil {
		l.fail("a regular expression is not closed")
	}
	l.end = l.start + len(found[0])
	l.advance()
	return found[1]
}

func (l *lexer) is(kinds ...string) bool { return slices.Contains(kinds, l.kind) }

func (l *lexer) take(kinds ...string) bool {
	found := l.is(kinds...)
	if found {
		l.advance()
	}
	return found
}

func (l *lexer) skip(kinds ...string) {
	for l.is(kinds...) {
		l.advance()
	}
}

func (l *lexer) expect(kinds ...string) string {
	text := l.text
	if !l.take(kinds...) {
		l.unexpected(kinds[0])
	}
	return text
}

func (l *lexer) unexpected(wanted string) {
	found := tokenEnd
	if l.text != "" {
		found = strconv.Quote(l.text)
	}
	l.fail("expected %s, and found %s", wanted, found)
}

func (l *lexer) fail(format string, args ...any) {
	fail("line %d: %s", strings.Count(l.source[:l.start], "\n")+1, fmt.Sprintf(format, args...))
}

// unescape leaves an unknown escape as it is, so that "\." still means a dot in a pattern.
func unescape(text string) string {
	return escape().ReplaceAllStringFunc(text, func(found string) string {
		if at := strings.IndexByte(`"/\abfnrtv`, found[1]); at >= 0 {
			return "\"/\\\a\b\f\n\r\t\v"[at : at+1]
		}
		code, err := strconv.ParseUint("0"+found[1:], 0, 16)
		if err != nil {
			return "" // the line is continued
		}
		return string([]byte{byte(code)})
	})
}
