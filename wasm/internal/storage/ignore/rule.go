package ignore

import (
	"regexp"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// rule is one line of a .gitignore.
type rule struct {
	// prefix is the folder of the .gitignore, with a closing slash unless it is the top.
	prefix string
	// anchored is set if the pattern is for the path from there, and not for a name at any depth.
	negated, foldersOnly, anchored bool
	// head and tail are the pattern's plain ends, which turn most paths away at little cost.
	head, tail string
	pattern    *regexp.Regexp
}

func parseRule(prefix, line string) (r rule, ok bool) {
	if trimmed := strings.TrimRight(line, " "); trimmed != line && strings.HasSuffix(trimmed, `\`) {
		line = trimmed + " "
	} else {
		line = trimmed
	}
	if line == "" || line[0] == '#' {
		return r, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	r.prefix, r.anchored = prefix, strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	r.head = line[:strings.IndexAny(line+"*", `*?[\`)]
	r.tail = line[strings.LastIndexAny(line, `*?]\/`)+1:]
	expression, ok := translate(line)
	if !ok {
		return r, false
	}
	var err error
	r.pattern, err = regexp.Compile("^" + expression + "$")
	return r, err == nil // git, too, lets a malformed pattern match nothing
}

func (r *rule) matches(name, base string, isFolder bool) bool {
	if r.anchored {
		base = name[len(r.prefix):]
	}
	return (isFolder || !r.foldersOnly) && strings.HasPrefix(base, r.head) && strings.HasSuffix(base, r.tail) && r.pattern.MatchString(base)
}

// token is one element of a pattern's segment: an escape, a class, a run of stars or a character.
var token = pattern.Lazy(`\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\*+|.`)

// translate writes a pattern as a regular expression, whose time is linear however many stars there are.
func translate(pattern string) (string, bool) {
	var out strings.Builder
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		last := i == len(segments)-1
		if len(segment) > 1 && strings.Trim(segment, "*") == "" {
			if last {
				out.WriteString(".+")
			} else {
				out.WriteString("(?:.+/)?")
			}
			continue
		}
		for _, t := range token().FindAllString(segment, -1) {
			if t == "[" || t == `\` {
				return "", false
			}
			out.WriteString(translateToken(t))
		}
		if !last {
			out.WriteByte('/')
		}
	}
	return out.String(), true
}

func translateToken(t string) string {
	switch {
	case t[0] == '*':
		return "[^/]*"
	case t == "?":
		return "[^/]"
	case strings.HasPrefix(t, "[!") || strings.HasPrefix(t, "[^"):
		if t[2] == ']' || t[2] == '-' {
			return `[^/\` + t[2:]
		}
		return "[^/" + t[2:]
	case t[0] == '[':
		return t
	}
	return regexp.QuoteMeta(strings.TrimPrefix(t, `\`))
}
