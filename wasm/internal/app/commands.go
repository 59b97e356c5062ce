package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/text/problem"
)

// command is one slash command. The tab answers it; no model sees it.
type command struct {
	name, usage, help string
	// atOnce commands do not wait their turn in the queue.
	atOnce bool
	// aside commands leave the conversation alone, so they need not wait for a card's run to end.
	aside bool
	// options lists what may follow the name, for completion. It may be nil.
	options func(s *session) []string
	run     func(s *session, ctx context.Context, args string) (string, error)
	// quiet is true of a command whose result is already in the transcript.
	quiet bool
}

// errUsage makes a command answer with its usage.
var errUsage = errors.New("usage")

func commands() []command {
	return slices.Concat([]command{
		{name: "help", help: "list the commands", atOnce: true, run: (*session).help},
		{name: "queue", usage: "[clear]", help: "show or clear the waiting lines", atOnce: true, options: words("clear"), run: (*session).queueCommand},
		{name: "mode", usage: "[" + strings.Join(resources.Modes(), "|") + "]", help: "show or change the mode", options: words(resources.Modes()...), run: (*session).mode},
		{name: "init", help: "have the agent write or improve AGENTS.md", run: (*session).init, quiet: true},
		{name: "rules", help: "show the rules files that are loaded", run: (*session).rules},
		{name: "undo", help: "take back the last step: files and conversation", run: (*session).undo},
		{name: "redo", help: "bring back what /undo took", run: (*session).redo},
		{name: "compact", help: "summarise the conversation to make room", run: (*session).compactCommand},
		{name: "clear", help: "empty the conversation and keep the files", run: (*session).clear},
		{name: "wipe", help: "empty the conversation and remove the files", run: (*session).wipe},
		{name: "hosts", usage: "[forget]", help: "show or forget the hosts that you have allowed", options: words("forget"), run: (*session).hosts},
		{name: "workspace", usage: "[new NAME [--agent A] | switch REF | rename NAME | delete REF]", help: "list, make, switch, rename or delete workspaces", aside: true, options: (*session).workspaceOptions, run: (*session).workspaceCommand},
	}, fileCommands(), agentCommands(), traceCommands())
}

func words(options ...string) func(*session) []string {
	return func(*session) []string { return options }
}

// isCommand tells "/undo" from a request that starts with a path or a comment, such as "/src/a.js is broken".
func isCommand(text string) bool {
	first, _ := firstWord(text)
	name, slash := strings.CutPrefix(first, "/")
	return slash && !strings.ContainsAny(name, "/.*")
}

// firstWord splits text at its first run of white space.
func firstWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func is(word, want string) bool { return strings.EqualFold(word, want) }

// lines lists texts, one to a line.
func lines(texts []string) string { return "  " + strings.Join(texts, "\n  ") }

func findCommand(text string) (command, string, error) {
	word, args := firstWord(text)
	name, all := strings.ToLower(word[1:]), commands()
	var names []string
	for _, c := range all {
		if c.name == name {
			return c, args, nil
		}
		names = append(names, c.name)
	}
	return command{}, args, fmt.Errorf("there is no command %s. The nearest is /%s; /help lists them all", excerpt(word), problem.Nearest(name, names))
}

// command runs a slash command and shows its answer.
func (s *session) command(ctx context.Context, text string) (answer string, err error) {
	c, args, err := findCommand(text)
	switch {
	case err != nil:
		return "", err
	case c.usage == "" && args != "":
		err = errUsage
	case s.app.host.Commands[c.name] != nil:
		if answer, err = s.app.host.Commands[c.name](ctx, args); !errors.Is(err, ErrNotMine) {
			break
		}
		fallthrough
	default:
		answer, err = c.run(s, ctx, args)
	}
	if errors.Is(err, errUsage) {
		return "", errors.New(strings.TrimSpace("Usage: /" + c.name + " " + c.usage))
	}
	if err == nil && !c.quiet {
		s.app.active().emit(s.app.item("command", answer))
	}
	s.app.showWorkspaces()
	return answer, err
}

func (s *session) help(context.Context, string) (string, error) {
	var b strings.Builder
	for _, c := range commands() {
		form := strings.TrimSpace("/" + c.name + " " + c.usage)
		if len(form) > 16 {
			form += "\n" + strings.Repeat(" ", 16)
		}
		fmt.Fprintf(&b, "%-16s  %s\n", form, c.help)
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}

// completion is one way to finish a line.
type completion struct {
	Line string `json:"line"`
	Hint string `json:"hint"`
}

func (a *App) complete(_ context.Context, in struct{ Line string }) ([]completion, error) {
	found, typed := []completion{}, strings.ToLower(in.Line)
	if !strings.HasPrefix(typed, "/") {
		return found, nil
	}
	for _, c := range commands() {
		name := "/" + c.name
		if strings.HasPrefix(name, typed) {
			found = append(found, completion{Line: name, Hint: c.help})
		} else if strings.HasPrefix(typed, name+" ") && c.options != nil {
			for _, option := range c.options(a.active()) {
				if line := name + " " + option; strings.HasPrefix(strings.ToLower(line), typed) {
					found = append(found, completion{Line: line})
				}
			}
		}
	}
	return found, nil
}
