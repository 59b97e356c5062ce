package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

func taskCommands() []command {
	return []command{
		{name: "tasks", usage: "[arm|pause|resume|run NAME]", help: "list or control the task cards", timing: chat.InOrder, options: (*call).taskOptions, run: (*call).tasks},
		{name: "start", help: "wake this session, so that its tasks run", timing: chat.InOrder, run: (*call).start},
		{name: "stop", help: "put this session's tasks to sleep", timing: chat.InOrder, run: (*call).sleep},
	}
}

func taskVerbs() []protocol.TaskVerb {
	return []protocol.TaskVerb{protocol.ArmTask, protocol.PauseTask, protocol.ResumeTask, protocol.RunTask}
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
		return c.commands.Scheduler.Control(ctx, c.Chat, verb, name)
	}
	var rows []string
	for _, card := range c.Agent().Cards {
		rows = append(rows, c.taskRow(ctx, card))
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

func (c *call) taskRow(ctx context.Context, card task.Card) string {
	shown := c.commands.Scheduler.Card(ctx, c.Session, card)
	outlook := c.Ledger.Outlook(card)
	if slices.Contains([]protocol.TaskState{protocol.TaskWorking, protocol.TaskWaiting, protocol.TaskNoModel, protocol.TaskOverBudget}, shown.State) {
		outlook = string(shown.State)
	}
	row := fmt.Sprintf("%s (%s, %s): %s; %s", card.Name, card.Frequency(), shown.Status, phrase.Excerpt(card.Description), outlook)
	if shown.Last != 0 {
		row += "; last run " + time.UnixMilli(shown.Last).Format(time.RFC3339)
	}
	if log := c.Workspace.Chat(shown.Chat); shown.Item != "" && log != nil {
		row += fmt.Sprintf(", in the chat “%s” (/log %s)", log.Title(), card.Name)
	}
	if keys := card.Ignored(); len(keys) > 0 {
		row += "; keys that mean nothing here: " + phrase.Some(keys)
	}
	if failure := c.Ledger.Read().Of(card).Failure; failure != "" {
		row += "; the last run failed: " + failure
	}
	return row
}

func (c *call) start(ctx context.Context, _ string) (string, error) {
	return c.Name() + " is awake: its tasks run when they are due." + c.Ledger.Unarmed(), c.commands.Scheduler.SetAsleep(ctx, c.Session, false)
}

func (c *call) sleep(ctx context.Context, _ string) (string, error) {
	return c.Name() + " is asleep: none of its tasks runs until /start.", c.commands.Scheduler.SetAsleep(ctx, c.Session, true)
}
