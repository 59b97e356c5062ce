package command

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"buttercup/wasm/internal/exec/shell/overlay"
)

type differ struct {
	*call
	brief, recursive, absentIsEmpty, identical *bool
	anyCase, noSpace, anySpace, noReturns      *bool
	context                                    *int
	labels                                     *[]string
	excluded                                   func(string) bool
	// command is how the comparison of two files inside folders is announced.
	command string
}

func diff(c *call) error {
	c.errorStatus = 2
	d := &differ{
		call: c, brief: c.on("q brief"), recursive: c.on("r recursive"), absentIsEmpty: c.on("N new-file"),
		identical: c.on("s report-identical-files"), anyCase: c.on("i ignore-case"), noSpace: c.on("w ignore-all-space"),
		anySpace: c.on("b ignore-space-change"), noReturns: c.on("strip-trailing-cr"), context: c.number("U", -1), labels: c.texts("label"),
	}
	unified, exclude, all := c.on("u unified"), c.texts("x exclude"), c.args
	c.accept("a text")
	c.acceptColor()
	if err := c.parse(2); err != nil {
		return err
	}
	if len(c.args) > 2 {
		return fmt.Errorf("extra operand '%s'", c.args[2])
	}
	if *unified && *d.context < 0 {
		*d.context = 3
	}
	d.excluded = anyGlob(*exclude)
	switch a, b := c.args[0], c.args[1]; {
	case c.isFolder(a) && c.isFolder(b):
		flags := slices.DeleteFunc(slices.Clone(all), func(arg string) bool { return arg == a || arg == b })
		d.command = strings.Join(append([]string{"diff"}, flags...), " ")
		d.folders(a, b)
	case c.isFolder(a):
		d.files(join(a, path.Base(b)), b)
	case c.isFolder(b):
		d.files(a, join(b, path.Base(a)))
	default:
		d.files(a, b)
	}
	return nil
}

func (d *differ) differs(format string, args ...any) {
	d.status = max(d.status, 1)
	d.printf(format, args...)
}

func (d *differ) folders(a, b string) {
	var names []string
	for _, folder := range []string{a, b} {
		if d.isFolder(folder) {
			for _, child := range d.children(folder) {
				names = append(names, child.Name())
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.DeleteFunc(slices.Compact(names), d.excluded) {
		left, right := join(a, name), join(b, name)
		first, noFirst := d.stat(left)
		second, noSecond := d.stat(right)
		switch {
		case noSecond != nil && !*d.absentIsEmpty:
			d.differs("Only in %s: %s\n", a, name)
		case noFirst != nil && !*d.absentIsEmpty:
			d.differs("Only in %s: %s\n", b, name)
		case noFirst == nil && noSecond == nil && first.IsDir() != second.IsDir():
			d.differs("File %s is a %s while file %s is a %s\n", left, kindName(first), right, kindName(second))
		case !first.IsDir() && !second.IsDir():
			d.files(left, right)
		case *d.recursive:
			d.folders(left, right)
		default:
			d.printf("Common subdirectories: %s and %s\n", left, right)
		}
	}
}

func (d *differ) files(a, b string) {
	var texts [2]string
	for i, name := range []string{a, b} {
		var err error
		if texts[i], err = d.contents(name); err != nil && (!*d.absentIsEmpty || !errors.Is(err, overlay.ErrNotExist)) {
			d.reportError("%v", err)
			return
		}
	}
	old, now := slices.Collect(strings.Lines(texts[0])), slices.Collect(strings.Lines(texts[1]))
	edits := editsBetween(d.comparable(old), d.comparable(now))
	switch {
	case len(edits) == 0 && *d.identical:
		d.printf("Files %s and %s are identical\n", a, b)
	case len(edits) == 0:
	case *d.brief:
		d.differs("Files %s and %s differ\n", a, b)
	case strings.Contains(texts[0], "\x00") || strings.Contains(texts[1], "\x00"):
		d.differs("Binary files %s and %s differ\n", a, b)
	default:
		if d.differs(""); d.command != "" {
			d.print(d.command, " ", a, " ", b, "\n")
		}
		if *d.context < 0 {
			d.normal(old, now, edits)
			return
		}
		labels := append(slices.Clone(*d.labels), []string{a, b}[min(len(*d.labels), 2):]...)
		d.print("--- ", labels[0], "\n+++ ", labels[1], "\n")
		d.unified(old, now, edits)
	}
}

// editsBetween puts lines that were only added or only removed as low as they can go, as GNU's diff does.
func editsBetween(old, now []string) []lcs.Diff {
	edits := lcs.DiffLines(old, now)
	for i := range slices.Backward(edits) {
		e, limit := &edits[i], len(old)
		if i+1 < len(edits) {
			limit = edits[i+1].Start - 1
		}
		for e.End < limit && (e.Start == e.End && now[e.ReplStart] == now[e.ReplEnd] || e.ReplStart == e.ReplEnd && old[e.Start] == old[e.End]) {
			e.Start, e.End, e.ReplStart, e.ReplEnd = e.Start+1, e.End+1, e.ReplStart+1, e.ReplEnd+1
		}
	}
	return edits
}

var spaces = regexp.MustCompile(`\s+`)

// comparable takes from each line what the flags say to ignore.
func (d *differ) comparable(lines []string) (keys []string) {
	for _, line := range lines {
		switch {
		case *d.noSpace:
			line = spaces.ReplaceAllString(line, "")
		case *d.anySpace:
			line = spaces.ReplaceAllString(line+" ", " ")
		case *d.noReturns:
			line = strings.Replace(line, "\r\n", "\n", 1)
		}
		if *d.anyCase {
			line = strings.ToLower(line)
		}
		keys = append(keys, line)
	}
	return keys
}

func (d *differ) show(mark string, lines []string) {
	for _, line := range lines {
		if d.print(mark, line); !strings.HasSuffix(line, "\n") {
			d.print("\n\\ No newline at end of file\n")
		}
	}
}

func (d *differ) normal(old, now []string, edits []lcs.Diff) {
	span := func(start, end int) string {
		if end <= start+1 {
			return strconv.Itoa(end)
		}
		return fmt.Sprintf("%d,%d", start+1, end)
	}
	for _, e := range edits {
		letter, rule := "c", "---\n"
		if e.Start == e.End {
			letter, rule = "a", ""
		} else if e.ReplStart == e.ReplEnd {
			letter, rule = "d", ""
		}
		d.print(span(e.Start, e.End), letter, span(e.ReplStart, e.ReplEnd), "\n")
		d.show("< ", old[e.Start:e.End])
		d.print(rule)
		d.show("> ", now[e.ReplStart:e.ReplEnd])
	}
}

func (d *differ) unified(old, now []string, edits []lcs.Diff) {
	span := func(start, end int) string {
		if end == start+1 {
			return strconv.Itoa(end)
		}
		return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
	}
	context := min(*d.context, len(old))
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].Start-edits[n-1].End <= 2*context {
			n++
		}
		first, last := edits[0], edits[n-1]
		before, after := min(context, first.Start), min(context, len(old)-last.End)
		d.print("@@ -", span(first.Start-before, last.End+after), " +", span(first.ReplStart-before, last.ReplEnd+after), " @@\n")
		at := first.Start - before
		for _, e := range edits[:n] {
			d.show(" ", old[at:e.Start])
			d.show("-", old[e.Start:e.End])
			d.show("+", now[e.ReplStart:e.ReplEnd])
			at = e.End
		}
		d.show(" ", old[at:at+after])
		edits = edits[n:]
	}
}

func cmpCommand(c *call) error {
	c.errorStatus = 2
	silent := c.on("s silent")
	if err := c.parse(2); err != nil {
		return err
	}
	a, errA := c.contents(c.args[0])
	b, errB := c.contents(c.args[1])
	if err := errors.Join(errA, errB); err != nil || a == b {
		return err
	}
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	switch c.status = 1; {
	case *silent:
	case at == len(a):
		c.Fail(0, "cmp: EOF on %s after byte %d", c.args[0], at)
	case at == len(b):
		c.Fail(0, "cmp: EOF on %s after byte %d", c.args[1], at)
	default:
		c.printf("%s %s differ: byte %d, line %d\n", c.args[0], c.args[1], at+1, strings.Count(a[:at], "\n")+1)
	}
	return nil
}
