package trace

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"buttercup/wasm/internal/tools/tool"
)

// normalizer reads every agent's tool calls in ButterCup's terms.
type normalizer struct {
	names    map[string]string
	files    *files
	handedTo string // by the latest call that hands off
}

func newNormalizer(directory string, start map[string]string) *normalizer {
	return &normalizer{files: newFiles(directory, start), names: map[string]string{
		// The names that tool.Named does not know, because their arguments are not ours.
		"MultiEdit": "edit", "apply_patch": "edit", "replace": "edit",
		"create_file":  "write",
		"exec_command": "shell", "execute_bash": "shell", "local_shell": "shell", "shell_command": "shell",
		"update_plan": "todo",
		"Task":        "sub_agent", "Agent": "sub_agent", "task": "sub_agent", "spawn_agent": "sub_agent",
	}}
}

func (n *normalizer) name(call *Event) string {
	if call.ToolName == "str_replace_editor" || call.ToolName == "str_replace_based_edit_tool" {
		command, _ := call.Args.Text("command")
		return cmp.Or(map[string]string{"view": "read", "create": "write"}[command], "edit")
	}
	name, seen := n.names[call.ToolName]
	if !seen {
		name, _ = tool.Named(strings.Fields("read write edit list glob grep delete move todo set_mode shell run_js http_get sub_agent"), call.ToolName)
		n.names[call.ToolName] = name
	}
	return name
}

// implied lists the events that follow from e: a call may hand off, and a result may change the plan or files.
func (n *normalizer) implied(e *Event, touched []string) []*Event {
	var found []*Event
	switch {
	case e.Type == ToolCalled:
		e.Normalized = n.name(e)
		if name, ok := e.Args.path(); ok && name != "" {
			e.Paths = []string{n.files.relative(name)}
		}
		n.files.notePatch(e)
		if to := handoff(e); to != "" && (e.result == nil || e.result.Worked()) {
			n.handedTo = to
			found = append(found, &Event{Type: AgentHandoff, To: to})
		}
	case e.Type == ToolReturned && e.call != nil:
		var artifacts []*Artifact
		if e.Worked() {
			found, artifacts = state(e.call), n.files.apply(e.call)
		}
		for _, a := range n.files.also(artifacts, touched) {
			if e.call.Patched == nil && (len(e.call.Paths) == 0 || e.call.Paths[0] != a.Path) {
				e.call.Paths = append(e.call.Paths, a.Path)
			}
			found = append(found, &Event{Type: ArtifactProduced, Artifact: a, call: e.call})
		}
	}
	for _, next := range found {
		e.derive(next)
	}
	return found
}

// Worked reports whether a result tells of success. It is stricter than Failed: many formats tell of a failure only in prose.
// That is counted apart from the errors, and no file may be made up for it.
func (e *Event) Worked() bool {
	return !e.Failed && !failure.MatchString(Excerpt(e.Text))
}

// failure starts a result that tells of one. A listing that starts with errors.js does not.
var failure = regexp.MustCompile(`(?i)^(?:errors?|failed|apply_patch verification failed|patch rejected)(?:$|[^\w./-]|\.\s|\.$)`)

func handoff(call *Event) string {
	if to, ok := strings.CutPrefix(call.ToolName, "transfer_to_"); ok {
		named, _ := call.Args.Text("agent_name")
		return cmp.Or(named, to)
	}
	if call.Normalized == "sub_agent" {
		named, _ := call.Args.Text("subagent_type", "name")
		return named
	}
	return ""
}

func state(call *Event) []*Event {
	switch call.Normalized {
	case "set_mode":
		mode, _ := call.Args.Text("mode")
		return []*Event{{Type: StateChanged, Key: StateMode, Text: mode}}
	case "todo":
		var lines []string
		for _, item := range call.Args.list("items", "todos", "plan") {
			text, _ := item.Text("text", "content", "step")
			status, _ := item.Text("status")
			status = cmp.Or(map[string]string{"in_progress": "active", "completed": "done"}[status], status)
			lines = append(lines, fmt.Sprintf("[%s] %s", status, text))
		}
		return []*Event{{Type: StateChanged, Key: StatePlan, Text: strings.Join(lines, "\n")}}
	}
	return nil
}

// list returns the objects in the named arguments.
func (a Args) list(names ...string) []Args {
	var objects []Args
	for _, name := range names {
		items, _ := a[name].([]any)
		for _, item := range items {
			if object, ok := item.(map[string]any); ok {
				objects = append(objects, object)
			}
		}
	}
	return objects
}
