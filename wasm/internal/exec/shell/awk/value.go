package awk

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	unset kind = iota
	isNumber
	isString
	// isInput came from outside the program, and is a number if it looks like one.
	isInput
)

type value struct {
	kind kind
	n    float64
	s    string
}

func num[N int | float64](n N) value { return value{kind: isNumber, n: float64(n)} }
func str(s string) value             { return value{kind: isString, s: s} }
func input(s string) value           { return value{kind: isInput, s: s} }

func boolean(b bool) value {
	if b {
		return num(1)
	}
	return num(0)
}

// leadingNumber reads the number that s starts with, and reports whether there is nothing else.
func leadingNumber(s string) (n float64, whole bool) {
	s = strings.Trim(s, " \t\n\r")
	end := 0
	skip := func(set string, most int) bool {
		from := end
		for end < len(s) && end-from < most && strings.IndexByte(set, s[end]) >= 0 {
			end++
		}
		return end > from
	}
	digits := func() bool { return skip("0123456789", len(s)) }
	skip("+-", 1)
	found := digits()
	if skip(".", 1) && digits() {
		found = true
	}
	if mantissa := end; skip("eE", 1) {
		if skip("+-", 1); !digits() {
			end = mantissa
		}
	}
	if !found {
		return 0, false
	}
	n, _ = strconv.ParseFloat(s[:end], 64) // out of range, it is an infinity
	return n, end == len(s)
}

func (v value) number() float64 {
	if v.kind <= isNumber {
		return v.n
	}
	n, _ := leadingNumber(v.s)
	return n
}

// integer is clamped, so that sums of two cannot overflow.
func (v value) integer() int {
	if n := v.number(); !math.IsNaN(n) {
		return int(max(-1<<53, min(n, 1<<53)))
	}
	return 0
}

// numeric reports whether v compares as a number.
func (v value) numeric() (float64, bool) {
	if v.kind == isInput {
		return leadingNumber(v.s)
	}
	return v.n, v.kind != isString
}

func (v value) truth() bool {
	if n, ok := v.numeric(); ok {
		return n != 0
	}
	return v.s != ""
}

func (m *machine) text(v value) string { return written(v, m.convfmt.s) }

// written is v as a string, with a format for a number that is not whole.
func written(v value, layout string) string {
	switch {
	case v.kind != isNumber:
		return v.s
	case v.n == math.Trunc(v.n) && math.Abs(v.n) < 1<<63:
		return strconv.FormatInt(int64(v.n), 10)
	}
	return format(layout, []value{v}, "%.6g")
}

func (m *machine) compare(a, b value) int {
	if x, ok := a.numeric(); ok {
		if y, ok := b.numeric(); ok {
			return cmp.Compare(x, y)
		}
	}
	return strings.Compare(m.text(a), m.text(b))
}

// A cell is a variable. Its first use decides whether it is a scalar or an array.
type cell struct {
	value
	name  string
	items *array
	// passed is the caller's variable, if that was still unused: it becomes the same array.
	passed *cell
}

func (c *cell) scalar() *value {
	if c.items != nil {
		fail("%s is an array, and is used as a scalar", c.name)
	}
	return &c.value
}

func (c *cell) array() *array {
	switch {
	case c.items != nil:
	case c.kind != unset:
		fail("%s is a scalar, and is used as an array", c.name)
	case c.passed != nil:
		c.items = c.passed.array()
	default:
		c.items = &array{entries: map[string]*entry{}}
	}
	return c.items
}

// An array gives its keys in the order in which they were made.
type array struct {
	entries map[string]*entry
	made    int
}

type entry struct {
	value
	order int
}

func (a *array) at(key string) *value {
	e := a.entries[key]
	if e == nil {
		a.made++
		e = &entry{order: a.made}
		a.entries[key] = e
	}
	return &e.value
}

func (a *array) keys() []string {
	return slices.SortedFunc(maps.Keys(a.entries), func(x, y string) int { return a.entries[x].order - a.entries[y].order })
}

// fill replaces the contents by texts, numbered from first.
func (a *array) fill(first int, texts []string) {
	clear(a.entries)
	for i, text := range texts {
		*a.at(strconv.Itoa(first + i)) = input(text)
	}
}
