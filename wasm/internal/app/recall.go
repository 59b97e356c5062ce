package app

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/toolbox"
)

// memory answers /memory.
func (s *session) memory(ctx context.Context, args string) (string, error) {
	if args == "" {
		return s.listMemory() + s.problemLines(), nil
	}
	key, value, ok := strings.Cut(args, "=")
	if value = strings.TrimSpace(value); !ok || value == "" {
		return "", errUsage
	}
	file, err := toolbox.MemoryPath(s.ws, key)
	if source, fromFile := strings.CutPrefix(value, "@"); fromFile && err == nil {
		if source, err = vfs.Clean(source); err == nil {
			value, err = problem.ReadText(s.ws, source)
		}
	}
	if err == nil {
		err = s.byUser(ctx, "/memory", vfs.Change{Path: file, Data: []byte(strings.TrimSpace(value) + "\n")})
	}
	return "Saved " + file + ". It is in the prompt from the next request on.", err
}

func (s *session) listMemory() string {
	var rows []string
	agent := s.kit().agent
	for _, layer := range append([]profile.Text{agent.Memory}, agent.Layers...) {
		if layer.Text != "" {
			rows = append(rows, fmt.Sprintf("%s (%s): %s", layer.Name, count(strings.Count(layer.Text, "\n")+1, "line"), excerpt(layer.Text)))
		}
	}
	if len(rows) == 0 {
		return "The memory is empty. /memory KEY=VALUE adds a layer."
	}
	return "Memory, from " + profile.Folder + "/:\n" + lines(rows)
}

// skills answers /skills.
func (s *session) skills(context.Context, string) (string, error) {
	var rows []string
	for _, skill := range s.kit().agent.Skills {
		place := cmp.Or(skill.Folder, "built in")
		if skill.Inline {
			place = "config.yaml"
		}
		rows = append(rows, fmt.Sprintf("%s (%s): %s", skill.Name, place, skill.Description))
	}
	if len(rows) == 0 {
		return "There are no skills." + s.problemLines(), nil
	}
	return count(len(rows), "skill") + ":\n" + lines(rows) + s.problemLines(), nil
}

// log answers /log.
func (s *session) log(_ context.Context, args string) (string, error) {
	match := regexp.MustCompile(`^(?:(?:-[nN])?[\s=]*([1-9]\d{0,5}))?$`).FindStringSubmatch(args)
	if match == nil {
		return "", errUsage
	}
	wanted, _ := strconv.Atoi(cmp.Or(match[1], "5"))
	var entries []string
	reply, calls := "", 0
	for i := s.ws.Len(); i > 0 && len(entries) < wanted; i-- {
		messages, err := s.ws.Messages(i-1, i)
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
		entries = append(entries, fmt.Sprintf("%s  %s\nagent, after %s: %s",
			time.UnixMilli(m.Time).Format(time.DateTime), opening, count(calls, "tool call"), cmp.Or(reply, "(no reply)")))
		reply, calls = "", 0
	}
	slices.Reverse(entries)
	return cmp.Or(strings.Join(entries, "\n\n"), "The conversation is empty."), nil
}
