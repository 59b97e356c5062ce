package document

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// builtInFormats are those that a file names only by number. Where Excel would follow the reader's locale, dates are ISO.
var builtInFormats = func() map[int]string {
	const date, amount, cents = "yyyy-mm-dd", "#,##0;(#,##0)", "#,##0.00;(#,##0.00)"
	formats := map[int]string{}
	for code, ids := range map[string][]int{
		"0": {1}, "0.00": {2}, "#,##0": {3}, "#,##0.00": {4}, "0%": {9}, "0.00%": {10}, "0.00E+00": {11},
		amount: {5, 6, 37, 38, 41, 42}, cents: {7, 8, 39, 40, 43, 44},
		date: {14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58}, date + " hh:mm": {22}, "d-mmm-yy": {15}, "d-mmm": {16}, "mmm-yy": {17},
		"h:mm AM/PM": {18}, "h:mm:ss AM/PM": {19}, "h:mm": {20, 32, 34, 55}, "h:mm:ss": {21, 33, 35, 56}, "mm:ss": {45}, "[h]:mm:ss": {46}, "mm:ss.0": {47},
	} {
		for _, id := range ids {
			formats[id] = code
		}
	}
	return formats
}()

// A numberFormat has up to three sections: for a number above, below and at zero. With none, it is General.
type numberFormat []section

type section []piece

type piece struct {
	kind pieceKind
	text string
}

type pieceKind int

const (
	literal pieceKind = iota
	digits
	percent
	datePart
	plain
)

var (
	formatToken = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|\.?[0#?][0#?,.]*(?:e[-+]0+)?|.`)
	dateToken   = regexp.MustCompile(`^(?:[ymdhs]|a.*/|\[(?:h+|m+|s+)\])`)
)

const maxFormat = 255

func parseFormat(code string) numberFormat {
	if len(code) > 4*maxFormat {
		return nil
	}
	format, conditional := numberFormat{nil}, false
	for _, token := range formatToken.FindAllString(code, -1) {
		next, lower := piece{literal, token}, strings.ToLower(token)
		switch {
		case token == ";":
			format = append(format, nil)
			continue
		case dateToken.MatchString(lower):
			next = piece{datePart, lower}
		case lower == "general" || token == "@":
			next.kind = plain
		case token == "%":
			next.kind = percent
		case strings.HasPrefix(token, "[$"): // a currency, and its locale
			next.text, _, _ = strings.Cut(strings.TrimSuffix(token[2:], "]"), "-")
		case strings.ContainsAny(token[:1], "[_*"): // a colour, a condition or padding
			next.text, conditional = "", conditional || token[0] == '[' && strings.ContainsAny(token, "<=>")
		case token[0] == '"':
			next.text = strings.Trim(token, `"`)
		case token[0] == '\\':
			next.text = token[1:]
		case strings.ContainsAny(token, "0#?"):
			next.kind = digits
		}
		format[len(format)-1] = append(format[len(format)-1], next)
	}
	if conditional {
		return nil
	}
	return format
}

func (s section) count(kind pieceKind) (n int) {
	for _, p := range s {
		if p.kind == kind {
			n++
		}
	}
	return n
}

// general is a number to the 15 digits that Excel keeps.
func general(n float64) string {
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64); err == nil && (n == 0 || math.Abs(n) >= 1e-9 && math.Abs(n) < 1e21) {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strconv.FormatFloat(n, 'G', 15, 64)
}

// show writes a number as its cell shows it. A format that it does not follow, such as a fraction, gives the plain number.
func (f numberFormat) show(n float64, is1904 bool) string {
	if len(f) == 0 || math.IsNaN(n) || math.Abs(n) >= 1e21 {
		return general(n)
	}
	s, sign := f[0], ""
	switch {
	case n < 0 && len(f) > 1 && f[1].count(datePart) == 0 && !slices.Contains(f[1], piece{plain, "@"}):
		s = f[1]
	case n < 0:
		sign = "-"
	case n == 0 && len(f) > 2:
		s = f[2]
	}
	if s.count(datePart) > 0 {
		return s.date(n, is1904)
	}
	if len(s) == 0 || s.count(digits) > 1 || s.count(digits) == 1 && slices.ContainsFunc(s, isFixedFraction) {
		return general(n)
	}
	size := math.Abs(n) * math.Pow(100, float64(s.count(percent)))
	var out strings.Builder
	for _, p := range s {
		switch p.kind {
		case digits:
			out.WriteString(fixed(size, p.text))
		case plain:
			out.WriteString(general(size))
		default:
			out.WriteString(p.text)
		}
	}
	return sign + strings.TrimSpace(out.String())
}

func isFixedFraction(p piece) bool { return p == piece{literal, "/"} }

// fixed fills a pattern such as #,##0.00. Each closing comma divides by a thousand.
func fixed(n float64, pattern string) string {
	pattern, _, scientific := strings.Cut(strings.ToUpper(pattern), "E")
	for ; strings.HasSuffix(pattern, ","); pattern = pattern[:len(pattern)-1] {
		n /= 1000
	}
	wholePattern, fractionPattern, _ := strings.Cut(pattern, ".")
	if scientific {
		return strconv.FormatFloat(n, 'E', len(fractionPattern), 64)
	}
	// Excel rounds a half away from zero, and by the decimal digits: 1.005 is 1.01.
	scale := math.Pow10(min(len(fractionPattern), 30))
	scaled, _ := strconv.ParseFloat(general(n*scale), 64)
	whole, fraction, _ := strings.Cut(general(math.Round(scaled)/scale), ".")
	if strings.Contains(fraction, "E") {
		return general(n)
	}
	whole = strings.TrimLeft(whole, "0")
	whole = strings.Repeat("0", max(strings.Count(wholePattern, "0")-len(whole), 0)) + whole
	for at := len(whole) - 3; at > 0 && strings.Contains(wholePattern, ","); at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if fraction += strings.Repeat("0", max(strings.Count(fractionPattern, "0")-len(fraction), 0)); fraction == "" {
		return whole
	}
	return whole + "." + fraction
}
