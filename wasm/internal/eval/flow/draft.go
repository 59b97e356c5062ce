package flow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

const (
	// Folder is where a workspace keeps its flows. They are no starting files of another.
	Folder = "flows"
	// startingBytes is how much a draft holds of the files that the request did not name.
	startingBytes = 256 << 10
)

// Draft writes one request of ButterCup's as a flow that replays it. before holds the files from before it.
func Draft(log []byte, before fs.FS, after toolchain.FlowOutcome) (draft toolchain.FlowDraft, err error) {
	t, err := adapter.BuiltIn().Ingest(log, adapter.Options{Adapter: Own})
	if err != nil {
		return draft, err
	}
	files, omitted, err := startingFiles(before, t)
	if err != nil {
		return draft, err
	}
	// With the starting files, edits can be followed.
	if t, err = adapter.BuiltIn().Ingest(log, adapter.Options{Adapter: Own, Files: files}); err != nil {
		return draft, err
	}
	var said []string
	for _, e := range t.Of(trace.UserMessage) {
		if !e.Delegated {
			said = append(said, e.Text)
		}
	}
	input, replies := strings.Join(said, "\n\n"), draftReplies(t)
	if len(replies) == 0 {
		return draft, errors.New("the model gave no reply to it")
	}
	name := firstWords(input, 6)
	top := ordered{"name", name, "intent", "Say here what this flow is to keep working.", "adapter", Own, "input", input, "expect", draftExpectations(t, files, after)}
	if len(files) > 0 {
		top = append(top, "files", files)
	}

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(node(append(top, "recorded_with", instructions(before), "replies", replies))); err != nil {
		return draft, err
	}
	_, err = Parse(out.Bytes())
	return toolchain.FlowDraft{Path: Folder + "/" + slug(name), Source: out.String(), Omitted: omitted}, err
}

func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(fmt.Sprintf("%.48s", strings.Join(words, "-")), "flow")
}

func firstWords(text string, n int) string {
	words := strings.Fields(trace.Excerpt(text))
	return strings.Join(words[:min(len(words), n)], " ")
}

// secret reports whether a file may hold keys or passwords. A flow is made to be shared, so it also leaves out
// all in a folder with a secret's name, a sample of .env, and the other settings of Yarn and Docker.
func secret(name string) bool {
	return vfs.IsSecret(name) || slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
		return vfs.IsSecret(part) || strings.HasPrefix(part, ".env") || strings.HasPrefix(part, ".yarnrc") || part == ".docker"
	})
}

// startingFiles takes the text files that the request named, and as many others as are small enough.
// The agent's own are left out, unless the request changed them: a run takes those from the agent as it then is.
// Those that may hold secrets come first among the omitted, with that reason.
func startingFiles(before fs.FS, t *trace.Trace) (files map[string]string, omitted []string, err error) {
	named, secrets := map[string]bool{}, map[string]bool{}
	for _, call := range t.Of(trace.ToolCalled) {
		for _, name := range call.Paths {
			if named[name] = true; secret(name) {
				secrets[name] = true
			}
		}
	}
	files, room, changed := map[string]string{}, int64(startingBytes), t.Files()
	err = fs.WalkDir(before, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !named[name] && (strings.HasPrefix(name, Folder+"/") || within(name, task.Folder)) {
			return err
		}
		if isMemory(name) || isAgentFile(name) && changed[name] == nil {
			return nil
		}
		if secret(name) {
			secrets[name] = true
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		if named[name] || info.Size() <= room {
			if text, err := readText(before, name); err == nil {
				files[name], room = text, room-info.Size()
				return nil
			}
		}
		omitted = append(omitted, name)
		return nil
	})
	var withheld []string
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		withheld = append(withheld, name+" (left out because it may hold secrets)")
	}
	return files, append(withheld, omitted...), err
}

// draftReplies leaves out a reply without calls, unless it is the last: in a replay, it would end the run.
func draftReplies(t *trace.Trace) (replies []any) {
	var text string
	var calls []any
	flush := func() {
		var reply ordered
		if strings.TrimSpace(text) != "" {
			reply = append(reply, "text", text)
		}
		if len(calls) > 0 {
			reply = append(reply, "calls", calls)
		}
		if len(reply) > 0 {
			replies = append(replies, reply)
		}
	}
	for _, e := range t.Events {
		switch {
		case e.Delegated:
		case e.Type == trace.ModelCalled:
			if len(calls) > 0 {
				flush()
			}
			text, calls = e.Text, nil
		case e.Type == trace.ToolCalled && replayable(e):
			call := ordered{"tool", e.ToolName, "args", map[string]any(e.Args)}
			if worked(t, e) {
				call = append(call, "succeeded", true)
			}
			calls = append(calls, call)
		}
	}
	flush()
	return replies
}

// replayable leaves out what needs a model, what may spell out a secret or what the memory held,
// and use_tool, which only a small window is offered.
func replayable(call *trace.Event) bool {
	if old, _ := call.Args.Text("old_string"); call.ToolName == "memory_update" && old != "" ||
		call.ToolName != "memory_update" && slices.ContainsFunc(call.Paths, isMemory) {
		return false
	}
	return !call.Delegated && call.ToolName != tool.UseTool && call.Normalized != "sub_agent" && !strings.ContainsAny(call.ToolName, ",;") &&
		!slices.ContainsFunc(call.Paths, secret)
}

// ordered is a mapping that keeps its order: key, value, key, value.
type ordered []any

func node(value any) *yaml.Node {
	switch value := value.(type) {
	case ordered:
		return &yaml.Node{Kind: yaml.MappingNode, Content: node([]any(value)).Content}
	case []any:
		return sequence(value)
	case []string:
		return sequence(value)
	case map[string]any:
		return node(sorted(value))
	case map[string]string:
		return node(sorted(value))
	case string:
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
		// The encoder's block style loses leading white space, and Parse refuses bare curly quotes.
		if strings.IndexFunc(value, unicode.IsSpace) == 0 || strings.IndexAny(value, "“‘„") == 0 || value == "<<" || strings.ContainsAny(value, "\u0085\u2028\u2029") {
			n.Style = yaml.DoubleQuotedStyle
		}
		return n
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.String()}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: trace.JSON(value)}
}

func sorted[V any](mapping map[string]V) (pairs ordered) {
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		pairs = append(pairs, key, mapping[key])
	}
	return pairs
}

func sequence[V any](items []V) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		n.Content = append(n.Content, node(item))
	}
	return n
}
