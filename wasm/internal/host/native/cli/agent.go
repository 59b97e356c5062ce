//go:build !js

package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/app/command"
	"buttercup/wasm/internal/host/native"
)

// newAgent is the options of `agent new` and of /agent new.
type newAgent struct {
	name, from string
	blank      bool
}

func (n *newAgent) bind(flags *pflag.FlagSet) {
	flags.StringVarP(&n.name, "name", "n", "", "the new template's `NAME`; without it, you are asked")
	flags.StringVar(&n.from, "init-from", "", "copy the template `SOURCE` (default agent)")
	flags.BoolVar(&n.blank, "blank", false, "start with empty prompts")
}

func (p *program) agentCommand() *cobra.Command {
	var n newAgent
	create := &cobra.Command{
		Use: "new", Short: "Make an agent template, and print its folder", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := p.askFor(cmd.Context(), &n); err != nil {
				return err
			}
			folder, err := p.makeAgent(n)
			if err == nil {
				say(os.Stdout, "%s", folder)
			}
			return err
		},
	}
	n.bind(create.Flags())
	complete(create, "init-from", p.agentNames)
	cmd := &cobra.Command{
		Use: "agent", Short: "List the agent templates",
		Run: func(*cobra.Command, []string) { say(os.Stdout, "%s", p.listAgents()) },
	}
	cmd.AddCommand(create)
	return cmd
}

// askFor reads what the flags left out from standard input, which may be a pipe.
func (p *program) askFor(ctx context.Context, n *newAgent) error {
	if n.name != "" {
		return nil
	}
	_, err := unlessEnded(ctx, func() (*newAgent, error) {
		k := keyboard{lines: bufio.NewReader(os.Stdin)}
		if n.name, _ = k.line("Name of the new agent: "); n.name != "" && n.from == "" && !n.blank { // the end of input is an empty answer
			n.from, _ = k.line(fmt.Sprintf("Copy from (%s, or blank) [%s]: ", strings.Join(p.agentNames(), ", "), profile.DefaultAgent))
			if n.blank = strings.EqualFold(n.from, "blank"); n.blank {
				n.from = ""
			}
		}
		if !isTerminal(os.Stdin) {
			say(os.Stderr, "")
		}
		return n, nil
	})
	return err
}

func (p *program) makeAgent(n newAgent) (string, error) {
	switch {
	case n.name == "":
		return "", errors.New("an agent needs a name: give one with -n NAME")
	case n.blank && n.from != "":
		return "", errors.New("give --init-from or --blank, not both")
	}
	return p.home.NewAgent(n.name, n.from, n.blank)
}

func (p *program) listAgents() string {
	rows, problems := [][]any{{"NAME", "DESCRIPTION"}}, ""
	for _, t := range p.home.Templates().List() {
		rows = append(rows, []any{t.Name, t.Description})
		for _, problem := range t.Problems {
			problems += "\n" + problem.Error()
		}
	}
	return table(rows) + problems
}

// slashCommands answers the commands that in a tab reach across workspaces. Here each session is a workspace of its own.
func (p *program) slashCommands(s native.Session) map[string]func(context.Context, string) (string, error) {
	return map[string]func(context.Context, string) (string, error){
		"sessions": func(context.Context, string) (string, error) { return p.listSessions() },
		"workspace": func(_ context.Context, args string) (string, error) {
			if args != "" {
				return "", errors.New("in a terminal each workspace is a session: buttercup new makes one, and chat --session ID chooses one")
			}
			return "The workspace of " + s.ID + " is " + s.Folder(), nil
		},
		"agent": func(_ context.Context, args string) (string, error) { return p.slashAgent(s, strings.Fields(args)) },
	}
}

func (p *program) slashAgent(s native.Session, words []string) (string, error) {
	if len(words) == 0 {
		return "This session's agent is " + s.Agent + ". The templates:\n" + p.listAgents(), nil
	}
	if len(words) == 1 && strings.EqualFold(words[0], "forget") {
		return "", command.ErrNotMine
	}
	var n newAgent
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if n.bind(flags); !strings.EqualFold(words[0], "new") || flags.Parse(words[1:]) != nil || n.name == "" && flags.NArg() == 0 {
		return "", errors.New("usage: /agent [new NAME [--init-from A | --blank] | forget]")
	}
	n.name = cmp.Or(n.name, strings.Trim(strings.Join(flags.Args(), " "), `"`))
	folder, err := p.makeAgent(n)
	return "Made the agent " + n.name + " in " + folder, err
}
