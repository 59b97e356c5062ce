package command

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"buttercup/wasm/internal/exec/shell/overlay"
)

func cat(c *call) error {
	numbered, nonblank, squeeze := c.on("n number"), c.on("b number-nonblank"), c.on("s squeeze-blank")
	all, ends, tabs, controls := c.on("A show-all"), c.on("E show-ends"), c.on("T show-tabs"), c.on("v show-nonprinting")
	withEnds, withTabs := c.on("e"), c.on("t")
	if err := c.parse(0); err != nil {
		return err
	}
	number, blanks, midLine := 0, 0, false
	c.each(c.args, func(_ string, r io.Reader) (err error) {
		c.flush()
		if file, ok := r.(input).ReadCloser.(*overlay.File); ok && file.Feeds(c.Stdout) {
			return errors.New("input file is output file")
		}
		if c.flags.NFlag() == 0 {
			_, err = copyAll(c, r)
			return err
		}
		for record := range records(r, '\n', &err) {
			line, ended := strings.CutSuffix(record, "\n")
			if blanks++; line != "" || midLine {
				blanks = 0
			}
			if *squeeze && blanks > 1 {
				continue
			}
			if !midLine && (*nonblank && line != "" || *numbered && !*nonblank) {
				number++
				c.printf("%6d\t", number)
			}
			if *all || *controls || *withEnds || *withTabs {
				line = visible(line)
			}
			if *all || *tabs || *withTabs {
				line = strings.ReplaceAll(line, "\t", "^I")
			}
			if c.print(line); ended && (*all || *ends || *withEnds) {
				c.print("$")
			}
			if midLine = !ended; ended {
				c.print("\n")
			}
		}
		return err
	})
	return nil
}

// visible writes bytes as cat -v does.
func visible(line string) string {
	var text []byte
	for _, b := range []byte(line) {
		high := b >= 128
		if high {
			text, b = append(text, "M-"...), b-128
		}
		if b < ' ' && (high || b != '\t') || b == 127 {
			text, b = append(text, '^'), b^64
		}
		text = append(text, b)
	}
	return string(text)
}

// portion is what head and tail share. take gets the count, the sign before it, and whether it is of bytes.
func (c *call) portion(take func(r io.Reader, n int64, sign string, inBytes bool) error) error {
	lines, size := c.text("n lines", "10"), c.text("c bytes", "")
	quiet, verbose := c.on("q quiet"), c.on("v verbose")
	c.countAs("-n", "nc")
	if err := c.parse(0); err != nil {
		return err
	}
	written := cmp.Or(*size, *lines)
	digits := strings.TrimLeft(written, "+-")
	n, err := byteCount(digits)
	if err != nil {
		return err
	}
	gap := ""
	c.each(c.args, func(name string, r io.Reader) error {
		if name == "-" {
			name = "standard input"
		}
		if *verbose || len(c.args) > 1 && !*quiet {
			c.print(gap, "==> ", name, " <==\n")
			gap = "\n"
		}
		return take(r, n, strings.TrimSuffix(written, digits), *size != "")
	})
	return nil
}

// splitEnd parts all of r before its last n lines or bytes.
func splitEnd(r io.Reader, n int64, inBytes bool) (front, end string, err error) {
	text, err := readAll(r)
	at := len(text)
	for ; n > 0 && at > 0; n-- {
		if at--; !inBytes {
			at = strings.LastIndexByte(text[:at], '\n') + 1
		}
	}
	return text[:at], text[at:], err
}

// copyFront copies the first n lines or bytes.
func copyFront(w io.Writer, r *bufio.Reader, n int64, inBytes bool) (err error) {
	if inBytes {
		_, err = io.CopyN(w, r, max(n, 0))
	}
	for !inBytes && n > 0 && err == nil {
		var part []byte
		if part, err = r.ReadSlice('\n'); err == bufio.ErrBufferFull {
			err = nil
		} else {
			n--
		}
		_, _ = w.Write(part) // a closed pipe fails the next read
	}
	if err == io.EOF {
		return nil
	}
	return err
}

func head(c *call) error {
	return c.portion(func(r io.Reader, n int64, sign string, inBytes bool) error {
		if sign != "-" {
			buffered, done := buffer(r)
			defer done()
			return copyFront(c, buffered, n, inBytes)
		}
		front, _, err := splitEnd(r, n, inBytes)
		c.print(front)
		return err
	})
}

func tail(c *call) error {
	if len(c.args) > 0 && strings.HasPrefix(c.args[0], "+") {
		c.args[0] = "-n" + c.args[0]
	}
	return c.portion(func(r io.Reader, n int64, sign string, inBytes bool) error {
		if sign != "+" {
			_, end, err := splitEnd(r, n, inBytes)
			c.print(end)
			return err
		}
		rest := bufio.NewReader(r)
		err := copyFront(io.Discard, rest, n-1, inBytes)
		if err == nil {
			_, err = io.Copy(c, rest)
		}
		return err
	})
}

// The columns of wc, in their order.
const (
	wcLines = iota
	wcWords
	wcCharacters
	wcBytes
	wcLongest
)

type counts [wcLongest + 1]int

func wc(c *call) error {
	wanted := []*bool{c.on("l lines"), c.on("w words"), c.on("m chars"), c.on("c bytes"), c.on("L max-line-length")}
	if err := c.parse(0); err != nil {
		return err
	}
	if c.flags.NFlag() == 0 {
		*wanted[wcLines], *wanted[wcWords], *wanted[wcBytes] = true, true, true
	}
	width := c.countWidth()
	show := func(n counts, name string) {
		var cells []string
		for column, on := range wanted {
			if *on {
				cells = append(cells, fmt.Sprintf("%*d", width, n[column]))
			}
		}
		if len(c.args) > 0 {
			cells = append(cells, name)
		}
		c.print(strings.Join(cells, " "), "\n")
	}
	var total counts
	c.each(c.args, func(name string, r io.Reader) (err error) {
		var n counts
		for line := range records(r, '\n', &err) {
			n.add(counts{strings.Count(line, "\n"), len(strings.FieldsFunc(line, unicode.IsSpace)), utf8.RuneCountInString(line), len(line),
				utf8.RuneCountInString(expandTabs(strings.TrimRight(line, "\r\n"), 8))})
		}
		show(n, name)
		total.add(n)
		return err
	})
	if len(c.args) > 1 {
		show(total, "total")
	}
	return nil
}

func (n *counts) add(more counts) {
	for column := range wcLongest {
		n[column] += more[column]
	}
	n[wcLongest] = max(n[wcLongest], more[wcLongest])
}

// countWidth is GNU's: the digits of the files' total size, 7 if a size is unknown, and none for a lone number.
func (c *call) countWidth() int {
	if c.flags.NFlag() == 1 && len(c.args) <= 1 {
		return 1
	}
	least, total := 1, int64(0)
	for _, name := range c.args {
		if info, err := c.stat(name); err == nil && !info.IsDir() {
			total += info.Size()
		} else if err == nil || name == "-" {
			least = 7
		}
	}
	if len(c.args) == 0 {
		least = 7
	}
	return max(least, len(strconv.FormatInt(total, 10)))
}

func expandTabs(line string, stop int) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var text []rune
	for _, r := range line {
		if r == '\t' {
			text = append(text, slices.Repeat([]rune{' '}, stop-len(text)%stop)...)
		} else {
			text = append(text, r)
		}
	}
	return string(text)
}

// rewriteLines prints each line of the operands as changed, with the end that it had.
func (c *call) rewriteLines(change func(line string) string) {
	c.each(c.args, func(_ string, r io.Reader) (err error) {
		for record := range records(asText(r), '\n', &err) {
			line := strings.TrimSuffix(record, "\n")
			c.print(change(line), record[len(line):])
		}
		return err
	})
}

func rev(c *call) error {
	if err := c.parse(0); err != nil {
		return err
	}
	c.rewriteLines(func(line string) string {
		runes := []rune(line)
		slices.Reverse(runes)
		return string(runes)
	})
	return nil
}

func tac(c *call) error {
	if err := c.parse(0); err != nil {
		return err
	}
	c.each(c.args, func(_ string, r io.Reader) error {
		text, err := readAll(asText(r))
		for _, line := range slices.Backward(strings.SplitAfter(text, "\n")) {
			c.print(line)
		}
		return err
	})
	return nil
}
