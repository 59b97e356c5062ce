package command

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// tr works on bytes, as GNU's does.
func tr(c *call) error {
	remove, squeeze, complement, upper := c.on("d delete"), c.on("s squeeze-repeats"), c.on("c complement"), c.on("C")
	c.flagsFirst()
	if err := c.parse(1); err != nil {
		return err
	}
	translates := !*remove && len(c.args) == 2
	if len(c.args) > 2 || len(c.args) == 2 && *remove && !*squeeze {
		return fmt.Errorf("extra operand '%s'; tr reads only standard input", c.args[len(c.args)-1])
	}
	if len(c.args) == 1 && *remove == *squeeze {
		return fmt.Errorf("missing operand after '%s'", c.args[0])
	}
	sets := make([][]byte, len(c.args))
	for i, arg := range c.args {
		var err error
		if sets[i], err = byteSet(arg); err != nil {
			return err
		}
	}
	if given := sets[0]; *complement || *upper {
		sets[0] = bytesWhere(func(b byte) bool { return !slices.Contains(given, b) })
	}
	from, to := sets[0], sets[len(sets)-1]
	if translates && len(to) == 0 && len(from) > 0 {
		return errors.New("the second set must not be empty; to delete, use -d")
	}
	becomes := bytesWhere(func(byte) bool { return true })
	var removed, squeezed [256]bool
	for i, b := range from {
		if removed[b] = *remove; translates {
			becomes[b] = to[min(i, len(to)-1)]
		}
	}
	for _, b := range to {
		squeezed[b] = *squeeze
	}
	last := -1
	return c.read("-", func(r io.Reader) error {
		for buffer := make([]byte, chunk); ; {
			n, err := r.Read(buffer)
			kept := buffer[:0]
			for _, b := range buffer[:n] {
				if now := becomes[b]; !removed[b] && (!squeezed[now] || int(now) != last) {
					kept, last = append(kept, now), int(now)
				}
			}
			if c.print(string(kept)); err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
}

func bytesWhere(belongs func(byte) bool) (set []byte) {
	for b := range 256 {
		if belongs(byte(b)) {
			set = append(set, byte(b))
		}
	}
	return set
}

var setToken = regexp.MustCompile(`(?s)\[:\w+:\]|\\[0-7]{1,3}|\\?.`)

// byteSet spells out a set with its ranges, classes and escapes.
func byteSet(text string) (set []byte, err error) {
	plain := func(token string) string {
		if len(token) > 1 && token[0] == '\\' && strings.Contains("01234567abfnrtv", token[1:2]) {
			return escaped(token)
		} else if len(token) > 1 {
			return strings.TrimPrefix(token, `\`)
		}
		return token
	}
	for tokens := setToken.FindAllString(text, -1); len(tokens) > 0; tokens = tokens[1:] {
		switch token := tokens[0]; {
		case strings.HasPrefix(token, "[:"):
			class, err := regexp.Compile("[" + token + "]")
			if err != nil {
				return nil, fmt.Errorf("invalid character class %s", token)
			}
			set = append(set, bytesWhere(func(b byte) bool { return class.Match([]byte{b}) })...)
		case len(tokens) > 2 && tokens[1] == "-":
			first, last := plain(token)[0], plain(tokens[2])[0]
			if last < first {
				return nil, fmt.Errorf("the range %s-%s is in reverse order", token, tokens[2])
			}
			set, tokens = append(set, bytesWhere(func(b byte) bool { return first <= b && b <= last })...), tokens[2:]
		default:
			set = append(set, plain(token)...)
		}
	}
	return set, nil
}
