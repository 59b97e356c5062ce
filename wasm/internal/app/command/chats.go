package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

func chatCommands() []command {
	return []command{
		{name: "new", usage: "[TITLE]", help: "start another chat in this workspace", timing: chat.AtOnce, run: (*call).newChat},
		{name: "chats", usage: "[rename TITLE | delete REF]", help: "list, rename or delete this workspace's chats", timing: chat.AtOnce,
			options: func(c *call) []string { return append([]string{"rename "}, c.chatOptions("delete ")...) }, run: (*call).chats},
		{name: "resume", usage: "REF", help: "switch to a chat, by its title, id or position", timing: chat.AtOnce,
			options: func(c *call) []string { return c.chatOptions("") }, run: (*call).resume},
		{name: "queue", usage: "[clear|resume]", help: "show, clear or resume the waiting lines", timing: chat.AtOnce, options: words("clear", "resume"), run: (*call).queue},
		{name: "compact", help: "summarise the conversation to make room",
			run: func(c *call, ctx context.Context, _ string) (string, error) { return c.Compact(ctx) }},
		{name: "log", usage: "[-n N] [TASK]", help: "show the last requests, or a task's last runs, with the replies", timing: chat.InOrder,
			options: (*call).taskNames, run: (*call).log},
	}
}

func (c *call) chatOptions(prefix string) (options []string) {
	for _, log := range c.Workspace.Chats() {
		options = append(options, prefix+log.Title())
	}
	return options
}

func (c *call) newChat(ctx context.Context, title string) (string, error) {
	made, err := c.all.NewChat(ctx, c.Client, c.Chat, unquoted(title))
	if err != nil {
		return "", err
	}
	c.answerIn = made
	return "Started a new chat in " + c.Name() + ". /chats lists the others.", nil
}

func (c *call) resume(ctx context.Context, ref string) (string, error) {
	if ref == "" {
		return "", errUsage
	}
	log, err := workspaces.FindChat(c.Workspace, unquoted(ref))
	if err != nil {
		return "", err
	}
	c.answerIn = c.all.Subscribe(ctx, c.Client, log)
	return "Switched to the chat “" + log.Title() + "”.", nil
}

func (c *call) chats(ctx context.Context, args string) (string, error) {
	verb, rest := firstWord(args)
	switch rest = unquoted(rest); {
	case verb == "" || is(args, "list"):
		return c.listChats(), nil
	case rest == "":
	case is(verb, "rename"):
		was := c.Log.Title()
		err := c.all.RenameChat(ctx, c.Log, rest)
		return "Renamed the chat “" + was + "” to “" + c.Log.Title() + "”.", err
	case is(verb, "delete"):
		log, err := workspaces.FindChat(c.Workspace, rest)
		if err != nil {
			return "", err
		}
		return c.all.DeleteChat(ctx, c.Chat, log)
	}
	return "", errUsage
}

func (c *call) listChats() string {
	states := map[protocol.Activity]string{
		protocol.ChatRunning: ", running", protocol.ChatQueued: ", waiting for its turn", protocol.ChatWaiting: ", waiting for you", protocol.ChatFailed: ", failed",
	}
	var rows []string
	for i, log := range c.Workspace.Chats() {
		state, _ := c.all.Activity(log)
		row := fmt.Sprintf("%d. %s (%s): %s%s", i+1, log.Title(), log.ID(), phrase.Count(log.Len(), "message"), states[state])
		if log == c.Log {
			row += ", this one"
		}
		rows = append(rows, row)
	}
	return "Chats in " + c.Name() + ":\n" + phrase.Lines(rows)
}

func (c *call) queue(ctx context.Context, args string) (string, error) {
	shown := c.Queue()
	switch {
	case is(args, "clear"):
		return "Took " + phrase.Count(c.ClearQueue(ctx), "line") + " off the queue.", nil
	case is(args, "resume"):
		c.Resume(ctx, c.Client)
		return "Resumed " + phrase.Count(len(shown.Held), "line") + ".", nil
	case args != "":
		return "", errUsage
	}
	var lists []string
	if len(shown.Lines) > 0 {
		lists = append(lists, listLines(shown.Lines, "waiting"))
	}
	if len(shown.Held) > 0 {
		lists = append(lists, listLines(shown.Held, "held until /queue resume"))
	}
	return cmp.Or(strings.Join(lists, "\n"), "The queue is empty."), nil
}

func listLines(lines []protocol.Line, state string) string {
	var texts []string
	for _, l := range lines {
		texts = append(texts, l.Text)
	}
	return phrase.Count(len(texts), "line") + " " + state + ":\n" + phrase.Lines(texts)
}
