package recovery

import (
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// doubtfulEscape finds one that JSON lacks, as in C:\users or \d. Any other backslash may then be the file's own too.
var doubtfulEscape = pattern.Lazy(`^(?:[^\\]|\\.)*\\(?:[^nrt"\\u]|u[[:xdigit:]]{0,3}[^[:xdigit:]])`)

// readLoose reads a call that is not JSON, but has one meaning: it is written as JavaScript or Python, or lacks its last brace.
// Only the closing tag shows that nothing else is missing, so rest begins with it.
func readLoose(text string) (data, rest string, ok bool) {
	end := strings.Index(text, callClose)
	if end < 0 || doubtfulEscape().MatchString(text[:end]) {
		return "", text, false
	}
	call := strings.TrimRight(text[:end], blanks)
	if !strings.HasSuffix(call, "}") {
		return "", text, false
	}
	for _, whole := range []string{call, call + "}"} {
		reader := literal{rest: whole}
		if data, ok = reader.value(); ok && reader.rest == "" {
			return data, text[end:], true
		}
	}
	return "", text, false
}
