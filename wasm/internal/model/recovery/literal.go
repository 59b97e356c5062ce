package recovery

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxDepth keeps nested values from overflowing a browser's stack.
const maxDepth = 100

var (
	bareKey  = regexp.MustCompile(`^[\w$-]+`)
	bareWord = regexp.MustCompile(`^[\w.+-]+`)
)

// literal reads values as Python, JavaScript and Gemma write them, and gives them as JSON. It evaluates nothing.
type literal struct {
	rest  string
	depth int
}

// take passes over blanks and mark, if the mark is next.
func (l *literal) take(mark string) (found bool) {
	l.rest, found = cutTag(l.rest, mark)
	return found
}

func (l *literal) value() (data string, ok bool) {
	switch {
	case l.take("{"):
		return l.fields(":", "}")
	case l.take("["):
		return l.items("]")
	case l.take("("):
		return l.items(")")
	}
	if text, ok := l.text(); ok {
		return quote(text), true
	}
	word := l.match(bareWord)
	switch word {
	case "True", "False":
		word = strings.ToLower(word)
	case "None":
		word = "null"
	}
	return word, json.Valid([]byte(word))
}

func (l *literal) match(pattern *regexp.Regexp) string {
	l.rest = strings.TrimLeft(l.rest, blanks)
	found := pattern.FindString(l.rest)
	l.rest = l.rest[len(found):]
	return found
}

// list reads up to end, with commas between and perhaps one after.
func (l *literal) list(end string, one func() (string, bool)) (joined string, ok bool) {
	l.depth++
	defer func() { l.depth-- }()
	var all []string
	for closed := l.take(end); !closed; {
		if l.depth > maxDepth {
			return "", false
		}
		data, ok := one()
		comma := l.take(",")
		if closed = l.take(end); !ok || !comma && !closed {
			return "", false
		}
		all = append(all, data)
	}
	return strings.Join(all, ","), true
}

func (l *literal) items(end string) (string, bool) {
	joined, ok := l.list(end, l.value)
	return "[" + joined + "]", ok
}

// fields reads an object's members or a call's named arguments.
func (l *literal) fields(between, end string) (string, bool) {
	joined, ok := l.list(end, func() (string, bool) {
		key, ok := l.text()
		if !ok {
			key = l.match(bareKey)
		}
		if key == "" || !l.take(between) {
			return "", false
		}
		data, ok := l.value()
		return quote(key) + ":" + data, ok
	})
	return "{" + joined + "}", ok
}

func (l *literal) text() (text string, ok bool) {
	for _, mark := range []string{`<|"|>`, "<escape>"} { // Gemma's quotes, between which nothing is escaped
		if l.take(mark) {
			text, l.rest, ok = strings.Cut(l.rest, mark)
			return text, ok
		}
	}
	if l.take("`") { // a backslash in it could be JavaScript's escape or the file's own
		text, l.rest, ok = strings.Cut(l.rest, "`")
		return text, ok && !strings.Contains(text, `\`)
	}
	for _, mark := range []string{`"""`, "'''", `"`, "'"} {
		if raw := l.take("r" + mark); raw || l.take(mark) {
			return l.pythonText(mark, raw)
		}
	}
	return "", false
}

func (l *literal) pythonText(end string, raw bool) (string, bool) {
	var out strings.Builder
	for l.rest != "" {
		if after, closed := strings.CutPrefix(l.rest, end); closed {
			l.rest = after
			return out.String(), true
		}
		text, width := l.rest[:1], 1
		if l.rest[0] == '\\' && len(l.rest) > 1 {
			if text, width = l.rest[:2], 2; !raw {
				text, width = unescape(l.rest)
			}
		}
		out.WriteString(text)
		l.rest = l.rest[width:]
	}
	return "", false
}

// unescape reads the escape that text begins with. As in Python, an unknown one keeps its backslash.
func unescape(text string) (meant string, width int) {
	const pair = len(`\ud83d\ude00`) // Python has none, but models that have learnt JSON write them
	if text[1] == 'u' && len(text) >= pair && text[6:8] == `\u` {
		high, _ := strconv.ParseUint(text[2:6], 16, 16)
		low, _ := strconv.ParseUint(text[8:pair], 16, 16)
		if r := utf16.DecodeRune(rune(high), rune(low)); r != '\uFFFD' {
			return string(r), pair
		}
	}
	switch text[1] {
	case '\n':
		return "", 2
	case '\'', '"':
		return text[1:2], 2
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return string(r), len(text) - len(rest)
	}
	return text[:2], 2
}
