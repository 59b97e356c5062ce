package command

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

func (c *call) taskNames() (names []string) {
	for _, card := range c.Agent().Cards {
		names = append(names, card.Name)
	}
	return names
}

// log shows this chat's last requests or, given a card, its runs in the chat where it last ran.
func (c *call) log(_ context.Context, args string) (string, error) {
	match := regexp.MustCompile(`^(?:(?:-[nN])?[\s=]*([1-9]\d{0,5})(?:\s+|$))?([^-].*)?$`).FindStringSubmatch(args)
	if match == nil {
		return "", errUsage
	}
	wanted, _ := strconv.Atoi(cmp.Or(match[1], "5"))
	if match[2] == "" {
		text, err := lastRequests(c.Log, wanted, "")
		return cmp.Or(text, "The conversation is empty."), err
	}
	card, err := task.Find(c.Agent().Cards, match[2])
	if err != nil {
		return "", fmt.Errorf("%w. Usage: /log [-n N] [TASK]", err)
	}
	text, err := lastRequests(cmp.Or(c.Workspace.Chat(c.Ledger.Read().Of(card).Chat), c.Log), wanted, card.Name)
	return cmp.Or(text, "No run of "+card.Name+" is in the conversation."), err
}

// lastRequests words the newest requests of a chat: all kinds, or only the runs of one card.
func lastRequests(log *workspace.Chat, wanted int, card string) (string, error) {
	var entries []string
	reply, calls := "", 0
	for i := log.Len(); i > 0 && len(entries) < wanted; i-- {
		messages, err := log.Messages(i-1, i)
		if err != nil {
			return "", err
		}
		m := messages[0]
		if calls += len(m.Calls()); m.Role == llm.Assistant {
			reply = cmp.Or(reply, strings.TrimSpace(m.Text()))
		}
		if !m.OpensRequest() {
			continue
		}
		opening := "you: " + m.Text()
		if m.Task != "" {
			opening = "task: " + m.Task
		}
		if card == "" || m.Task == card {
			entries = append(entries, fmt.Sprintf("%s  %s\nagent, after %s: %s",
				time.UnixMilli(m.Time).Format(time.DateTime), opening, phrase.Count(calls, "tool call"), cmp.Or(reply, "(no reply)")))
		}
		reply, calls = "", 0
	}
	slices.Reverse(entries)
	return strings.Join(entries, "\n\n"), nil
}
