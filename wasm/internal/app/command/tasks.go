package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/scheduler"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

func taskCommands() []command {
	return []command{
		{name: "tasks", usage: "[arm|pause|resume NAME]", help: "list or control the task cards", timing: chat.InOrder, options: (*call).taskOptions, run: (*call).tasks},
		{name: "start", help: "wake this session, so that its tasks run", timing: chat.InOrder, run: (*call).start},
		{name: "stop", help: "put this session's tasks to sleep", timing: chat.InOrder, run: (*call).sleep},
	}
}

func taskVerbs() []protocol.TaskVerb {
	return []protocol.TaskVerb{protocol.ArmTask, protocol.PauseTask, protocol.ResumeTask}
}

func (c *call) taskOptions() (options []string) {
	for _, verb := range taskVerbs() {
		for _, card := range c.Agent().Cards {
			options = append(options, string(verb)+" "+card.Name)
		}
	}
	return options
}

func (c *call) tasks(ctx context.Context, args string) (string, error) {
	if word, name := firstWord(args); word != "" {
		verb := protocol.TaskVerb(strings.ToLower(word))
		if name == "" || !slices.Contains(taskVerbs(), verb) {
			return "", errUsage
		}
		return scheduler.Control(ctx, c.Chat, verb, name)
	}
	var rows []string
	for _, card := range c.Agent().Cards {
		row := fmt.Sprintf("%s (%s, %s): %s; %s", card.Name, card.Rhythm(), card.Status, phrase.Excerpt(card.Description), c.Ledger.Outlook(card))
		if failure := c.Ledger.Read().Of(card).Failure; failure != "" {
			row += "; the last run failed: " + failure
		}
		rows = append(rows, row)
	}
	answer := "There are no task cards."
	if len(rows) > 0 {
		answer = phrase.Count(len(rows), "task card") + ":\n" + phrase.Lines(rows)
	}
	if err := c.Budget.Check(ctx); err != nil {
		answer += "\n" + phrase.Sentence(err) + "."
	}
	return answer + c.faultLines(), nil
}

func (c *call) start(ctx context.Context, _ string) (string, error) {
	return c.Name() + " is awake: its tasks run when they are due." + c.Ledger.Unarmed(), c.commands.Scheduler.SetAsleep(ctx, c.Session, false)
}

func (c *call) sleep(ctx context.Context, _ string) (string, error) {
	return c.Name() + " is asleep: none of its tasks runs until /start.", c.commands.Scheduler.SetAsleep(ctx, c.Session, true)
}
