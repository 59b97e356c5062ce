package recovery

import (
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

var (
	// properEnd closes a call's last value and the call.
	properEnd = pattern.Lazy(`</parameter>\s*(?:</function>|</tool_call>)`)
	// nextCall is where a call that has lost its own closing tags must be over.
	nextCall = pattern.Lazy(`</tool_call>|(?:<tool_call>\s*)?<function=`)
)

// cutValue reads a parameter's value in the Qwen3-Coder form. That form has no escapes, tags go
// missing and a file may itself hold tags, so sure is false where the value could end in two places.
func cutValue(text string) (value, rest string, sure bool) {
	span := text[:indexAny(text, parameterOpen)]
	end, sure := valueEnd(span, len(span) < len(text))
	rest, _ = cutTag(text[end:], parameterClose)
	return strings.TrimSuffix(strings.TrimPrefix(text[:end], "\n"), "\n"), rest, sure
}

// valueEnd tries the best evidence first. more says that another parameter follows the span.
func valueEnd(span string, more bool) (end int, sure bool) {
	inside, closed := strings.CutSuffix(strings.TrimRight(span, blanks), parameterClose)
	if closed && more {
		return len(inside), true
	}
	if ends := properEnd().FindAllStringIndex(span, -1); ends != nil {
		return ends[len(ends)-1][0], len(ends) == 1
	}
	if value, after, found := strings.Cut(span, functionClose); found {
		after = after[:indexAny(after, functionOpen)]
		return len(value), !closed && !strings.Contains(after, functionClose) && indexAny(value, parameterClose, functionOpen) == len(value)
	}
	if at := strings.LastIndex(span, parameterClose); at >= 0 {
		return at, at == strings.Index(span, parameterClose)
	}
	if at := nextCall().FindStringIndex(span); at != nil {
		return at[0], true
	}
	return len(span), true
}
