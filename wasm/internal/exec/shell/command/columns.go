package command

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func cut(c *call) error {
	fields, characters, bytes := c.text("f fields", ""), c.text("c characters", ""), c.text("b bytes", "")
	delimiter, glue := c.text("d delimiter", "\t"), c.text("output-delimiter", "")
	onlyDelimited, complement := c.on("s only-delimited"), c.on("complement")
	if err := c.parse(0); err != nil {
		return err
	}
	listed, err := positions(cmp.Or(*fields, *characters, *bytes))
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(*delimiter) != 1 {
		return errors.New("the delimiter must be a single character")
	}
	if *fields == "" {
		*delimiter = ""
	}
	c.eachLine(c.args, func(line string) {
		parts := strings.Split(line, *delimiter)
		if *bytes != "" {
			parts = make([]string, len(line))
			for i := range parts {
				parts[i] = line[i : i+1]
			}
		}
		var kept []string
		for i, part := range parts {
			if listed(i+1) != *complement {
				kept = append(kept, part)
			}
		}
		if *fields == "" || len(parts) > 1 {
			c.print(strings.Join(kept, cmp.Or(*glue, *delimiter)), "\n")
		} else if !*onlyDelimited {
			c.print(line, "\n")
		}
	})
	return nil
}

// positions reads a list such as 1,3-5,7-.
func positions(list string) (listed func(int) bool, err error) {
	if list == "" {
		return nil, errors.New("you must specify a list of bytes, characters, or fields")
	}
	var spans [][2]int
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(cmp.Or(from, "1"))
		last, errLast := strconv.Atoi(cmp.Or(to, strconv.Itoa(math.MaxInt)))
		if errFirst != nil || errLast != nil || from+to == "" || first < 1 || last < first {
			return nil, fmt.Errorf("invalid position '%s'; they are numbered from 1", item)
		}
		spans = append(spans, [2]int{first, last})
	}
	return func(n int) bool {
		return slices.ContainsFunc(spans, func(span [2]int) bool { return span[0] <= n && n <= span[1] })
	}, nil
}

func paste(c *call) error {
	serial, list := c.on("s serial"), c.text("d delimiters", "\t")
	if err := c.parse(0); err != nil {
		return err
	}
	text, _ := unescape(*list)
	delimiters := strings.Split(cmp.Or(text, "\x00"), "")
	printRow := func(cells []string) {
		for i, cell := range cells {
			if i > 0 {
				c.print(strings.Trim(delimiters[(i-1)%len(delimiters)], "\x00"))
			}
			c.print(cell)
		}
		c.print("\n")
	}
	unread := map[string][]string{} // by name, so that each - takes the next line of standard input
	var columns []string
	for i, name := range orStdin(c.args) {
		key := "-"
		if name != "-" {
			key = strconv.Itoa(i)
		}
		columns, unread[key] = append(columns, key), append(unread[key], c.allLines(name)...)
	}
	if *serial {
		for _, key := range columns {
			printRow(unread[key])
		}
		return nil
	}
	for c.status == 0 && slices.ContainsFunc(columns, func(key string) bool { return len(unread[key]) > 0 }) {
		cells := make([]string, len(columns))
		for i, key := range columns {
			if lines := unread[key]; len(lines) > 0 {
				cells[i], unread[key] = lines[0], lines[1:]
			}
		}
		printRow(cells)
	}
	return nil
}

func comm(c *call) error {
	hidden := []*bool{c.on("1"), c.on("2"), c.on("3")}
	if err := c.parse(2); err != nil {
		return err
	}
	a, b := c.allLines(c.args[0]), c.allLines(c.args[1])
	if c.status != 0 {
		return nil
	}
	defer func(sorted bool) {
		if !sorted {
			c.reportError("input is not in sorted order")
		}
	}(slices.IsSorted(a) && slices.IsSorted(b) || slices.Equal(a, b))
	for len(a)+len(b) > 0 {
		var column int
		var line string
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			column, line, a = 0, a[0], a[1:]
		case len(a) == 0 || b[0] < a[0]:
			column, line, b = 1, b[0], b[1:]
		default:
			column, line, a, b = 2, a[0], a[1:], b[1:]
		}
		for _, hide := range hidden[:column] {
			if !*hide {
				line = "\t" + line
			}
		}
		if !*hidden[column] {
			c.print(line, "\n")
		}
	}
	return nil
}

// column makes a table, which is all that it is used for without a terminal.
func column(c *call) error {
	table, separators, gap := c.on("t table"), c.text("s separator", ""), c.text("o output-separator", "  ")
	if err := c.parse(0); err != nil {
		return err
	}
	if !*table {
		return errors.New("only tables are made here; add -t")
	}
	split := strings.Fields
	if *separators != "" {
		re := regexp.MustCompile("[" + strings.ReplaceAll(regexp.QuoteMeta(*separators), "-", `\-`) + "]")
		split = func(line string) []string { return re.Split(line, -1) }
	}
	var rows [][]string
	var widths []int
	c.eachLine(c.args, func(line string) {
		if strings.TrimSpace(line) == "" {
			return
		}
		rows = append(rows, split(line))
		for i, cell := range rows[len(rows)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	})
	for _, cells := range rows {
		cells = append(cells, make([]string, len(widths)-len(cells))...)
		for i, cell := range cells[:len(cells)-1] {
			c.printf("%-*s%s", widths[i], cell, *gap)
		}
		c.print(cells[len(cells)-1], "\n")
	}
	return nil
}

func nl(c *call) error {
	style, format, separator := c.text("b body-numbering", "t"), c.text("n number-format", "rn"), c.text("s number-separator", "\t")
	width, number := c.number("w number-width", 6), c.number("v starting-line-number", 1)
	if err := c.parse(0); err != nil {
		return err
	}
	verb := map[string]string{"rn": "%*d", "ln": "%-*d", "rz": "%0*d"}[*format]
	if verb == "" || *style != "a" && *style != "t" || *width < 1 || *width > 1000 {
		return errors.New("-b takes a or t; -n takes ln, rn or rz; -w takes 1 to 1000")
	}
	c.eachLine(c.args, func(line string) {
		if line == "" && *style == "t" {
			c.print(strings.Repeat(" ", *width+len(*separator)), "\n")
			return
		}
		c.printf(verb+"%s%s\n", *width, *number, *separator, line)
		*number++
	})
	return nil
}

func fold(c *call) error {
	width, atSpaces := c.number("w width", 80), c.on("s spaces")
	c.countAs("-w", "w")
	if err := c.parse(0); err != nil {
		return err
	}
	if *width < 1 {
		return fmt.Errorf("invalid number of columns: %d", *width)
	}
	c.rewriteLines(func(line string) string {
		var folded strings.Builder
		for part := fitting(line, *width); part != line; part = fitting(line, *width) {
			if space := strings.LastIndexAny(part, " \t"); *atSpaces && space >= 0 {
				part = part[:space+1]
			}
			folded.WriteString(part + "\n")
			line = line[len(part):]
		}
		return folded.String() + line
	})
	return nil
}

// fitting is as much of a line as fits a width, and at least one character.
func fitting(line string, width int) string {
	column := 0
	for at, r := range line {
		if r == '\t' {
			column += 7 - column%8
		}
		if column++; column > width && at > 0 {
			return line[:at]
		}
	}
	return line
}

func expand(c *call) error {
	stop := c.number("t tabs", 8)
	if err := c.parse(0); err != nil {
		return err
	}
	if *stop < 1 || *stop > 1000 {
		return errors.New("-t takes 1 to 1000")
	}
	c.rewriteLines(func(line string) string { return expandTabs(line, *stop) })
	return nil
}
