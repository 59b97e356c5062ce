package toolbox

import (
	"context"
	"encoding/json"
	"io/fs"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture/fit"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

type (
	given   = map[string]any
	fileSet = map[string]string
)

// fixture is a workspace with its tools, called as the gate calls them.
type fixture struct {
	Workspace
	t     testing.TB
	tools []tool.Tool
}

func newFixture(t testing.TB, files fileSet, options ...func(*Workspace)) *fixture {
	w := Workspace{FS: vfs.Memory(files), Fit: fit.Picture}
	for _, option := range options {
		option(&w)
	}
	return &fixture{Workspace: w, t: t, tools: Files(w)}
}

func limitedTo(lines, bytes int) func(*Workspace) {
	return func(w *Workspace) { w.Limit = func() (int, int) { return lines, bytes } }
}

func strictly(w *Workspace) { w.Strict = func() bool { return true } }

// editedByHand guards a file until it is read, as the application does.
func editedByHand(name string) func(*Workspace) {
	return func(w *Workspace) {
		unread := map[string]bool{name: true}
		w.Unseen = func() func(string) bool { return func(path string) bool { return unread[path] } }
		w.Saw = func(path string) { delete(unread, path) }
	}
}

func (d *fixture) plan(name string, args given) (tool.Plan, error) {
	raw, err := json.Marshal(args)
	require.NoError(d.t, err)
	found, raw, err := tool.Set{Tools: d.tools, Strict: true}.Resolve(llm.Call{Name: name, Args: raw})
	if err != nil {
		return tool.Plan{}, err
	}
	return found.Prepare(raw)
}

func (d *fixture) try(ctx context.Context, name string, args given) (tool.Result, error) {
	plan, err := d.plan(name, args)
	if err != nil {
		return tool.Result{}, err
	}
	return plan.Run(ctx)
}

// call returns what the model reads of a call that must succeed.
func (d *fixture) call(name string, args given) string {
	d.t.Helper()
	result, err := d.try(d.t.Context(), name, args)
	require.NoError(d.t, err)
	return result.Text
}

// refuses checks that a call fails for that reason, and changes nothing.
func (d *fixture) refuses(name string, args given, why string) {
	d.t.Helper()
	before := d.FS.Tree().ID()
	_, err := d.try(d.t.Context(), name, args)
	assert.ErrorContains(d.t, err, why)
	assert.Equal(d.t, before, d.FS.Tree().ID(), "a refused %s changed the files", name)
}

func (d *fixture) files() fileSet {
	files, err := d.FS.Tree().Files()
	require.NoError(d.t, err)
	all := fileSet{}
	for _, file := range files {
		data, err := fs.ReadFile(d.FS, file.Path)
		require.NoError(d.t, err)
		all[file.Path] = string(data)
	}
	return all
}

func wide(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			unit = unit>>8 | unit<<8
		}
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestEveryToolRefusesAPathOutsideTheWorkspace(t *testing.T) {
	d := newFixture(t, fileSet{"a": "a"})
	for name, args := range map[string]given{
		"read": {"path": "../a"}, "list": {"prefix": "../"}, "delete": {"path": "x/../../a"}, "move": {"from": "a", "to": `C:\a`},
		"write": {"path": "../a", "content": ""}, "edit": {"path": `..\a`, "old_string": "a", "new_string": "b"},
	} {
		d.refuses(name, args, "outside the workspace")
	}
}

func TestTodoShowsThePlan(t *testing.T) {
	var shown []protocol.Todo
	d := &fixture{Workspace: Workspace{FS: vfs.Memory(nil)}, t: t, tools: []tool.Tool{Todo(func(items []protocol.Todo) { shown = items })}}
	plan := []protocol.Todo{{Text: "look", Status: "done"}, {Text: "fix", Status: "active"}}
	result, err := d.try(t.Context(), "todo", given{"items": plan})
	require.NoError(t, err)
	assert.Equal(t, llm.Display{Title: "fix", Summary: "1 of 2 done"}, result.Display)
	d.refuses("todo", given{"items": []protocol.Todo{{Text: "x", Status: "someday"}}}, "status")
	assert.Equal(t, plan, shown)
}
