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
		_, err := io.Copy(sum, r)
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
	var text string
	if err := c.read(orStdin(c.args)[0], func(r io.Reader) (err error) {
		text, err = readAll(io.LimitReader(r, int64(min(*length, math.MaxInt-*skip)+*skip)))
		return err
	}); err != nil {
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
