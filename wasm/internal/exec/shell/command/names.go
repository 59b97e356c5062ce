package command

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

func basename(c *call) error {
	many, suffix := c.on("a multiple"), c.text("s suffix", "")
	if err := c.parse(1); err != nil {
		return err
	}
	if !*many && *suffix == "" && len(c.args) > 1 {
		if len(c.args) > 2 {
			return fmt.Errorf("extra operand '%s'", c.args[2])
		}
		*suffix, c.args = c.args[1], c.args[:1]
	}
	for _, name := range c.args {
		if name != "" {
			name = path.Base(name)
		}
		c.print(cmp.Or(strings.TrimSuffix(name, *suffix), name), "\n")
	}
	return nil
}

func dirname(c *call) error {
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		c.print(parent(name), "\n")
	}
	return nil
}

// parent is path.Dir that keeps the name's spelling.
func parent(name string) string {
	folder, _ := path.Split(strings.TrimRight(name, "/"))
	top := "."
	if path.IsAbs(name) {
		top = "/"
	}
	return cmp.Or(strings.TrimRight(folder, "/"), top)
}

func realpath(c *call) error {
	base, existing := c.text("relative-to", ""), c.on("e canonicalize-existing")
	c.accept("m canonicalize-missing")
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		if _, err := c.stat(name); err != nil && (*existing || name == "") {
			c.reportError("%s: %v", name, err)
		} else if *base == "" {
			c.print(c.Path(name), "\n")
		} else {
			relative, _ := filepath.Rel(c.Path(*base), c.Path(name)) // both are absolute
			c.print(filepath.ToSlash(relative), "\n")
		}
	}
	return nil
}

// readlink finds no link, since there are none, but -f is a common way to make a path absolute.
func readlink(c *call) error {
	absolute := c.on("f canonicalize")
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		if *absolute && name != "" {
			c.print(c.Path(name), "\n")
		} else {
			c.status = 1
		}
	}
	return nil
}

func pwd(c *call) error {
	c.accept("L", "P")
	err := c.parse(0)
	if err == nil {
		c.print(c.Dir, "\n")
	}
	return err
}
