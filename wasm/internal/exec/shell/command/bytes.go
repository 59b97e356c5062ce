package command

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"math"
	"slices"
	"strings"
)

func checksum(c *call) error {
	if err := c.parse(0); err != nil {
		return err
	}
	c.each(c.args, func(name string, r io.Reader) error {
		sum := map[string]func() hash.Hash{"md5sum": md5.New, "sha1sum": sha1.New, "sha256sum": sha256.New}[c.name]()
		_, err := copyAll(sum, r)
		if err == nil {
			c.printf("%x  %s\n", sum.Sum(nil), name)
		}
		return err
	})
	return nil
}

func base64Command(c *call) error {
	decode, width := c.on("d decode"), c.number("w wrap", 76)
	if err := c.parse(0); err != nil {
		return err
	}
	data, err := c.contents(orStdin(c.args)[0])
	switch {
	case err != nil:
		return err
	case *decode:
		decoded, err := base64.StdEncoding.DecodeString(data)
		c.print(string(decoded))
		return err
	case *width <= 0:
		c.print(base64.StdEncoding.EncodeToString([]byte(data)))
	default:
		for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(data)), *width) {
			c.print(string(line), "\n")
		}
	}
	return nil
}

func xxd(c *call) error {
	plain, reverse := c.on("p"), c.on("r")
	length, skip, columns := c.number("l", math.MaxInt), c.number("s", 0), c.number("c", 0)
	if err := c.parse(0); err != nil {
		return err
	}
	if *reverse && !*plain || *skip < 0 || *columns < 0 || *columns > 256 {
		return errors.New("-r needs -p; -s takes 0 or more; -c takes up to 256")
	}
	text, err := c.front(orStdin(c.args)[0], min(*length, math.MaxInt-*skip)+*skip)
	if err != nil {
		return err
	}
	data := []byte(text[min(*skip, len(text)):])
	switch {
	case *reverse:
		decoded, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
		c.print(string(decoded))
		return err
	case *plain:
		for line := range slices.Chunk(data, cmp.Or(*columns, 30)) {
			c.printf("%x\n", line)
		}
	default:
		c.dump(data, *skip, cmp.Or(*columns, 16))
	}
	return nil
}

func (c *call) dump(data []byte, offset, columns int) {
	for line := range slices.Chunk(data, columns) {
		var groups []string
		for pair := range slices.Chunk(line, 2) {
			groups = append(groups, hex.EncodeToString(pair))
		}
		for i, b := range line {
			if b < ' ' || b > '~' {
				line[i] = '.'
			}
		}
		c.printf("%08x: %-*s  %s\n", offset, 2*columns+(columns-1)/2, strings.Join(groups, " "), line)
		offset += columns
	}
}

// od shows characters or bytes, which is what it is used for to find a stray line end or BOM.
func od(c *call) error {
	characters, kind, radix := c.on("c"), c.text("t format", ""), c.text("A address-radix", "o")
	length, everyLine := c.number("N read-bytes", math.MaxInt), c.on("v output-duplicates")
	if err := c.parse(0); err != nil {
		return err
	}
	if *characters {
		*kind = "c"
	}
	verb := map[string]string{"c": " %03o", "o1": " %03o", "x1": " %02x", "u1": " %3d"}[*kind]
	address := map[string]string{"o": "%07o", "d": "%07d", "x": "%06x"}[*radix]
	if verb == "" || address == "" && *radix != "n" {
		return errors.New("give -c, or -t with c, o1, x1 or u1; -A takes d, o, x or n")
	}
	text, err := c.front(orStdin(c.args)[0], *length)
	if err != nil {
		return err
	}
	for at := 0; at < len(text); at += 16 {
		line := text[at:min(at+16, len(text))]
		if repeats := func(back int) bool { return !*everyLine && at >= back && text[at-back:][:16] == line }; repeats(16) {
			if !repeats(32) {
				c.print("*\n")
			}
			continue
		}
		if *radix != "n" {
			c.printf(address, at)
		}
		for _, b := range []byte(line) {
			if named := strings.IndexByte("\x00\a\b\f\n\r\t\v", b); *kind == "c" && named >= 0 {
				c.printf(`  \%c`, "0abfnrtv"[named])
			} else if *kind == "c" && b >= ' ' && b <= '~' {
				c.printf("%4c", b)
			} else {
				c.printf(verb, b)
			}
		}
		c.print("\n")
	}
	if *radix != "n" {
		c.printf(address+"\n", len(text))
	}
	return nil
}
