package command

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

// Flags are declared by a spec: "n" for -n, "n number" for -n and --number, or "color" for --color alone.
func (c *call) declare(spec string) (set *pflag.FlagSet, long, short string) {
	if c.flags == nil {
		c.flags = pflag.NewFlagSet(c.name, pflag.ContinueOnError)
		c.flags.SetOutput(io.Discard)
	}
	if short, long, both := strings.Cut(spec, " "); both {
		return c.flags, long, short
	}
	if len(spec) == 1 {
		return c.flags, spec, spec
	}
	return c.flags, spec, ""
}

func (c *call) on(spec string) *bool {
	set, long, short := c.declare(spec)
	return set.BoolP(long, short, false, "")
}

func (c *call) text(spec, usual string) *string {
	set, long, short := c.declare(spec)
	return set.StringP(long, short, usual, "")
}

func (c *call) texts(spec string) *[]string {
	set, long, short := c.declare(spec)
	return set.StringArrayP(long, short, nil, "")
}

func (c *call) number(spec string, usual int) *int {
	set, long, short := c.declare(spec)
	return set.IntP(long, short, usual, "")
}

// accept declares switches that change nothing here, where there are no terminals, modes or links.
func (c *call) accept(specs ...string) {
	for _, spec := range specs {
		c.on(spec)
	}
}

func (c *call) acceptColor() {
	c.text("color", "")
	c.flags.Lookup("color").NoOptDefVal = "auto"
}

// flagsFirst leaves alone whatever follows the first operand.
func (c *call) flagsFirst() {
	set, _, _ := c.declare("")
	set.SetInterspersed(false)
}

// parse reads the declared flags, and leaves at least so many operands in c.args.
func (c *call) parse(operands int) error {
	set, _, _ := c.declare("")
	err := set.Parse(c.args)
	if errors.Is(err, pflag.ErrHelp) {
		c.print(c.name, ": ", c.flagList(), "\n")
		return err
	}
	if err != nil {
		return fmt.Errorf("%w. %s", err, c.flagList())
	}
	if c.args = set.Args(); len(c.args) < operands {
		return errors.New("missing operand")
	}
	return nil
}

func (c *call) flagList() string {
	var names []string
	c.flags.VisitAll(func(f *pflag.Flag) {
		switch f.Shorthand {
		case "":
			names = append(names, "--"+f.Name)
		case f.Name:
			names = append(names, "-"+f.Name)
		default:
			names = append(names, "-"+f.Shorthand+"/--"+f.Name)
		}
	})
	if names == nil {
		return "It has no flags."
	}
	return "Its flags: " + strings.Join(names, " ")
}

// countAs reads the old form -5 as the flag that it stands for, unless it is the value of one of takers.
func (c *call) countAs(flag, takers string) {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		digits, dashed := strings.CutPrefix(arg, "-")
		isValue := i > 0 && len(c.args[i-1]) == 2 && c.args[i-1][0] == '-' && strings.Contains(takers+"-", c.args[i-1][1:])
		if args[i] = arg; dashed && digits != "" && strings.Trim(digits, "0123456789") == "" && !isValue {
			args[i] = flag + digits
		}
	}
	c.args = args
}
