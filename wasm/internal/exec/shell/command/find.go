package command

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// A foundFile is a file as find meets it.
type foundFile struct {
	named
	start  string
	depth  int
	pruned bool
}

// A test is an expression of find. It may also act.
type test func(*foundFile) bool

// finder eats call.args as it parses. Its first fault stays in err.
type finder struct {
	*call
	err                           error
	shallowest, deepest           int
	acts, contentsFirst, extended bool
	// atEnd holds the commands of -exec … +.
	atEnd []func()
}

const findPrimaries = "-name -iname -path -ipath -regex -iregex -regextype -type -size -empty -maxdepth -mindepth -depth -prune " +
	"-print -print0 -printf -delete -exec -quit -true -false -not ! -a -o ( )"

func find(c *call) error {
	f := &finder{call: c, deepest: math.MaxInt}
	f.accepts("-L", "-H", "-P")
	var starts []string
	for len(c.args) > 0 && !strings.HasPrefix(c.args[0], "-") && c.args[0] != "(" && c.args[0] != "!" {
		starts = append(starts, f.operand(""))
	}
	expression := always
	if len(c.args) > 0 {
		expression = f.either()
	}
	if len(c.args) > 0 {
		f.fail("unexpected %s", c.args[0])
	}
	if f.err != nil {
		return f.err
	}
	if !f.acts {
		expression = both(expression, f.printing("\n"))
	}
	for _, start := range orHere(starts) {
		if info, err := c.stat(start); err != nil {
			c.reportError("'%s': %v", start, err)
		} else {
			f.walk(&foundFile{named: named{start, info}, start: start}, expression)
		}
	}
	for _, run := range f.atEnd {
		run()
	}
	return nil
}

func (f *finder) walk(v *foundFile, expression test) {
	try := func() {
		if v.depth >= f.shallowest && v.depth <= f.deepest {
			expression(v)
		}
	}
	if f.contentsFirst {
		defer try()
	} else {
		try()
	}
	if v.IsDir() && !v.pruned && v.depth < f.deepest {
		for _, child := range f.children(v.name) {
			f.walk(&foundFile{named: named{join(v.name, child.Name()), child}, start: v.start, depth: v.depth + 1}, expression)
		}
	}
}

func always(*foundFile) bool { return true }

func both(a, b test) test { return func(v *foundFile) bool { return a(v) && b(v) } }

func (f *finder) fail(format string, args ...any) test {
	f.err, f.args = cmp.Or(f.err, fmt.Errorf(format, args...)), nil
	return always
}

func (f *finder) accepts(words ...string) bool {
	found := len(f.args) > 0 && slices.Contains(words, f.args[0])
	if found {
		f.args = f.args[1:]
	}
	return found
}

func (f *finder) operand(of string) (word string) {
	if len(f.args) == 0 {
		f.fail("missing argument to %s", of)
		return ""
	}
	word, f.args = f.args[0], f.args[1:]
	return word
}

func (f *finder) either() test {
	left := f.primary()
	for len(f.args) > 0 && !slices.Contains([]string{"-o", "-or", ")"}, f.args[0]) {
		f.accepts("-a", "-and")
		left = both(left, f.primary())
	}
	if !f.accepts("-o", "-or") {
		return left
	}
	right := f.either()
	return func(v *foundFile) bool { return left(v) || right(v) }
}

func (f *finder) primary() test {
	switch word := f.operand("an operator"); word {
	case "(":
		inner := f.either()
		if !f.accepts(")") {
			f.fail("missing )")
		}
		return inner
	case "!", "-not":
		inner := f.primary()
		return func(v *foundFile) bool { return !inner(v) }
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		return globTest(word, f.operand(word))
	case "-regex", "-iregex":
		return f.regexTest(word, f.operand(word))
	case "-regextype":
		f.extended = slices.Contains([]string{"posix-extended", "posix-egrep", "egrep", "awk"}, f.operand(word))
	case "-type":
		kinds := f.operand(word)
		if kinds == "" || strings.Trim(kinds, "fdlpsbc,") != "" {
			f.fail("unknown argument to -type: %s", kinds)
		}
		return func(v *foundFile) bool { return strings.Contains(kinds, kindLetter(v.Info)) }
	case "-size":
		return f.sizeTest(f.operand(word))
	case "-empty":
		return func(v *foundFile) bool { return v.Size() == 0 && (!v.IsDir() || len(f.children(v.name)) == 0) }
	case "-maxdepth":
		f.deepest = f.depth(word)
	case "-mindepth":
		f.shallowest = f.depth(word)
	case "-depth":
		f.contentsFirst = true
	case "-true":
	case "-false":
		return func(*foundFile) bool { return false }
	case "-prune":
		return func(v *foundFile) bool { v.pruned = true; return true }
	case "-quit":
		return func(*foundFile) bool { f.deepest = -1; return true }
	default:
		return f.action(word)
	}
	return always
}

func (f *finder) depth(of string) int {
	n, err := strconv.Atoi(f.operand(of))
	if err != nil || n < 0 {
		f.fail("%s takes a whole number", of)
	}
	return n
}

func kindLetter(info overlay.Info) string {
	if info.IsDir() {
		return "d"
	}
	return "f"
}

func globTest(word, glob string) test {
	var mode pattern.Mode
	if word[1] == 'i' {
		mode = pattern.NoGlobCase
	}
	re := compileGlob(glob, mode)
	if word == "-name" || word == "-iname" {
		return func(v *foundFile) bool { return re.MatchString(path.Base(v.name)) }
	}
	return func(v *foundFile) bool { return re.MatchString(v.name) }
}

func (f *finder) regexTest(word, source string) test {
	before, d := "^", extended
	if word == "-iregex" {
		before = "(?i)^"
	}
	if !f.extended { // the default is Emacs's: basic, but for + and ?
		d, source = basic, strings.NewReplacer(`\\`, `\\`, `\+`, "+", `\?`, "?", "+", `\+`, "?", `\?`).Replace(source)
	}
	re, err := compileRegex(source, d, before, "$")
	if err != nil {
		return f.fail("%w", err)
	}
	return func(v *foundFile) bool { return re.matches(v.name) }
}

var sizeOperand = regexp.MustCompile(`^([-+]?)(\d{1,15})([cbkMG]?)$`)

func (f *finder) sizeTest(text string) test {
	parts := sizeOperand.FindStringSubmatch(text)
	if parts == nil {
		return f.fail("invalid argument %s to -size", text)
	}
	n, _ := strconv.ParseInt(parts[2], 10, 64) // the pattern allows only digits
	unit := map[string]int64{"c": 1, "": 512, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[parts[3]]
	wanted := map[string]int{"-": -1, "+": 1}[parts[1]]
	return func(v *foundFile) bool { return cmp.Compare((v.Size()+unit-1)/unit, n) == wanted }
}
