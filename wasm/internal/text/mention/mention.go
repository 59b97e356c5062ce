// Package mention reads and completes the @ words of a message: files, folders, and the resources of MCP servers.
package mention

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"buttercup/wasm/internal/text/pattern"
)

const (
	// An @ inside a word, as in an email address, is no mention, nor is one in code's quotes. Some scripts put no space before it.
	lead = `(?:^|[\s(\[,*]|[^\x00-\x{2000}])`
	// A word ends at a space, or at the comma before another mention.
	word = `(?:[^\s,，、]|[,，、]+[^\s@,，、])`
)

var (
	written = pattern.Lazy(lead + `(@(?:["“„]([^"“”\n]+)["“”](` + word + `*)|(` + word + `+)))`)
	open    = pattern.Lazy(lead + `(@` + word + `*)$`)
	lines   = pattern.Lazy(`^(.+?)(?::|#L)(\d{1,8})(?:[-–]L?(\d{1,8}))?$`)
)

// closers may belong to the sentence around a mention.
const closers = `.,;:!?)]*"'`

// endsName reports whether the rest of a word can be the sentence going on, as in "@a.js's" or where a script uses no spaces.
func endsName(name, rest string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	next, _ := utf8.DecodeRuneInString(rest)
	return strings.Trim(rest, closers) == "" || strings.ContainsRune(",;'", next) || next >= utf8.RuneSelf && unicode.IsPunct(next) ||
		last < utf8.RuneSelf && last != '/' && unicode.In(next, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// Mention is one @ word.
type Mention struct {
	// At is where its @ stands.
	At int
	// Text is what follows, without quotes, up to the next space.
	Text string
}

// Find lists the mentions of a message in order.
func Find(message string) (found []Mention) {
	for _, at := range written().FindAllStringSubmatchIndex(message, -1) {
		m := Mention{At: at[2]}
		if at[4] >= 0 {
			m.Text = message[at[4]:at[5]] + message[at[6]:at[7]]
		} else {
			m.Text = message[at[8]:at[9]]
		}
		found = append(found, m)
	}
	return found
}

// Place is a path, or some lines of a file. From and To count from 1, and are 0 for the whole.
type Place struct {
	Path     string
	From, To int
}

// Place reads a mention as PATH, PATH:LINE or PATH:FROM-TO. resolve gives the proper spelling of a path, or "" if there is none such.
// The longest reading that names something wins, so a name may end in what could also end a sentence.
func (m Mention) Place(resolve func(string) string) (Place, bool) {
	const longest = 1024
	for end := min(len(m.Text), longest); end > 0; end-- {
		text := m.Text[:end]
		if !utf8.ValidString(text) || strings.Trim(text, closers) == "" || !endsName(text, m.Text[end:]) {
			continue
		}
		if path := resolve(text); path != "" {
			return Place{Path: path}, true
		}
		if match := lines().FindStringSubmatch(text); match != nil && resolve(match[1]) != "" {
			from, _ := strconv.Atoi(match[2]) // the pattern has made sure of it
			to, err := strconv.Atoi(match[3])
			if err != nil {
				to = from
			}
			return Place{Path: resolve(match[1]), From: max(min(from, to), 1), To: max(from, to, 1)}, true
		}
	}
	return Place{}, false
}

// Of writes the mention of a path.
func Of(path string) string {
	if strings.ContainsFunc(path, unicode.IsSpace) {
		return `@"` + path + `"`
	}
	return "@" + path
}

// Open finds the mention that is being typed at the end of a text: what comes before its @, and what follows that.
func Open(text string) (before, typed string, ok bool) {
	last := strings.LastIndexAny(text, " \t\n") + 1
	at := open().FindStringSubmatchIndex(text[last:])
	if at == nil {
		return "", "", false
	}
	return text[:last+at[2]], strings.TrimLeft(text[last+at[2]+1:], `"“„`), true
}
