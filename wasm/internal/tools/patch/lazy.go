package patch

import (
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

var (
	// aside is a line that could hold a remark to the reader: a comment, a bracket or an ellipsis.
	aside = pattern.Lazy(`^(?://|#|/\*|\{\s*/\*|<!--|--|;|%|\*|\(|\[|\.\.\.|…)|(?:\.\.\.|…)$|^[Rr]est of\b|/\*|\s//|<!--`)
	// elision is the wording with which models leave text out.
	elision = pattern.Lazy(`(?i)\b(?:unchanged|omitted|for brevity|same as (?:before|above)|as before|(?:remains?|stays?) the same|` +
		`(?:rest|remainder) of\b|the rest\b|no (?:\w+ )?changes?\b|(?:existing|previous|remaining|original|other) (?:\w+ )?(?:code|content|functions|methods|lines|styles|rows|implementation))` +
		`|^\W*(?:\.\.\.|…)\W*$|(?://|#|/\*|<!--)\s*(?:\.\.\.|…)`)
)

// Placeholder returns the line, such as "// ... rest unchanged", that stands in
// after for most of before. It is empty if after looks like a whole file.
func Placeholder(before, after string) string {
	if len(after) > len(before) {
		return ""
	}
	had := map[string]bool{}
	for line := range strings.Lines(Plain(before)) {
		had[strings.TrimSpace(line)] = true
	}
	placeholder, length := "", len(after)
	for line := range strings.Lines(Plain(after)) {
		if line = strings.TrimSpace(line); !had[line] && len(line) < 160 && aside().MatchString(line) && elision().MatchString(line) {
			placeholder, length = line, length-len(line)
		}
	}
	// Most of the file is gone if what is left, new text included, is well short of it.
	if length*3 > len(before)*2 {
		return ""
	}
	return placeholder
}
