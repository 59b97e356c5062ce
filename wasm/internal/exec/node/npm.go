package node

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/npm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

// npmVersion is the npm that comes with Version.
const npmVersion = "11.3.0"

// npmCall is a line of npm, pnpm or yarn, without the flags that all their commands share.
type npmCall struct {
	command.Process
	tool, name string
	args       []string
	// silent leaves out the lines that name a script, and ifPresent makes a missing script no failure.
	silent, ifPresent, noHooks bool
}

// npm is npm, pnpm and yarn.
func (r *Runtime) npm(ctx context.Context, p command.Process) int {
	c := readNPMCall(p)
	switch c.name {
	case "-v", "--version":
		_, _ = fmt.Fprintln(p.Stdout, npmVersion) // a closed pipe wants no answer
		return 0
	case "test", "t", "tst":
		return c.runScript(ctx, "test", c.args)
	case "start", "stop":
		return c.runScript(ctx, c.name, c.args)
	case "run", "run-script":
		if len(c.args) == 0 {
			return c.listScripts()
		}
		return c.runScript(ctx, c.args[0], c.args[1:])
	case "init", "create":
		at := slices.IndexFunc(c.args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if at < 0 {
			return npm.Init(c.Process)
		}
		return r.npx(ctx, withArgs(c.Process, append([]string{"npx", initializer(c.args[at])}, c.args[at+1:]...)...))
	case "exec", "x", "dlx":
		return r.npx(ctx, withArgs(c.Process, append([]string{"npx"}, c.args...)...))
	}
	if c.name == "" && c.tool == "yarn" {
		c.name = "install"
	}
	if status, ok := npm.Manage(withArgs(c.Process, append([]string{c.tool, c.name}, c.args...)...), r.Source); ok {
		return status
	}
	if c.tool == "npm" || c.name == "" {
		return p.Fail(1, "%s %s is not available in ButterCup. There are: test, start, run, exec, init, create, install, ci, uninstall, ls", c.tool, c.name)
	}
	if m, _ := findProject(c.Files, c.Dir).read(); m.Scripts[c.name] != "" { // a broken manifest is npx's to report
		return c.runScript(ctx, c.name, c.args)
	}
	return r.npx(ctx, withArgs(c.Process, append([]string{"npx", "--no", c.name}, c.args...)...))
}

var initializerParts = pattern.Lazy(`(?s)^(@[^/@]+)?/?([^@]*)(.*)$`)

// initializer gives the package that `npm create` runs: create-vite@latest for vite@latest, and @a/create for @a.
func initializer(name string) string {
	parts := initializerParts().FindStringSubmatch(name)
	return path.Join(parts[1], strings.TrimSuffix("create-"+parts[2], "-")) + parts[3]
}

func readNPMCall(p command.Process) npmCall {
	c := npmCall{Process: p, tool: p.Args[0]}
	var words []string
	for args := p.Args[1:]; len(args) > 0; args = args[1:] {
		// npm takes flags for its own wherever they stand. The others leave those after a script's name to the script.
		ours := c.tool == "npm" || len(words) == 0 || len(words) == 1 && words[0] == "run"
		switch name, value, _ := strings.Cut(args[0], "="); {
		case name == "--":
			words, args = append(words, args[1:]...), args[:1]
		case ours && (name == "-s" || name == "--silent"):
			c.silent = true
		case ours && name == "--if-present":
			c.ifPresent = true
		case ours && name == "--ignore-scripts":
			c.noHooks = true
		case ours && slices.Contains([]string{"--prefix", "-C", "--dir", "--cwd"}, name):
			if value == "" && len(args) > 1 {
				value, args = args[1], args[1:]
			}
			c.Dir = p.Path(value)
		case c.tool == "npm" && strings.HasPrefix(name, "-") && len(words) > 0 && runsScript().MatchString(words[0]):
			p.Fail(0, "npm warn Unknown cli config %q. To pass it to the script, put -- before it.", name)
		default:
			words = append(words, args[0])
		}
	}
	if len(words) > 0 {
		c.name, c.args = words[0], words[1:]
	}
	return c
}

var (
	runsScript = pattern.Lazy(`^(t|tst|test|start|stop|run|run-script)$`)
	plainWord  = pattern.Lazy(`^[\w@%+=:,./-]+$`)
)

// runScript runs a script of package.json between its pre and post scripts.
func (c npmCall) runScript(ctx context.Context, name string, args []string) int {
	home := findProject(c.Files, c.Dir)
	m, err := home.read()
	if err != nil {
		return c.Fail(1, "%s error %v", c.tool, err)
	}
	if _, ok := m.Scripts[name]; !ok {
		if c.ifPresent {
			return 0
		}
		return c.Fail(1, "%s error Missing script: %q\n%[1]s error The scripts are: %[3]s", c.tool, name,
			cmp.Or(strings.Join(slices.Sorted(maps.Keys(m.Scripts)), ", "), "none"))
	}
	for _, event := range []string{"pre" + name, name, "post" + name} {
		if _, ok := m.Scripts[event]; !ok || event != name && c.noHooks {
			continue
		}
		var own []string
		if event == name {
			own = args
		}
		if status := c.runEvent(ctx, home.folder, m, event, own); status != 0 {
			return status
		}
	}
	return 0
}

func (c npmCall) runEvent(ctx context.Context, folder string, m manifest, event string, args []string) int {
	script := m.Scripts[event]
	if title := event; !c.silent {
		if m.Name != "" && m.Version != "" {
			title = m.Name + "@" + m.Version + " " + event
		}
		_, _ = fmt.Fprintf(c.Stdout, "\n> %s\n> %s\n\n", title, strings.Join(append([]string{script}, args...), " ")) // a closed pipe wants no answer
	}
	for _, arg := range args {
		script += " " + quoted(arg)
	}
	p := withArgs(c.Process, "sh", "-c", script)
	p.Dir, p.Env = folder, slices.Concat(p.Env, []string{
		"PATH=" + path.Join(folder, binFolder) + ":/bin", "INIT_CWD=" + c.Dir, "npm_lifecycle_event=" + event, "npm_lifecycle_script=" + m.Scripts[event],
		"npm_package_name=" + m.Name, "npm_package_version=" + m.Version, "npm_package_json=" + path.Join(folder, manifestFile),
	})
	return p.Exec(ctx, p)
}

func (c npmCall) listScripts() int {
	m, err := findProject(c.Files, c.Dir).read()
	if err != nil {
		return c.Fail(1, "%s error %v", c.tool, err)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
		_, _ = fmt.Fprintf(c.Stdout, "  %s\n    %s\n", name, m.Scripts[name]) // a closed pipe wants no answer
	}
	return 0
}

func quoted(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return phrase.ShellWord(word)
}
