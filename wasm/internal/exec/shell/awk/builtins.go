package awk

import (
	"math"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

type builtin struct {
	least, most int
	run         func(m *machine, args []expr) value
}

var builtins = map[string]builtin{
	"cos": ofNumber(math.Cos), "exp": ofNumber(math.Exp), "int": ofNumber(math.Trunc),
	"log": ofNumber(math.Log), "sin": ofNumber(math.Sin), "sqrt": ofNumber(math.Sqrt),
	"atan2": {2, 2, func(_ *machine, a []expr) value { return num(math.Atan2(a[0].eval().number(), a[1].eval().number())) }},
	"rand":  {0, 0, func(m *machine, _ []expr) value { return num(m.random.Float64()) }},
	"srand": {0, 1, srand},

	"tolower": ofText(func(_ *machine, s string) value { return str(recase(s, strings.ToLower)) }),
	"toupper": ofText(func(_ *machine, s string) value { return str(recase(s, strings.ToUpper)) }),
	"index":   {2, 2, index}, "length": {0, 1, length}, "match": {2, 3, match}, "split": {2, 3, split}, "substr": {2, 3, substr},
	"sub":     {2, 3, func(m *machine, a []expr) value { return substitute(m, a, 1) }},
	"gsub":    {2, 3, func(m *machine, a []expr) value { return substitute(m, a, -1) }},
	"gensub":  {3, 4, gensub},
	"sprintf": {1, math.MaxInt, func(m *machine, a []expr) value { return str(m.sprintf(evalAll(a))) }},

	"close":  ofText(func(m *machine, name string) value { return num(m.close(name)) }),
	"system": ofText(func(m *machine, command string) value { return num(m.shell(command, nil, nil)) }),
	// Files are written at once, and the host sends on standard output whenever it waits.
	"fflush": {0, 1, func(*machine, []expr) value { return num(0) }},
}

func (p *parser) builtin(name string) expr {
	var args []expr
	if name != "length" || p.is("(") {
		args = p.arguments()
	}
	b := builtins[name]
	switch {
	case len(args) < b.least || len(args) > b.most:
		p.fail("%s does not take %d arguments", name, len(args))
	case name == "split" && args[1].cell == nil, name == "match" && len(args) == 3 && args[2].cell == nil:
		p.fail("%s needs the name of an array", name)
	case (name == "sub" || name == "gsub") && len(args) == 3 && args[2].place == nil:
		p.fail("%s needs a variable or a field to change", name)
	}
	return expr{eval: func() value { return b.run(p.m, args) }}
}

func ofNumber(f func(float64) float64) builtin {
	return builtin{1, 1, func(_ *machine, a []expr) value { return num(f(a[0].eval().number())) }}
}

func ofText(f func(*machine, string) value) builtin {
	return builtin{1, 1, func(m *machine, a []expr) value { return f(m, m.text(a[0].eval())) }}
}

// recase keeps the bytes that are not UTF-8, which package strings would replace.
func recase(text string, change func(string) string) string {
	if utf8.ValidString(text) {
		return change(text)
	}
	characters := strings.Split(text, "")
	for i, character := range characters {
		if utf8.ValidString(character) {
			characters[i] = change(character)
		}
	}
	return strings.Join(characters, "")
}

func srand(m *machine, args []expr) value {
	before, seed := m.seed, float64(time.Now().Unix())
	if len(args) > 0 {
		seed = args[0].eval().number()
	}
	m.reseed(seed)
	return num(before)
}

func index(m *machine, args []expr) value {
	before, _, found := strings.Cut(m.text(args[0].eval()), m.text(args[1].eval()))
	if !found {
		return num(0)
	}
	return num(utf8.RuneCountInString(before) + 1)
}

func length(m *machine, args []expr) value {
	switch {
	case len(args) == 0:
		return num(utf8.RuneCountInString(m.field(0).s))
	case args[0].cell != nil && args[0].cell().items != nil:
		return num(len(args[0].cell().items.entries))
	}
	return num(utf8.RuneCountInString(m.text(args[0].eval())))
}

// match also takes gawk's third argument, an array for the groups.
func match(m *machine, args []expr) value {
	text := m.text(args[0].eval())
	re, start, size := m.patternOf(args[1]), 0, -1
	if at := re.FindStringIndex(text); at != nil {
		start, size = utf8.RuneCountInString(text[:at[0]])+1, utf8.RuneCountInString(text[at[0]:at[1]])
	}
	if len(args) == 3 {
		args[2].cell().array().fill(0, re.FindStringSubmatch(text))
	}
	m.global("RSTART").value, m.global("RLENGTH").value = num(start), num(size)
	return num(start)
}

func split(m *machine, args []expr) value {
	text, separator := m.text(args[0].eval()), m.fs.value
	var pattern *regexp.Regexp
	if len(args) == 3 {
		if pattern = args[2].pattern; pattern == nil {
			separator = args[2].eval()
		}
	}
	parts := m.splitBy(text, m.text(separator), pattern)
	args[1].cell().array().fill(1, parts)
	return num(len(parts))
}

// substr takes a start before the first character as that character, as gawk does.
func substr(m *machine, args []expr) value {
	text := m.text(args[0].eval())
	text = text[offset(text, args[1].eval().integer()-1):]
	if len(args) == 3 {
		text = text[:offset(text, args[2].eval().integer())]
	}
	return str(text)
}

// offset is the size of so many characters.
func offset(text string, characters int) int {
	for at := range text {
		if characters--; characters < 0 {
			return at
		}
	}
	return len(text)
}

func substitute(m *machine, args []expr, most int) value {
	re, with, target := m.patternOf(args[0]), m.text(args[1].eval()), place{}
	if len(args) == 3 {
		target = args[2].place()
	}
	text := m.text(m.get(target))
	found := re.FindAllStringIndex(text, most)
	if found != nil {
		m.set(target, str(replace(text, found, with, false)))
	}
	return num(len(found))
}

// gensub is gawk's: it replaces all matches or the nth, knows groups, and returns the result.
func gensub(m *machine, args []expr) value {
	re, with, which, subject := m.patternOf(args[0]), m.text(args[1].eval()), args[2].eval(), m.field(0)
	if len(args) == 4 {
		subject = args[3].eval()
	}
	text := m.text(subject)
	found := re.FindAllStringSubmatchIndex(text, -1)
	if n := max(which.integer(), 1); !strings.HasPrefix(strings.ToLower(which.s), "g") {
		found = found[min(n-1, len(found)):min(n, len(found))]
	}
	return str(replace(text, found, with, true))
}

func replace(text string, matches [][]int, with string, knowsGroups bool) string {
	var out strings.Builder
	done := 0
	for _, at := range matches {
		out.WriteString(text[done:at[0]])
		for i := 0; i < len(with); i++ {
			escaped := with[i] == '\\' && i+1 < len(with)
			switch {
			case with[i] == '&':
				out.WriteString(text[at[0]:at[1]])
			case escaped && knowsGroups && with[i+1] >= '0' && with[i+1] <= '9':
				i++
				if group := 2 * int(with[i]-'0'); group < len(at) && at[group] >= 0 {
					out.WriteString(text[at[group]:at[group+1]])
				}
			case escaped && (knowsGroups || with[i+1] == '&' || with[i+1] == '\\'):
				i++
				fallthrough
			default:
				out.WriteByte(with[i])
			}
			bounded(out.Len())
		}
		done = at[1]
	}
	return out.String() + text[done:]
}
