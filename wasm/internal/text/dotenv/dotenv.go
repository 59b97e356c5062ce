// Package dotenv reads .env files as Node and Vite do: it expands no variable, and passes over a line that sets none.
package dotenv

import (
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// Variable is one NAME=VALUE, whose name starts at the byte Offset.
type Variable struct {
	Name, Value string
	Offset      int
}

var assignment = pattern.Lazy("(?m)^[ \t]*(?:export[ \t]+)?([\\w.-]+)[ \t]*=[ \t]*('[^']*'|\"(?:\\\\.|[^\"])*\"|`[^`]*`|[^#\r\n]*)")

// Parse lists a file's variables in order, repeated ones too.
func Parse(text string) (all []Variable) {
	for _, at := range assignment().FindAllStringSubmatchIndex(text, -1) {
		all = append(all, Variable{Name: text[at[2]:at[3]], Value: unquote(text[at[4]:at[5]]), Offset: at[2]})
	}
	return all
}

func unquote(value string) string {
	value = strings.ReplaceAll(strings.TrimSpace(value), "\r\n", "\n")
	if len(value) < 2 || value[0] != value[len(value)-1] || !strings.Contains("'\"`", value[:1]) {
		return value
	}
	if value[0] == '"' {
		value = strings.ReplaceAll(value, `\n`, "\n")
	}
	return value[1 : len(value)-1]
}
