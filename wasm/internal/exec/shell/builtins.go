package shell

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/text/phrase"
)

// takenOver names the interpreter's builtins that come to handle instead. The
// first row looks at the host, the second makes code of text, the third leads
// to the others, and the last lacks formats and never notices a closed pipe.
const takenOver = `
	type pwd test [ source .
	eval trap alias
	command builtin enable
	echo printf`

func takeOverBuiltins(ctx context.Context, runner *interp.Runner) error {
	return runner.Run(ctx, literalCall(append([]string{"enable", "-n"}, strings.Fields(takenOver)...)...))
}

// handle runs whatever is neither a function nor one of the interpreter's remaining builtins.
func (m *environment) handle(ctx context.Context, args []string) error {
	hc, p := interp.HandlerCtx(ctx), m.process(ctx, args)
	switch args[0] {
	case "command", "builtin":
		if len(args) > 1 && (args[1] == "-v" || args[1] == "-V") {
			return exit(describe(ctx, p, args[1], args[2:]))
		}
		if len(args) > 1 && (args[1] == "--" || args[1] == "-p") {
			args = args[1:]
		}
		if len(args) == 1 {
			return nil
		}
		return m.handle(ctx, args[1:])
	case "type":
		if len(args) > 1 && strings.HasPrefix(args[1], "-") {
			return exit(describe(ctx, p, args[1], args[2:]))
		}
		return exit(describe(ctx, p, "-V", args[1:]))
	case "test", "[":
		if word, found := notANumber(args); found {
			return exit(p.Fail(2, "%s: %s: integer expression expected", args[0], word))
		}
		return hc.Builtin(ctx, withoutOwners(args))
	case "source", ".":
		return source(ctx, p)
	case "eval":
		return withCode(ctx, p, strings.Join(args[1:], " "))
	case "trap":
		return trap(ctx, p)
	case "alias", "enable":
		return exit(p.Fail(2, "%s: not in this shell; define a function instead", args[0]))
	case "printf":
		if len(args) > 3 && args[1] == "-v" {
			return printInto(ctx, p)
		}
	case "echo", "pwd":
	default:
		if interp.IsBuiltin(args[0]) {
			return hc.Builtin(ctx, args)
		}
		p.Env = exported(hc.Env)
	}
	status := m.exec(ctx, p)
	if status == command.BrokenPipe && interp.IsBuiltin(args[0]) {
		return interp.Exit(status) // SIGPIPE would end the shell that ran the builtin, and with it any loop
	}
	return exit(status)
}

func exit(status int) error {
	if uint8(status) == 0 {
		return nil
	}
	return interp.ExitStatus(status)
}

// withCode runs a builtin whose first argument is code.
func withCode(ctx context.Context, p command.Process, code string, rest ...string) error {
	code, err := reparse(code, p.Args[0])
	if err != nil {
		return exit(p.Fail(2, "%v", err))
	}
	return interp.HandlerCtx(ctx).Builtin(ctx, append([]string{p.Args[0], code}, rest...))
}

// trap keeps EXIT and ERR. No signal ever arrives, so the others are accepted and dropped.
func trap(ctx context.Context, p command.Process) error {
	args := slices.DeleteFunc(slices.Clone(p.Args[1:]), func(arg string) bool { return arg == "--" })
	if len(args) < 2 {
		return interp.HandlerCtx(ctx).Builtin(ctx, append([]string{"trap"}, args...))
	}
	var events []string
	for _, event := range args[1:] {
		switch event {
		case "0", "EXIT":
			events = append(events, "EXIT")
		case "ERR":
			events = append(events, event)
		}
	}
	if events == nil {
		return nil
	}
	if args[0] == "-" {
		args[0] = ""
	}
	return withCode(ctx, p, args[0], events...)
}

// The builtin source looks for its file on the host. It is given a path that no
// system call accepts, and machine.open answers with the script from the context.
const sourcedPath = "/\x00"

type sourcedKey struct{}

func source(ctx context.Context, p command.Process) error {
	if len(p.Args) < 2 {
		return exit(p.Fail(2, "source: name a file"))
	}
	script, err := readScript(p, p.Args[1])
	if err != nil {
		return exit(p.Fail(1, "source: %s: %v", p.Args[1], err))
	}
	if script, err = reparse(script, p.Args[1]); err != nil {
		return exit(p.Fail(2, "%v", err))
	}
	hc := interp.HandlerCtx(ctx)
	name := func(script string) { _ = evaluate(ctx, "BASH_SOURCE="+phrase.ShellWord(script)) } // it fails only if made read-only
	outer := hc.Env.Get("BASH_SOURCE").Str
	name(p.Args[1])
	err = hc.Builtin(context.WithValue(ctx, sourcedKey{}, script), append([]string{"source", sourcedPath}, p.Args[2:]...))
	name(outer)
	return err
}

// notANumber finds an operand of -eq and its kin that the interpreter would take for 0.
func notANumber(args []string) (word string, found bool) {
	for i := 2; i < len(args)-1; i++ {
		if !slices.Contains([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, args[i]) || slices.Contains([]string{"=", "==", "!=", "-n", "-z"}, args[i-1]) {
			continue
		}
		for _, word := range []string{args[i-1], args[i+1]} {
			if _, err := strconv.Atoi(strings.TrimSpace(word)); err != nil {
				return word, true
			}
		}
	}
	return "", false
}

// withoutOwners turns the tests -O and -G, which ask who the host's user is, into -e.
func withoutOwners(args []string) []string {
	if len(args) >= 4 && len(args) <= 5 && slices.Contains([]string{"=", "==", "!="}, args[2]) && (len(args) == 4) == (args[0] == "test") {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "-O" || arg == "-G" {
			args[i] = "-e"
		}
	}
	return args
}

// printInto is printf -v.
func printInto(ctx context.Context, p command.Process) error {
	name := p.Args[2]
	if !syntax.ValidName(name) {
		return exit(p.Fail(2, "printf: %q is not a variable's name", name))
	}
	var text strings.Builder
	p.Args, p.Stdout = append([]string{"printf"}, p.Args[3:]...), &text
	if status := p.Exec(ctx, p); status != 0 {
		return exit(status)
	}
	return evaluate(ctx, name+"="+phrase.ShellWord(text.String()))
}

// describe is type and command -v.
func describe(ctx context.Context, p command.Process, flag string, names []string) (status int) {
	for _, name := range names {
		kind, long, short := "file", "/bin/"+name, "/bin/"+name
		switch info, err := p.Files.Stat(p.Path(name)); {
		case syntax.IsKeyword(name):
			kind, long, short = "keyword", "a shell keyword", name
		case isFunction(ctx, name):
			kind, long, short = "function", "a function", name
		case interp.IsBuiltin(name):
			kind, long, short = "builtin", "a shell builtin", name
		case strings.Contains(name, "/") && err == nil && !info.IsDir():
			long, short = name, name
		case !slices.Contains(commandNames(), name):
			if status = 1; flag == "-V" {
				p.Fail(1, "%s: %s: not found", p.Args[0], name)
			}
			continue
		}
		switch flag {
		case "-t":
			short = kind
		case "-V", "-a":
			short = name + " is " + long
		}
		_, _ = fmt.Fprintln(p.Stdout, short) // a closed pipe wants no answer
	}
	return status
}

func isFunction(ctx context.Context, name string) bool {
	defer func() { _ = evaluate(ctx, ":") }() // or the question's status would become the command's
	return evaluate(ctx, "declare -f "+phrase.ShellWord(name)+" >/dev/null 2>&1 && :") == nil
}

// evaluate runs code of this package's own in the calling shell.
func evaluate(ctx context.Context, code string) error {
	return interp.HandlerCtx(ctx).Builtin(ctx, []string{"eval", code})
}
