package adapter

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/eval/trace"
)

// completed reads an item_completed record, which newer rollouts have in place of the events for exit codes
// and patches. An item that repeats a response item only adds how it ended. Any other was run by a script
// of the model's, and is the only record of that call.
func (c *rollout) completed(item Value) {
	id := item.Get("id").String()
	switch item.Get("type").String() {
	case "UserMessage":
		if c.onlyItems {
			c.open = false
			c.User(item.Get("content").Content())
		}
	case "AgentMessage":
		if c.onlyItems {
			c.speak(item.Get("content").Content())
		}
	case "Plan":
		c.State(trace.StatePlan, item.Get("text").Text())
	case "CollabAgentToolCall":
		agent := item.Get("receiver_agents.0.agent_role", "receiver_agents.0.agent_nickname", "receiver_thread_ids.0")
		if item.Get("tool").String() == "spawn_agent" && agent.Exists() {
			c.Handoff(agent.String())
		}
	}
	failed := slices.Contains([]string{"failed", "declined"}, item.Get("status").String()) ||
		item.Get("exit_code").Int() != 0 || item.Get("success").raw == false || item.Get("result.isError").True()
	if c.Waiting(id) != nil || c.results[id] != nil {
		if failed {
			c.fail(id)
		}
		return
	}
	name, args := itemCall(item)
	if name == "" {
		return
	}
	if c.onlyItems {
		c.speak("")
		c.open = false
	}
	output := item.Get("aggregated_output", "error.message", "error", "result.content", "content_items", "results").Content()
	call := c.NestedCall(id, name, args, cmp.Or(output, item.Get("stdout").Text()+item.Get("stderr").Text()), failed)
	if took := item.Get("duration"); took.Exists() && !call.Time.IsZero() {
		call.Span(call.Time.Add(-time.Duration(took.Get("secs").Int())*time.Second-time.Duration(took.Get("nanos").Int())), call.Time)
	}
}

// itemCall gives the call that an item stands for, as the model would have made it, or no name.
func itemCall(item Value) (name string, args trace.Args) {
	switch item.Get("type").String() {
	case "CommandExecution":
		if item.Get("source").String() == "user_shell" {
			return "", nil
		}
		command := item.Get("command")
		if flag := command.Get("1").String(); len(command.List()) == 3 && (flag == "-lc" || flag == "-c") {
			command = command.Get("2")
		}
		if command.IsList() {
			return "exec_command", trace.Args{"command": plain(command.raw)}
		}
		return "exec_command", trace.Args{"cmd": command.Text()}
	case "FileChange":
		return "apply_patch", trace.Args{"input": patchOf(item.Get("changes").Args())}
	case "McpToolCall":
		return "mcp__" + item.Get("server").String() + "__" + item.Get("tool").String(), item.Get("arguments").Args()
	case "DynamicToolCall":
		return item.Get("tool").String(), item.Get("arguments").Args()
	case "ImageView":
		return "view_image", trace.Args{"path": item.Get("path").Text()}
	case "Extension":
		if item.Get("kind").String() == "web.search" {
			return "web_search", trace.Args{"query": item.Get("query").Text()}
		}
	}
	return "", nil
}

// patchOf writes a FileChange's changes, which are contents and unified diffs by path, as the input of apply_patch.
func patchOf(changes trace.Args) string {
	lines := []string{"*** Begin Patch"}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		switch change := (Value{raw: changes[name]}); change.Get("type").String() {
		case "add":
			lines = append(lines, "*** Add File: "+name)
			for line := range strings.Lines(change.Get("content").Text()) {
				lines = append(lines, "+"+strings.TrimSuffix(line, "\n"))
			}
		case "delete":
			lines = append(lines, "*** Delete File: "+name)
		case "update":
			lines = append(lines, "*** Update File: "+name)
			if to := change.Get("move_path").String(); to != "" {
				lines = append(lines, "*** Move to: "+to)
			}
			for line := range strings.Lines(change.Get("unified_diff").Text()) {
				if strings.HasPrefix(line, "@@") {
					line = "@@" // in a patch, what follows is text to look for, not line numbers
				}
				if !strings.HasPrefix(line, `\`) {
					lines = append(lines, strings.TrimSuffix(line, "\n"))
				}
			}
		}
	}
	return strings.Join(append(lines, "*** End Patch"), "\n")
}
