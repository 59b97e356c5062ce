package command

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A sortKey is a part of a line and how to compare it. Fields and characters count from 1; 0 is the end.
type sortKey struct {
	field, character, lastField, lastCharacter int
	options                                    string
}

var keyDefinition = regexp.MustCompile(`^([1-9]\d*)(?:\.([1-9]\d*))?([bfghnrV]*)(?:,([1-9]\d*)(?:\.(\d+))?([bfghnrV]*))?$`)

func sortCommand(c *call) error {
	c.errorStatus = 2
	switches := map[string]*bool{}
	for _, spec := range []string{"b ignore-leading-blanks", "f ignore-case", "g general-numeric-sort", "h human-numeric-sort", "n numeric-sort", "r reverse", "V version-sort"} {
		switches[spec[:1]] = c.on(spec)
	}
	definitions, separator, output := c.texts("k key"), c.text("t field-separator", ""), c.text("o output", "")
	unique, stable, check, zero := c.on("u unique"), c.on("s stable"), c.on("c check"), c.on("z zero-terminated")
	if err := c.parse(0); err != nil {
		return err
	}
	options := ""
	for letter, on := range switches {
		if *on {
			options += letter
		}
	}
	keys, err := sortKeys(*definitions, options)
	if err != nil {
		return err
	}
	if len([]rune(*separator)) > 1 {
		return fmt.Errorf(`multi-character tab '%s'; write a tab as $'\t'`, *separator)
	}
	if !*unique && !*stable {
		keys = append(keys, sortKey{field: 1, options: strings.Trim(options, "bfghnV")})
	}
	var rows []row
	c.eachRecord(c.args, terminator(*zero), func(line string) { rows = append(rows, newRow(line, keys, *separator)) })
	if c.status != 0 {
		return nil
	}
	order := func(a, b row) int { return compareRows(a, b, keys) }
	if *check {
		for i := 1; i < len(rows); i++ {
			if c.errorStatus = 1; order(rows[i-1], rows[i]) > 0 {
				return fmt.Errorf("%s:%d: disorder: %s", orStdin(c.args)[0], i+1, rows[i].line)
			}
		}
		return nil
	}
	slices.SortStableFunc(rows, order)
	if *unique {
		rows = slices.CompactFunc(rows, func(a, b row) bool { return order(a, b) == 0 })
	}
	var text strings.Builder
	for _, r := range rows {
		text.WriteString(r.line + terminator(*zero))
	}
	return c.printTo(*output, text.String())
}

func sortKeys(definitions []string, options string) (keys []sortKey, err error) {
	if len(definitions) == 0 {
		definitions = []string{"1"}
	}
	for _, definition := range definitions {
		parts := keyDefinition.FindStringSubmatch(definition)
		if parts == nil {
			return nil, fmt.Errorf("invalid key '%s'. A key is F[.C][OPTIONS][,F[.C]], with the options b f g h n r V", definition)
		}
		n := func(at int) int { return int(min(leadingNumber(parts[at]), math.MaxInt32)) }
		keys = append(keys, sortKey{n(1), n(2), n(4), n(5), cmp.Or(parts[3]+parts[6], options)})
	}
	return keys, nil
}

// A row is a line with its keys worked out once.
type row struct {
	line  string
	cells []cell
}

type cell struct {
	number float64
	text   string
}

func newRow(line string, keys []sortKey, separator string) row {
	r := row{line, make([]cell, len(keys))}
	for i, key := range keys {
		switch text := key.cut(line, separator); {
		case key.has('n'):
			r.cells[i].number = leadingNumber(text)
		case key.has('h'):
			r.cells[i].number = humanNumber(text)
		case key.has('g'):
			var err error
			if r.cells[i].number, err = strconv.ParseFloat(strings.TrimSpace(generalNumber.FindString(text)), 64); err != nil {
				r.cells[i].number = math.Inf(-1)
			}
		case key.has('V'):
			r.cells[i].text = versionPart.ReplaceAllStringFunc(text, sortableVersionPart)
		case key.has('f'):
			r.cells[i].text = strings.ToUpper(text)
		default:
			r.cells[i].text = text
		}
	}
	return r
}

func compareRows(a, b row, keys []sortKey) int {
	for i, key := range keys {
		order := cmp.Or(cmp.Compare(a.cells[i].number, b.cells[i].number), strings.Compare(a.cells[i].text, b.cells[i].text))
		if order != 0 && key.has('r') {
			return -order
		} else if order != 0 {
			return order
		}
	}
	return 0
}

func (k sortKey) has(option byte) bool { return strings.IndexByte(k.options, option) >= 0 }

func (k sortKey) cut(line, separator string) string {
	start, _ := fieldSpan(line, separator, k.field)
	if k.has('b') {
		start = skipBlanks(line, start)
	}
	start, end := min(start+max(k.character-1, 0), len(line)), len(line)
	if k.lastField > 0 {
		var from int
		if from, end = fieldSpan(line, separator, k.lastField); k.lastCharacter > 0 {
			end = min(from+k.lastCharacter, len(line))
		}
	}
	return line[start:max(start, end)]
}

// fieldSpan finds the nth field. Without a separator, a field includes the blanks before it.
func fieldSpan(line, separator string, n int) (start, end int) {
	for end = -len(separator); n > 0; n-- {
		if start = end + len(separator); start >= len(line) {
			return len(line), len(line)
		}
		from := start
		if separator == "" {
			from = skipBlanks(line, start)
		}
		if end = from + strings.IndexAny(line[from:], cmp.Or(separator, " \t")); end < from {
			end = len(line)
		}
	}
	return start, end
}

func skipBlanks(line string, at int) int { return len(line) - len(strings.TrimLeft(line[at:], " \t")) }

var (
	plainNumber   = regexp.MustCompile(`^[ \t]*-?\d*\.?\d*`)
	generalNumber = regexp.MustCompile(`^[ \t]*[-+]?\d*\.?\d*(?:[eE][-+]?\d+)?`)
	versionPart   = regexp.MustCompile(`\d+|[^\dA-Za-z]`)
)

// leadingNumber is the number with which text starts, or 0.
func leadingNumber(text string) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(plainNumber.FindString(text)), 64)
	return n
}

func humanNumber(text string) float64 {
	unit := strings.ToUpper(text[len(plainNumber.FindString(text)):]) + " "
	return leadingNumber(text) * math.Pow(1024, float64(strings.IndexByte("KMGTP", unit[0])+1))
}

// sortableVersionPart makes byte order that of versions: numbers by their value, then letters, then punctuation.
func sortableVersionPart(part string) string {
	if part[0] < '0' || part[0] > '9' {
		return "\x7f" + part
	}
	return fmt.Sprintf("%040s", part)
}

func uniq(c *call) error {
	count, repeated, lone, anyCase := c.on("c count"), c.on("d repeated"), c.on("u unique"), c.on("i ignore-case")
	fields, characters, width := c.number("f skip-fields", 0), c.number("s skip-chars", 0), c.number("w check-chars", math.MaxInt)
	if err := c.parse(0); err != nil {
		return err
	}
	key := func(line string) string {
		_, skipped := fieldSpan(line, "", *fields)
		if line = line[min(skipped+max(*characters, 0), len(line)):]; *anyCase {
			line = strings.ToUpper(line)
		}
		return line[:min(max(*width, 0), len(line))]
	}
	var text strings.Builder
	first, run := "", 0
	endRun := func() {
		if run == 1 && !*repeated || run > 1 && !*lone {
			if *count {
				fmt.Fprintf(&text, "%7d ", run)
			}
			text.WriteString(first + "\n")
		}
	}
	c.eachLine(orStdin(c.args)[:1], func(line string) {
		if run == 0 || key(line) != key(first) {
			endRun()
			first, run = line, 0
		}
		run++
	})
	endRun()
	return c.printTo(append(c.args, "", "")[1], text.String())
}

func shuf(c *call) error {
	most, given := c.number("n head-count", math.MaxInt), c.on("e echo")
	if err := c.parse(0); err != nil {
		return err
	}
	lines := c.args
	if !*given {
		lines = c.allLines(c.args...)
	}
	rand.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	c.printLines(lines[:min(max(*most, 0), len(lines))])
	return nil
}
