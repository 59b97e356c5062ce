package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
)

// maxExpectations bounds the work of grading, which reads the trace once for each.
const maxExpectations = 1000

// Parse reads a flow. An error reads on from "PATH: ".
func Parse(data []byte) (*Flow, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	r := &reader{references: references{succeeding: map[string]int{}}}
	top := r.fields(root, "a flow", "name", "intent", "adapter", "command", "timeout", "files", "input", "expect", "replies", "recorded_with", "isolated")
	f := &Flow{
		Name:     strings.Join(strings.Fields(r.text(top["name"], "name")), " "),
		Intent:   strings.TrimSpace(r.text(top["intent"], "intent")),
		Adapter:  r.adapter(top["adapter"]),
		Command:  strings.TrimSpace(r.text(top["command"], "command")),
		Timeout:  r.timeout(top["timeout"]),
		Files:    r.files(top["files"]),
		Input:    strings.TrimSpace(r.text(top["input"], "input")),
		Replies:  r.replies(top["replies"]),
		Isolated: top["isolated"] != nil && r.flag(top["isolated"], "isolated"),
	}
	if n := top["recorded_with"]; n != nil {
		if f.recordedWith = map[string]string{}; !blank(n) {
			r.pairs(n, "recorded_with", func(key, value *yaml.Node) { f.recordedWith[key.Value] = r.text(value, "a digest") })
		}
	}
	for _, n := range r.list(top["expect"], "expect") {
		f.expect = append(f.expect, r.expectations(n)...)
		if len(f.expect) > maxExpectations {
			r.fail(n, "there are more than %d expectations, which is the limit", maxExpectations)
			break
		}
	}
	f.references = r.references
	switch {
	case r.err != nil:
		return nil, r.err
	case len(f.expect) == 0:
		return nil, errors.New("it expects nothing, so it could never fail; add a list under expect")
	case f.Name == "":
		return nil, errors.New("it has no name; add a line such as name: Books a flight")
	case f.Command != "" && len(f.Replies) > 0:
		return nil, errors.New("it has both a command and replies, but only ButterCup's own tools can be replayed; remove one")
	}
	return f, nil
}

func (r *reader) adapter(n *yaml.Node) string {
	if blank(n) {
		return ""
	}
	a, err := adapter.BuiltIn().Find(strings.TrimSpace(r.text(n, "adapter")))
	if err != nil {
		r.fail(n, "%w", err)
	}
	return a.ID
}

func (r *reader) timeout(n *yaml.Node) time.Duration {
	if blank(n) {
		return defaultTimeout
	}
	text := r.text(n, "timeout")
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		r.fail(n, "timeout takes seconds, or a time such as 90s or 5m, not %.40q", n.Value)
	}
	return timeout
}

func (r *reader) files(n *yaml.Node) map[string]string {
	files := map[string]string{}
	if !blank(n) {
		r.pairs(n, "files", func(key, value *yaml.Node) {
			name := r.path(key, "a file's name")
			if _, twice := files[name]; twice {
				r.fail(key, "%s is given twice", name)
			}
			files[name] = r.text(value, "the file "+name)
		})
	}
	return files
}

// path reads the name of a file in the workspace. It cannot lead out of a scratch folder.
func (r *reader) path(n *yaml.Node, what string) string {
	name, err := vfs.Clean(strings.TrimSpace(r.term(n, what)))
	if err != nil {
		r.fail(n, "%w", err)
	} else if name == "." {
		r.fail(n, "%.80q names no file", n.Value)
	}
	return name
}

func (r *reader) replies(n *yaml.Node) (replies []llm.Message) {
	entries := r.list(n, "replies")
	for i, entry := range entries {
		got := r.fields(entry, "a reply", "text", "calls")
		reply := llm.Message{Role: llm.Assistant}
		if text := r.text(got["text"], "text"); strings.TrimSpace(text) != "" {
			reply = llm.Say(llm.Assistant, text)
		}
		calls := r.list(got["calls"], "calls")
		for j, call := range calls {
			reply.Parts = append(reply.Parts, llm.Part{Type: llm.CallPart, Call: r.call(call, fmt.Sprintf("replay_%d_%d", i+1, j+1))})
		}
		if len(reply.Parts) == 0 {
			r.fail(entry, "this reply has neither text nor calls")
		} else if len(calls) == 0 && i < len(entries)-1 {
			r.fail(entry, "a reply without calls ends the run, so those after it would never be played")
		}
		replies = append(replies, reply)
	}
	return replies
}

func (r *reader) call(n *yaml.Node, id string) *llm.Call {
	got, args := r.fields(n, "a call", "tool", "args", "succeeded"), map[string]any{}
	if !blank(got["args"]) {
		args = r.object(got["args"], "args")
	}
	if got["succeeded"] != nil && r.flag(got["succeeded"], "succeeded") {
		r.succeeding[id] = n.Line
	}
	if got["tool"] == nil {
		r.fail(n, "this call names no tool")
	}
	return &llm.Call{ID: id, Name: r.name(cmp.Or(got["tool"], n), "tool"), Args: json.RawMessage(trace.JSON(args))}
}

// name reads the name of one tool or agent.
func (r *reader) name(n *yaml.Node, what string) string {
	if n.Kind == yaml.SequenceNode || strings.ContainsAny(n.Value, ",;") {
		r.fail(n, "%s takes one name; give each an entry of its own", what)
	}
	return norm.NFKC.String(strings.TrimSpace(r.term(n, what))) // full-width letters are the same name
}
