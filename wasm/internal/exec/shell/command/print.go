package command

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var echoFlags = regexp.MustCompile(`^-[neE]+$`)

func echo(c *call) error {
	c.room = 0 // or nothing would end `while true; do echo y; done | head -1`
	end, escapes := "\n", false
	for ; len(c.args) > 0 && echoFlags.MatchString(c.args[0]); c.args = c.args[1:] {
		for _, letter := range c.args[0][1:] {
			if letter == 'n' {
				end = ""
			} else {
				escapes = letter == 'e'
			}
		}
	}
	text := strings.Join(c.args, " ") + end
	if escapes {
		text, _ = unescape(text)
	}
	c.print(text)
	return nil
}

// The escapes of printf's format, and those of echo -e and %b, whose octal numbers start with 0.
var (
	formatEscape = regexp.MustCompile(`^\\(?:[0-7]{1,3}|x[[:xdigit:]]{1,2}|u[[:xdigit:]]{1,4}|U[[:xdigit:]]{1,8}|[abeEfnrtv\\"'])`)
	echoEscape   = regexp.MustCompile(`\\(?:0[0-7]{0,3}|x[[:xdigit:]]{1,2}|u[[:xdigit:]]{1,4}|U[[:xdigit:]]{1,8}|[abceEfnrtv\\])`)
)

// escaped is what one escape, with its backslash, stands for.
func escaped(escape string) string {
	if at := strings.IndexByte(`abeEfnrtv\"'`, escape[1]); at >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\\"'"[at : at+1]
	}
	base, digits := 16, escape[2:]
	if escape[1] <= '7' {
		base, digits = 8, escape[1:]
	}
	code, _ := strconv.ParseUint(digits, base, 32) // the pattern allows only digits
	if escape[1] == 'u' || escape[1] == 'U' {
		return string(rune(code))
	}
	return string([]byte{byte(code)})
}

// unescape reads text as echo -e does. \c ends it.
func unescape(text string) (plain string, ended bool) {
	for _, at := range echoEscape.FindAllStringIndex(text, -1) {
		if ended = text[at[0]+1] == 'c'; ended {
			text = text[:at[0]]
			break
		}
	}
	return echoEscape.ReplaceAllStringFunc(text, escaped), ended
}

var conversion = regexp.MustCompile(`^%([-+ #0']*)(\*|\d*)(?:(\.)(\*|\d*))?[hlL]*(.?)`)

func printf(c *call) error {
	c.room = 0 // as for echo
	if len(c.args) > 0 && c.args[0] == "--" {
		c.args = c.args[1:]
	}
	if len(c.args) == 0 {
		c.errorStatus = 2
		return errors.New("usage: printf [-v var] format [arguments]")
	}
	format, args := c.args[0], c.args[1:]
	next := func() (arg string) {
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		return arg
	}
	for {
		left := len(args)
		if ended, err := c.format(format, next); ended || err != nil || len(args) == 0 || len(args) == left {
			return err
		}
	}
}

// format prints the format once, with arguments from next. \c in a %b ends all printing.
func (c *call) format(format string, next func() string) (ended bool, err error) {
	for format != "" && !ended {
		text, used := format[:1], 1
		if format[0] == '\\' && formatEscape.MatchString(format) {
			escape := formatEscape.FindString(format)
			text, used = escaped(escape), len(escape)
		} else if format[0] == '%' {
			parts := conversion.FindStringSubmatch(format)
			if text, ended, err = c.convert(parts, next); err != nil {
				return false, err
			}
			used = len(parts[0])
		}
		c.print(text)
		format = format[used:]
	}
	return ended, c.stopped()
}

// convert carries out one match of conversion.
func (c *call) convert(parts []string, next func() string) (text string, ended bool, err error) {
	flags, verb := strings.ReplaceAll(parts[1], "'", ""), parts[5]
	size := func(written string) int {
		if written == "*" {
			written = next()
		}
		n, _ := strconv.Atoi(written) // none is 0
		return n
	}
	width, precision := size(parts[2]), -1
	if parts[3] != "" {
		precision = size(parts[4])
	}
	if width < 0 {
		flags, width = flags+"-", -width
	}
	if max(width, precision) > 1e6 {
		return "", false, errors.New("a width is larger than the limit of 1000000")
	}
	spec := "%" + flags
	if width > 0 {
		spec += strconv.Itoa(width)
	}
	if precision < 0 && (verb == "g" || verb == "G") {
		precision = 6
	}
	if precision >= 0 {
		spec += "." + strconv.Itoa(precision)
	}
	switch verb {
	case "%":
		return "%", false, nil
	case "d", "i":
		return fmt.Sprintf(spec+"d", c.integer(next())), false, nil
	case "u", "x", "X", "o":
		return fmt.Sprintf(strings.NewReplacer("+", "", " ", "", "u", "d").Replace(spec+verb), uint64(c.integer(next()))), false, nil
	case "f", "F", "e", "E", "g", "G":
		return fmt.Sprintf(spec+verb, c.float(next())), false, nil
	case "s":
		text = next()
	case "c":
		text, precision = next(), 1
	case "b":
		text, ended = unescape(next())
	case "q":
		text = shellQuoted(next())
	default:
		return "", false, fmt.Errorf("there is no %%%s here, only %%b %%c %%d %%e %%f %%g %%i %%o %%q %%s %%u %%x %%X", verb)
	}
	if precision >= 0 && precision < len(text) {
		text = text[:precision]
	}
	padding := strings.Repeat(" ", max(width-len(text), 0)) // bash counts bytes, and package fmt characters
	if strings.Contains(flags, "-") {
		return text + padding, ended, nil
	}
	return padding + text, ended, nil
}

func (c *call) integer(arg string) int64 {
	if strings.HasPrefix(arg, "'") || strings.HasPrefix(arg, `"`) {
		code, _ := utf8.DecodeRuneInString(arg[1:] + "\x00")
		return int64(code)
	}
	n, err := strconv.ParseInt(strings.TrimSpace(arg), 0, 64)
	if err != nil && arg != "" {
		c.reportError("%s: invalid number", arg)
		return int64(leadingNumber(arg))
	}
	return n
}

func (c *call) float(arg string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(arg), 64)
	if err != nil && arg != "" {
		c.reportError("%s: invalid number", arg)
	}
	return n
}

var shellSpecial = regexp.MustCompile("[] !\"$&'()*,;<>?[\\\\^`{|}]|^[#~]")

func shellQuoted(word string) string {
	if word == "" {
		return "''"
	}
	if strings.ContainsFunc(word, func(r rune) bool { return r < ' ' }) {
		quoted := strconv.Quote(word)
		return "$'" + strings.NewReplacer(`\"`, `"`, `'`, `\'`, `\\`, `\\`).Replace(quoted[1:len(quoted)-1]) + "'"
	}
	return shellSpecial.ReplaceAllString(word, `\$0`)
}

func yes(c *call) error {
	line := strings.Join(c.args, " ") + "\n"
	if len(c.args) == 0 {
		line = "y\n"
	}
	for c.stopped() == nil {
		c.print(line)
	}
	return nil
}

var negative = regexp.MustCompile(`^-[\d.]`)

func seq(c *call) error {
	separator, padded, format := c.text("s separator", "\n"), c.on("w equal-width"), c.text("f format", "")
	c.flagsFirst()
	for i, arg := range c.args {
		if negative.MatchString(arg) {
			c.args[i] = " " + arg // not a flag
		}
	}
	if err := c.parse(1); err != nil {
		return err
	}
	if len(c.args) > 3 {
		return fmt.Errorf("extra operand '%s'", c.args[3])
	}
	written := [][]string{1: {"1", "1", c.args[0]}, 2: {c.args[0], "1", c.args[len(c.args)-1]}, 3: c.args}[len(c.args)]
	var numbers [3]float64
	decimals, width := 0, 0
	for i, text := range written {
		var err error
		if numbers[i], err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil {
			return fmt.Errorf("invalid floating point argument: '%s'", text)
		}
		if _, fraction, _ := strings.Cut(text, "."); i < 2 {
			decimals = max(decimals, len(fraction))
		}
	}
	first, step, last := numbers[0], numbers[1], numbers[2]
	if step == 0 {
		return errors.New("invalid Zero increment value: '0'")
	}
	if *padded {
		width = max(len(fmt.Sprintf("%.*f", decimals, first)), len(fmt.Sprintf("%.*f", decimals, last)))
	}
	steps := math.Floor((last-first)/step + 1e-9)
	for i := 0.0; i <= steps && c.stopped() == nil; i++ {
		if number := fmt.Sprintf("%0*.*f", width, decimals, first+i*step); *format == "" {
			c.print(number)
		} else if _, err := c.format(*format, func() string { return number }); err != nil {
			return err
		}
		if i == steps {
			*separator = "\n"
		}
		c.print(*separator)
	}
	return nil
}

// byteCount reads a count such as 10, 2K or 1M.
func byteCount(text string) (int64, error) {
	digits := strings.TrimRight(text, "kKMG")
	n, err := strconv.ParseUint(digits, 10, 33)
	unit, known := map[string]int64{"": 1, "k": 1 << 10, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}[text[len(digits):]]
	if err != nil || !known {
		return 0, fmt.Errorf("invalid number: '%s'", text)
	}
	return int64(n) * unit, nil
}
