package command

import (
	"context"
	"fmt"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/text/phrase"
)

func workspaceCommands() []command {
	return []command{
		{name: "workspace", usage: "[new NAME [--agent A] | switch REF | rename NAME | delete REF]", help: "list, make, switch, rename or delete workspaces",
			timing: chat.AtOnce, options: (*call).workspaceOptions, run: (*call).workspace},
		{name: "sessions", help: "list the workspaces with their agents and tasks", timing: chat.InOrder, run: (*call).sessions},
	}
}

func (c *call) workspaceOptions() []string {
	options := []string{"new ", "rename "}
	for _, verb := range []string{"switch ", "delete "} {
		for _, ws := range c.all.Library.List() {
			options = append(options, verb+ws.Name())
		}
	}
	return options
}

func (c *call) workspace(ctx context.Context, args string) (string, error) {
	verb, rest := firstWord(args)
	rest, template, flagged := cutFlag(rest, "agent")
	switch verb = strings.ToLower(verb); {
	case verb == "" || args == "list":
		return "Workspaces:\n" + c.all.ListWorkspaces(c.Workspace), nil
	case rest == "" || flagged && (template == "" || verb != "new"):
		return "", errUsage
	case verb == "new":
		made, answer, err := c.all.NewWorkspace(ctx, c.Client, rest, template)
		c.answerIn = made
		return answer, err
	case verb == "rename":
		return fmt.Sprintf("Renamed %s to %s.", c.Workspace.Name(), rest), c.all.RenameWorkspace(ctx, c.Workspace, rest)
	case verb != "switch" && verb != "delete":
		return "", errUsage
	}
	ws, err := c.all.FindWorkspace(rest)
	if err != nil {
		return "", err
	}
	if verb == "delete" {
		return c.all.DeleteWorkspace(ctx, c.Chat, ws)
	}
	c.answerIn = c.all.Subscribe(ctx, c.Client, ws.LastShown())
	return "Switched to " + ws.Name() + ".", nil
}

func (c *call) sessions(context.Context, string) (string, error) {
	var rows []string
	for i, each := range c.all.Sessions() {
		s, messages := c.commands.Scheduler.Overview(each), 0
		for _, log := range each.Workspace.Chats() {
			messages += log.Len()
		}
		row := fmt.Sprintf("%d. %s: %s, %s, %s, %s", i+1, s.Name, s.Agent, s.State, phrase.Count(messages, "message"), phrase.Count(len(s.Cards), "task"))
		if each == c.Session {
			row += ", active"
		}
		rows = append(rows, row)
	}
	return "Sessions:\n" + phrase.Lines(rows), nil
}
