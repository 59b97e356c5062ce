package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/node"
	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/wasi"
	"buttercup/wasm/internal/storage/vfs"
)

// The exit statuses of a command that did not start.
const (
	cannotRun = 126
	notFound  = 127
)

const maxDepth = 64

type depthKey struct{}

func commandNames() []string {
	return slices.Sorted(slices.Values(slices.Concat(command.Names(), node.Names(), []string{"bash", "sh", "test", "which"})))
}

// exec runs a command as a process of its own, for the interpreter and for the likes of xargs.
func (m *environment) exec(ctx context.Context, p command.Process) int {
	name := p.Args[0]
	depth, _ := ctx.Value(depthKey{}).(int)
	if depth == maxDepth {
		return p.Fail(cannotRun, "%s: commands nest deeper than the limit of %d", name, maxDepth)
	}
	ctx = context.WithValue(ctx, depthKey{}, depth+1)

	if folder, base := path.Split(name); (folder == "/bin/" || folder == "/usr/bin/") && slices.Contains(commandNames(), base) {
		name = base
		p.Args = append([]string{name}, p.Args[1:]...)
	}
	if status, ok := command.Run(ctx, p); ok {
		return status
	}
	switch name {
	case "sh", "bash":
		return m.sh(ctx, p)
	case "test", "[":
		return m.interpret(ctx, `"$0" "$@"`, nil, p)
	case "which":
		return which(p)
	}
	if status, ok := m.node.Run(ctx, p); ok {
		return status
	}
	if strings.Contains(name, "/") || path.Ext(name) == ".wasm" {
		return m.runFile(ctx, p)
	}
	return p.Fail(notFound, "%s: command not found.%s Besides the shell's builtins and the workspace's scripts and .wasm files (./name), there are: %s",
		name, advice(name), strings.Join(commandNames(), " "))
}

// advice names the way to do what a missing command is usually wanted for.
func advice(name string) string {
	switch name {
	case "deno", "bun", "python", "python3", "perl", "ruby", "bc":
		return " Run JavaScript with node."
	case "gawk", "mawk", "nawk":
		return " Use awk."
	case "rg", "ag":
		return " Use grep -rn."
	case "ln":
		return " A workspace has no links; use cp."
	case "git":
		return " The workspace is no repository; compare files with diff."
	case "patch":
		return " Change files with the edit tool, or with sed -i."
	case "curl", "wget":
		return " The shell has no network; use the http_get tool."
	}
	return " Run a program of the project's packages with npx."
}

func which(p command.Process) (status int) {
	for _, name := range p.Args[1:] {
		if slices.Contains(commandNames(), name) {
			_, _ = fmt.Fprintln(p.Stdout, "/bin/"+name) // a closed pipe wants no answer
		} else {
			status = 1
		}
	}
	return status
}

// shebang captures a script's interpreter and its options.
var shebang = regexp.MustCompile(`^#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(\S+)(.*)`)

func (m *environment) runFile(ctx context.Context, p command.Process) int {
	name := p.Args[0]
	if _, err := p.Files.Stat(p.Path(name)); err != nil {
		return p.Fail(notFound, "%s: %v", name, err)
	}
	data, err := p.Files.ReadFile(p.Path(name))
	if err != nil {
		return p.Fail(cannotRun, "%s: %v", name, err)
	}
	if wasi.Is(data) || path.Ext(name) == ".wasm" {
		status, err := m.programs.Run(ctx, data, p)
		if err != nil && ctx.Err() == nil {
			return p.Fail(cannotRun, "%s: %v", name, err)
		}
		return status
	}
	script, err := vfs.Text(data)
	if err != nil {
		return p.Fail(cannotRun, "%s: cannot be run: %v", name, err)
	}
	if line := shebang.FindStringSubmatch(script); line != nil {
		p.Args = slices.Concat([]string{path.Base(line[1])}, strings.Fields(line[2]), p.Args)
		return m.exec(ctx, p)
	}
	return m.interpret(ctx, script, nil, p)
}

// sh runs a script given by -c, by name, or on standard input.
func (m *environment) sh(ctx context.Context, p command.Process) int {
	var options []string
	inline, args := false, p.Args[1:]
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		for _, letter := range strings.TrimLeft(args[0], "-") {
			switch {
			case letter == 'c':
				inline = true
			case letter == 'l':
			case letter == 'o' && len(args) > 1:
				args = args[1:]
				options = append(options, "-o", args[0])
			case strings.ContainsRune("aefnux", letter) && !strings.HasPrefix(args[0], "--"):
				options = append(options, "-"+string(letter))
			default:
				return p.Fail(2, "%s: unknown flag %s. Its flags: -a -c -e -f -l -n -o -u -x", p.Args[0], args[0])
			}
		}
	}
	if inline {
		if len(args) == 0 {
			return p.Fail(2, "%s: -c needs a script", p.Args[0])
		}
		if p.Args = p.Args[:1]; len(args) > 1 {
			p.Args = args[1:]
		}
		return m.interpret(ctx, args[0], options, p)
	}
	if len(args) == 0 {
		args = []string{"/dev/stdin"}
	}
	script, err := readScript(p, args[0])
	if err != nil {
		return p.Fail(notFound, "%s: %s: %v", p.Args[0], args[0], err)
	}
	p.Args = args
	return m.interpret(ctx, script, options, p)
}

func readScript(p command.Process, name string) (string, error) {
	file, err := p.Open(name, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, vfs.MaxFileSize))
	if err != nil {
		return "", err
	}
	return vfs.Text(data)
}
