package awk

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/text/pattern"
)

// directive captures flags, width, precision and verb.
var directive = pattern.Lazy(`^%([-+ #0']*)(\*|\d*)(\.\*|\.\d*)?[lh]*([%cdiouxXeEfFgGs])`)

// maxWidth is the most that package fmt takes.
const maxWidth = 1e6

func (m *machine) sprintf(args []value) string { return format(m.text(args[0]), args[1:], m.convfmt.s) }

// format is C's sprintf. %s writes a number by convfmt.
func format(layout string, args []value, convfmt string) string {
	next := func() (v value) {
		if len(args) == 0 {
			fail("there are too few arguments for the format %q", layout)
		}
		v, args = args[0], args[1:]
		return v
	}
	size := func(text string) string {
		if text == "*" {
			text = strconv.Itoa(next().integer())
		}
		if math.Abs(str(text).number()) > maxWidth {
			fail("the width %s is too large", text)
		}
		return text
	}
	var out strings.Builder
	for rest := layout; ; {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			return out.String() + rest
		}
		out.WriteString(rest[:at])
		parts := directive().FindStringSubmatch(rest[at:])
		if parts == nil {
			parts = []string{"%", "", "", "", "%"}
		}
		if rest = rest[at+len(parts[0]):]; parts[4] == "%" {
			out.WriteByte('%')
			continue
		}
		head, precision := "%"+strings.ReplaceAll(parts[1], "'", "")+size(parts[2]), parts[3]
		if precision != "" {
			if precision = "." + size(precision[1:]); strings.Contains(precision, "-") {
				precision = ""
			}
		}
		out.WriteString(formatOne(head, precision, parts[4], next(), convfmt))
		bounded(out.Len())
	}
}

func formatOne(head, precision, verb string, v value, convfmt string) string {
	padded := func(precision, text string) string {
		width := strings.TrimLeft(head, "%-+ #0")
		if strings.Contains(head, "-") {
			width = "-" + width
		}
		return fmt.Sprintf("%"+width+precision+"s", text)
	}
	n := v.number()
	switch {
	case verb == "s":
		return padded(precision, written(v, convfmt))
	case verb == "c":
		if _, ok := v.numeric(); ok {
			return padded("", string(rune(v.integer())))
		}
		_, size := utf8.DecodeRuneInString(v.s)
		return padded("", v.s[:size])
	case math.IsInf(n, 0) || math.IsNaN(n):
		return padded("", strings.ToLower(strings.TrimPrefix(fmt.Sprint(n), "+")))
	case strings.Contains("eEfF", verb):
		return fmt.Sprintf(head+precision+verb, n)
	case strings.Contains("gG", verb) && precision == "":
		return fmt.Sprintf(head+".6"+verb, n)
	case strings.Contains("gG", verb):
		return fmt.Sprintf(head+precision+verb, n)
	case math.Abs(n) >= 1<<63:
		return fmt.Sprintf(head+".0f", n)
	case verb == "d" || verb == "i":
		return fmt.Sprintf(head+precision+"d", int64(n))
	}
	return fmt.Sprintf(head+precision+strings.Replace(verb, "u", "d", 1), uint64(int64(n)))
}
