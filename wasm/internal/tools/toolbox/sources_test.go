package toolbox

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

func namesOf(tools []tool.Tool, keep func(tool.Tool) bool) (names []string) {
	for _, t := range tools {
		if keep == nil || keep(t) {
			names = append(names, t.Name)
		}
	}
	return names
}

func TestTheBuiltInToolsAndTheirTraits(t *testing.T) {
	all := Env{
		Toolchain: func() toolchain.Client { return toolchain.Client{} },
		Runner:    sandbox.Linking{}, Preview: &sandbox.Preview{}, Schedule: struct{ Schedule }{},
		ExportZip: func(context.Context, string) (string, error) { return "", nil },
		Downloads: download.Client{Fetch: struct{ fetch.Client }{}},
		CDN:       func() (string, string) { return "", "" },
		SetMode:   func(context.Context, string) error { return nil },
		ShowPlan:  func([]protocol.Todo) {},
		Delegate:  func(context.Context, string, bool) ([]llm.Message, error) { return nil, nil },
	}.builtIns(&Shell{})
	assert.ElementsMatch(t, Names(), namesOf(all, nil))
	assert.Equal(t, []string{"read", "list", "grep", "write", "edit", "run_js", "preview"},
		namesOf(all, func(t tool.Tool) bool { return t.Has(tool.Essential) }))
	assert.Equal(t, []string{"read", "list", "glob", "grep", "framework_docs", "skill", "memory_recall", "task_list"},
		namesOf(all, func(t tool.Tool) bool { return t.ForSubAgent(true) }))
	assert.Equal(t, []string{"todo", "set_mode", "sub_agent"}, namesOf(all, func(t tool.Tool) bool { return !t.ForSubAgent(false) }))
}

func TestMadeToolsAreOfferedOnlyBesideABuiltInThatActs(t *testing.T) {
	for enabled, want := range map[string][]string{"read\nrun_js": {"read"}, "edit\nread": {"read", "edit", "hello"}} {
		files := vfs.Memory(fileSet{
			".buttercup/tools.md": enabled + "\nwrit", MadeFolder + "/bad.json": "{",
			MadeFolder + "/hello.json": `{"description": "Greet."}`, MadeFolder + "/hello.sh": "echo hello",
		})
		var names []string
		var problems []error
		client := func() toolchain.Client { return toolchain.Client{} }
		for _, source := range Sources(Env{Workspace: Workspace{FS: files}, Toolchain: client}) {
			tools, wrong := source.Tools()
			names, problems = append(names, namesOf(tools, nil)...), append(problems, wrong...)
		}
		assert.Equal(t, want, names)
		assert.Len(t, problems, 2)
		assert.Equal(t, problems, Problems(files, client))
	}
}
