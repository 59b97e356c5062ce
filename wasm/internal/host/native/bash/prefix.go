//go:build !js

package bash

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// Prefix is the first words of a command, with any variables that are set before it: "go test", "CI=1 npm test".
// It allows every command that starts with exactly those words.
type Prefix string

// ParsePrefix reads a prefix as the user typed it.
func ParsePrefix(text string) (Prefix, error) {
	s := parse(text)
	if s.obstacle != "" || len(s.commands) != 1 || !s.commands[0].whole {
		return "", errors.New("a prefix is the first words of one command, such as go test, with no operator, wildcard or $")
	}
	return prefixOf(s.commands[0].words), nil
}

func prefixOf(words []string) Prefix { return Prefix(strings.Join(words, " ")) }

// command is one simple command of a script.
type command struct {
	// words run up to the first whose value is known only when the script runs. Each is quoted in one fixed way.
	words []string
	// variables is how many of them set a variable.
	variables int
	// whole is true if words is all of the command.
	whole bool
}

func (c command) startsWith(p Prefix) bool {
	for n := c.variables + 1; n <= len(c.words); n++ {
		if prefixOf(c.words[:n]) == p {
			return true
		}
	}
	return false
}

// script is all that a command line would run.
type script struct {
	commands []command
	// obstacle completes "It …", and says why no prefix can allow the script. It is "" if one can.
	obstacle string
}

const notPlain = "is more than plain commands"

// parse accepts only the syntax that it knows to run nothing but the commands that it lists. Bash runs code from many
// other places, such as ${a[$x]}, and reads comments, backquotes and here-documents a little differently from any parser.
func parse(text string) (s script) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return script{obstacle: "cannot be read as bash"}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if s.obstacle == "" {
			s.obstacle = s.visit(node)
		}
		return s.obstacle == ""
	})
	return s
}

func (s *script) visit(node syntax.Node) (obstacle string) {
	plain := false
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block, *syntax.ProcSubst, *syntax.Assign, *syntax.Lit:
		plain = true
	case *syntax.SglQuoted:
		plain = !node.Dollar
	case *syntax.DblQuoted:
		plain = !node.Dollar
	case *syntax.CmdSubst:
		plain = !node.Backquotes && !node.TempFile && !node.ReplyVar && len(node.Stmts) > 0
	case *syntax.ParamExp:
		plain = node.Short && node.Index == nil || node.Param != nil && int(node.End().Offset()-node.Pos().Offset()) == len("${}"+node.Param.Value)
	case *syntax.Word:
		if name := spelling(node.Parts); vfs.IsSecret(name[strings.LastIndexAny(name, "=:")+1:]) || vfs.IsSecret(name) {
			return "names a file that may hold secrets"
		}
		plain = true
	case *syntax.Redirect:
		return redirectObstacle(node)
	case *syntax.CallExpr:
		c := commandOf(node)
		s.commands, plain = append(s.commands, c), len(c.words) > len(node.Assigns)
	}
	if !plain {
		return notPlain
	}
	return ""
}

func redirectObstacle(r *syntax.Redirect) string {
	target, known := literal(r.Word)
	switch {
	case !known || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.N != nil && !isNumber(r.N.Value):
		return notPlain
	case target == "/dev/null", r.Op == syntax.WordHdoc, r.Op == syntax.DplOut && isNumber(target):
		return ""
	case r.Op == syntax.RdrIn && !path.IsAbs(target): // /dev/tcp/HOST/PORT is the network
		return ""
	}
	return "redirects to or from " + target
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func commandOf(call *syntax.CallExpr) (c command) {
	for _, a := range call.Assigns {
		value, known := literal(a.Value)
		if !known || a.Append || a.Index != nil || a.Array != nil {
			return c
		}
		c.words, c.variables = append(c.words, a.Name.Value+"="+quote(value)), c.variables+1
	}
	for _, arg := range call.Args {
		value, known := literal(arg)
		if !known {
			return c
		}
		c.words = append(c.words, quote(value))
	}
	c.whole = true
	return c
}

// quote also quotes a word with "=", so that an argument is never taken for a variable.
func quote(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // it fails only for a NUL, which parse has refused
	return quoted
}

// literal gives the value of a word in which nothing is expanded.
func literal(word *syntax.Word) (value string, known bool) {
	if word == nil {
		return "", true
	}
	return literalParts(word.Parts, `\*?[{~`)
}

func literalParts(parts []syntax.WordPart, special string) (value string, known bool) {
	for _, part := range parts {
		text, known := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			text, known = part.Value, !strings.ContainsAny(part.Value, special)
		case *syntax.SglQuoted:
			text, known = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			text, known = literalParts(part.Parts, `\`)
		}
		if !known {
			return "", false
		}
		value += text
	}
	return value, true
}

// spelling is a word without its quotes, backslashes, stars and variables: enough to tell which kind of file it names.
func spelling(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.NewReplacer(`\`, "", "*", "").Replace(part.Value)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += spelling(part.Parts)
		}
	}
	return text
}

// lacks lists the commands that no prefix allows.
func (s script) lacks(allowed []Prefix) []command {
	return slices.DeleteFunc(slices.Clone(s.commands), func(c command) bool { return slices.ContainsFunc(allowed, c.startsWith) })
}

// What the first word says about how many words make a prefix that is safe to offer.
const (
	// unbounded programs run what their arguments say, change the shell, or destroy.
	unbounded = `sh bash dash zsh ksh fish busybox eval exec source . command builtin env xargs sudo doas su ssh nohup setsid nice
		timeout time watch stdbuf find awk gawk sed trap alias hash enable set shopt unset read mapfile readarray printf getopts
		test '[' wait rm dd curl wget`
	interpreters = `python node deno bun ruby perl php lua`
	// simple programs do one job, whatever their arguments.
	simple = `cd pwd ls cat head tail wc grep diff uniq cut tr echo which file stat du tree date sleep true false mkdir touch jq
		pytest mypy tsc eslint jest vitest mocha gofmt`
	// groups are the second words that say little without a third.
	groups = `run run-script exec x dlx tool mod compose pip`
)

var subcommand = regexp.MustCompile(`^[a-z][a-z0-9:_-]*$`)

// offer is the prefix that the user is offered for a command, or "" where any would allow too much.
func (c command) offer() Prefix {
	words := c.words[c.variables:]
	first := func(n int) Prefix {
		if n > len(words) {
			return ""
		}
		return prefixOf(c.words[:c.variables+n])
	}
	program, second := path.Base(words[0]), strings.Join(words[1:min(2, len(words))], "")
	interprets := pattern.Among(interpreters, strings.TrimRight(program, "0123456789."))
	switch {
	case pattern.Among(unbounded, program):
		return ""
	case pattern.Among(simple, program):
		return first(1)
	case interprets && second == "-m":
		return first(3)
	case interprets && (second == "--test" || second == "test" || !strings.HasPrefix(second, "-") && path.Ext(second) != ""):
		return first(2)
	case interprets:
		return ""
	case pattern.Among(groups, second) && len(words) > 2 && !strings.HasPrefix(words[2], "-") && !pattern.Among(unbounded+" "+interpreters, words[2]):
		return first(3)
	case subcommand.MatchString(second) && !pattern.Among(groups, second):
		return first(2)
	case c.whole:
		return first(len(words))
	}
	return ""
}

// offers lists the prefixes that would allow some commands, or none if one of them has no offer.
func offers(commands []command) (prefixes []Prefix) {
	for _, c := range commands {
		offer := c.offer()
		if offer == "" {
			return nil
		}
		if !slices.Contains(prefixes, offer) {
			prefixes = append(prefixes, offer)
		}
	}
	return prefixes
}
