package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/toolbox"
)

func agentCommands() []command {
	return []command{
		{name: "init", help: "have the agent write or improve AGENTS.md", run: (*call).init, quiet: true},
		{name: "rules", help: "show the rules files that are loaded", timing: chat.InOrder, run: (*call).rules},
		{name: "agent", usage: "[new NAME [--init-from A | --blank] | forget]", help: "list or make agent templates; forget the models allowed here",
			timing: chat.InOrder, options: words("new ", "forget"), run: (*call).agent},
		{name: "memory", usage: "[KEY=VALUE | KEY=@FILE]", help: "list the memory, or set one layer", run: (*call).memory},
		{name: "skills", help: "list the skills; /NAME runs one", timing: chat.InOrder, run: (*call).skills},
	}
}

func (c *call) init(ctx context.Context, _ string) (string, error) {
	return c.Request(ctx, chat.Job{Opening: llm.Say(llm.User, strings.TrimSpace(resources.Prompt("init")))})
}

func (c *call) rules(context.Context, string) (string, error) {
	var rows []string
	for _, rule := range prompt.Rules(c.Log) {
		row := fmt.Sprintf("%s: %s, about %d tokens", rule.Path, phrase.Count(rule.Characters, "character"), compact.TextTokens(rule.Text))
		if rule.Problem != "" {
			row += " (" + rule.Problem + ")"
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return "No rules are loaded. They are read from " + strings.Join(prompt.RuleFiles(), ", ") + "; /init writes a first AGENTS.md.", nil
	}
	return "Read afresh for every request:\n" + phrase.Lines(rows), nil
}

func (c *call) agent(ctx context.Context, args string) (string, error) {
	verb, rest := firstWord(args)
	switch {
	case verb == "":
		return c.listAgents(), nil
	case is(args, "forget"):
		return "A model that config.yaml names will be asked about again.", c.Consents.Forget(ctx)
	case !is(verb, "new"):
		return "", errUsage
	}
	rest, extra, blank := cutFlag(rest, "blank")
	name, from, copied := cutFlag(rest, "init-from")
	if name == "" || extra != "" || copied && (blank || from == "") {
		return "", errUsage
	}
	made, err := c.all.Templates().New(name, cmp.Or(from, profile.DefaultAgent), blank)
	if err != nil {
		return "", err
	}
	if ws := c.all.TemplatesWorkspace(); ws != nil {
		_, err = c.all.Chat(ctx, ws.LastShown()).Edit(ctx, chat.Edit{Label: "/agent new " + name}, made...)
	} else {
		_, err = c.all.Library.Add(ctx, workspaces.TemplatesName, made...)
	}
	return fmt.Sprintf("Made the agent %s. Its files are in %s/%s/ of the workspace %q. /workspace new NAME --agent %s starts a session of it.",
		name, profile.TemplatesFolder, name, workspaces.TemplatesName, name), err
}

func (c *call) listAgents() string {
	var rows []string
	for _, t := range c.all.Templates().List() {
		rows = append(rows, strings.TrimSuffix(t.Name+": "+t.Description, ": "))
		for _, fault := range t.Problems {
			rows = append(rows, "  "+fault.Error())
		}
	}
	return "This session's agent is " + c.Agent().Agent + ". The templates:\n" + phrase.Lines(rows) + c.faultLines()
}

// faultLines lists what is wrong in the agent's files, to end a command's answer with.
func (c *call) faultLines() (text string) {
	for _, fault := range c.Agent().Faults {
		text += "\n" + fault.Error()
	}
	return text
}

func (c *call) memory(ctx context.Context, args string) (string, error) {
	if args == "" {
		return c.listMemory() + c.faultLines(), nil
	}
	key, value, ok := strings.Cut(args, "=")
	if value = strings.TrimSpace(value); !ok || value == "" {
		return "", errUsage
	}
	file, err := toolbox.MemoryPath(c.Log, key)
	if source, fromFile := strings.CutPrefix(value, "@"); fromFile && err == nil {
		if source, err = vfs.Clean(source); err == nil {
			value, err = problem.ReadText(c.Log, source)
		}
	}
	if err != nil {
		return "", err
	}
	value, tree := strings.TrimSpace(value), c.Workspace.Tree()
	answer := "Saved " + file + ". It is in the prompt from the next request on."
	if old, err := problem.ReadText(tree, file); err == nil && strings.TrimSpace(old) == value {
		return file + " already holds that.", nil
	} else if old = strings.TrimSpace(old); old != "" {
		answer += fmt.Sprintf("\nIt replaced %s, which /undo brings back: %s", phrase.Count(strings.Count(old, "\n")+1, "line"), phrase.Excerpt(old))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		answer += "\nIt replaced a file that is not text, which /undo brings back."
	}
	_, err = c.Edit(ctx, chat.Edit{Label: "/memory"}, vfs.Change{Path: file, Data: []byte(value + "\n")}.BasedOn(tree))
	return answer, err
}

func (c *call) listMemory() string {
	var rows []string
	own := c.Agent()
	for _, layer := range append([]profile.Text{own.Memory}, own.Layers...) {
		if layer.Text != "" {
			rows = append(rows, fmt.Sprintf("%s (%s): %s", layer.Name, phrase.Count(strings.Count(layer.Text, "\n")+1, "line"), phrase.Excerpt(layer.Text)))
		}
	}
	if len(rows) == 0 {
		return "The memory is empty. /memory KEY=VALUE adds a layer."
	}
	return "Memory, from " + profile.Folder + "/:\n" + phrase.Lines(rows)
}
