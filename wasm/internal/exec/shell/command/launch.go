package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/platform/pause"
)

func trueCommand(*call) error { return nil }

func falseCommand(c *call) error {
	c.status = 1
	return nil
}

func xargs(c *call) error {
	zero, delimiter, mark := c.on("0 null"), c.text("d delimiter", ""), c.text("I replace", "")
	perCall, linesPerCall := c.number("n max-args", 0), c.number("L max-lines", 0)
	notEmpty, verbose, source := c.on("r no-run-if-empty"), c.on("t verbose"), c.text("a arg-file", "-")
	c.number("P max-procs", 1)
	c.flagsFirst()
	if err := c.parse(0); err != nil {
		return err
	}
	text, err := c.contents(*source)
	if err != nil {
		return err
	}
	separator, _ := unescape(*delimiter)
	if *zero {
		separator = "\x00"
	}
	lines, err := xargsItems(text, separator, *mark != "")
	if err != nil {
		return err
	}
	var batches [][]string
	if *mark == "" && *linesPerCall > 0 {
		for group := range slices.Chunk(lines, *linesPerCall) {
			batches = append(batches, slices.Concat(group...))
		}
	} else if items := slices.Concat(lines...); *mark != "" {
		batches = slices.Collect(slices.Chunk(items, 1))
	} else if len(items) > 0 {
		batches = slices.Collect(slices.Chunk(items, cmp.Or(max(*perCall, 0), len(items))))
	}
	if batches == nil && !*notEmpty && *mark == "" {
		batches = [][]string{nil}
	}
	if len(c.args) == 0 {
		c.args = []string{"echo"}
	}
	for _, batch := range batches {
		args := slices.Concat(c.args, batch)
		if *mark != "" {
			args = replaceInAll(c.args, *mark, batch[0])
		}
		if *verbose {
			c.Fail(0, "%s", strings.Join(args, " "))
		}
		switch status := c.exec(args, strings.NewReader("")); {
		case status == 126 || status == 127 || c.stopped() != nil:
			c.status = status
			return nil
		case status == 255 || status == BrokenPipe:
			c.status = 124
			return nil
		case status != 0:
			c.status = 123
		}
	}
	return nil
}

var xargsToken = regexp.MustCompile(`'[^']*'|"[^"]*"|\\.|[ \t]+|[^ \t'"\\]+|.`)

// xargsItems gives the items of each line that has any. Without a separator, quotes and backslashes count.
func xargsItems(text, separator string, wholeLines bool) (lines [][]string, err error) {
	if separator != "" && text != "" {
		return slices.Collect(slices.Chunk(strings.Split(strings.TrimSuffix(text, separator), separator), 1)), nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		var items []string
		between := true
		for _, token := range xargsToken.FindAllString(strings.TrimLeft(line, " \t"), -1) {
			switch {
			case token == "'" || token == `"`:
				return nil, fmt.Errorf("unmatched %s; quotes are special to xargs unless you use -0 or -d", token)
			case token[0] == '\'' || token[0] == '"':
				token = token[1 : len(token)-1]
			case token[0] == '\\':
				token = token[1:]
			case (token[0] == ' ' || token[0] == '\t') && !wholeLines:
				between = true
				continue
			}
			if between {
				items, between = append(items, ""), false
			}
			items[len(items)-1] += token
		}
		if items != nil {
			lines = append(lines, items)
		}
	}
	return lines, nil
}

func env(c *call) error {
	empty, unset := c.on("i ignore-environment"), c.texts("u unset")
	c.flagsFirst()
	if err := c.parse(0); err != nil {
		return err
	}
	without := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(c.Env), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	}
	if *empty {
		c.Env = nil
	}
	for _, name := range *unset {
		c.Env = without(name)
	}
	for ; len(c.args) > 0 && strings.Contains(c.args[0], "="); c.args = c.args[1:] {
		name, _, _ := strings.Cut(c.args[0], "=")
		c.Env = append(without(name), c.args[0])
	}
	if len(c.args) == 0 {
		return printenv(c)
	}
	c.status = c.exec(c.args, c.Stdin)
	return nil
}

func printenv(c *call) error {
	if err := c.parse(0); err != nil {
		return err
	}
	if len(c.args) == 0 {
		c.printLines(c.Env)
	}
	for _, name := range c.args {
		if at := slices.IndexFunc(c.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }); at >= 0 {
			c.print(c.Env[at][len(name)+1:], "\n")
		} else {
			c.status = 1
		}
	}
	return nil
}

// duration reads 2, 0.5s, 1m or 1h.
func duration(text string) (time.Duration, error) {
	written := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		written += "s"
	}
	d, err := time.ParseDuration(written)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("invalid time interval '%s'", text)
	}
	return d, nil
}

func sleep(c *call) error {
	if err := c.parse(1); err != nil {
		return err
	}
	for _, text := range c.args {
		d, err := duration(text)
		if err != nil {
			return err
		}
		_ = pause.For(c.ctx, d) // the shell reports why it has ended
	}
	return nil
}

func timeout(c *call) error {
	c.errorStatus = 125
	c.text("s signal", "")
	c.text("k kill-after", "")
	c.flagsFirst()
	if err := c.parse(2); err != nil {
		return err
	}
	d, err := duration(c.args[0])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.ctx, cmp.Or(d, 24*time.Hour))
	defer cancel()
	p := c.Process
	p.Args = c.args[1:]
	if c.status = p.Exec(ctx, p); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		c.status = 124
	}
	return nil
}
