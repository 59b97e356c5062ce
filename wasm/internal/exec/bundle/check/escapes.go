package check

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

const escapedLine = `it has the two characters \n where a line break was meant; send real line breaks`

var (
	quoted = pattern.Lazy(`"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|(?:\B|\b[rbfu]{1,2})'(?:[^'\\]|\\.)*'`)
	// otherBackslash matches a Windows path, TeX, a regular expression, or text about escapes.
	otherBackslash = pattern.Lazy(`\\[^nt"']|\b[A-Za-z]:\\|\$[^$]*\\n|\s\\n[\s,.)]`)
	// codeInComment matches a comment that has swallowed the code after it, and so still parses.
	codeInComment = pattern.Lazy(`^\s*(?://|#!).*?\\n.*[;{}](?:\\n|$)`)
)

// escapedLines finds a line that was meant to be several, where no parser would: in prose, in data and behind a comment mark.
// Elsewhere in code, the parser stops at the backslash: see at.
func (s source) escapedLines() []toolchain.Finding {
	language := toolchain.LanguageOf(s.name)
	if language == toolchain.JSON || !strings.Contains(s.text, `\n`) {
		return nil
	}
	lines := strings.Split(strings.TrimRight(s.text, "\n"), "\n")
	fenced := false
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "```") && len(lines) > 1 {
			fenced = !fenced
		}
		if !fenced && strings.Contains(line, `\n`) && s.isEscaped(line, len(lines) == 1) {
			return []toolchain.Finding{{Path: s.path, Line: i + 1, Text: escapedLine}}
		}
	}
	return nil
}

func (s source) isEscaped(line string, alone bool) bool {
	if toolchain.IsScript(s.name) && !strings.HasPrefix(strings.TrimSpace(line), "//") && !strings.HasPrefix(line, "#!") {
		return false
	}
	bare := quoted().ReplaceAllString(line, "_")
	breaks := strings.Count(bare, `\n`)
	switch {
	case breaks == 0 || otherBackslash().MatchString(bare):
		return false
	case toolchain.IsScript(s.name):
		return (alone || breaks > 1 && !strings.ContainsAny(bare, "\"'`")) && codeInComment().MatchString(bare)
	case toolchain.LanguageOf(s.name) == toolchain.HTML:
		return strings.Contains(bare, `>\n`) && (alone || strings.HasPrefix(strings.TrimSpace(bare), "<") && breaks > 1)
	case alone:
		return !slices.Contains([]string{".tex", ".sed", ".properties", ".env"}, path.Ext(s.name))
	}
	// Among real lines, other kinds of file may be inside a string that began on an earlier one.
	isProse := slices.Contains([]string{".md", ".txt"}, strings.ToLower(path.Ext(s.name)))
	return isProse && breaks > 1 && !strings.ContainsAny(bare, "\"`|") && !strings.HasPrefix(line, "    ") && !strings.HasPrefix(line, "\t")
}
