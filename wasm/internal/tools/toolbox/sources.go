package toolbox

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

// Env is all that the built-in tools need of a chat. What is nil takes away the tools that need it.
type Env struct {
	Workspace Workspace
	Toolchain func() toolchain.Client
	// Runner must link: see sandbox.Linking.
	Runner  sandbox.Runner
	Preview *sandbox.Preview
	// NoVision reports whether the model is known to take no pictures. If nil, it takes them.
	NoVision func() bool
	// ExportZip hands the user the ZIP, and says what it held.
	ExportZip func(ctx context.Context, filename string) (string, error)
	// Downloads counts as nil if its Fetch is.
	Downloads download.Client
	// CDN gives the settings cdnUrl and cdnDataUrl as they are at the time of a call.
	CDN      func() (files, data string)
	SetMode  func(ctx context.Context, mode string) error
	ShowPlan func([]protocol.Todo)
	Schedule Schedule
	Delegate Delegate
}

// Names lists every built-in tool, whether or not an Env can offer it. It makes none of them.
func Names() []string {
	return strings.Fields(`read list glob grep todo set_mode export_zip write edit delete move scaffold
		run_js run_agent preview screenshot navigate http_get npm_info npm_file framework_docs shell skill
		memory_recall memory_update task_create task_update task_finish task_pause task_resume task_list sub_agent`)
}

// Sources returns the built-in tools that tools.md enables, then the tools that the agent has made.
// Each reads the files anew when asked. The tools keep state between calls, so a chat makes its sources once.
func Sources(env Env) []tool.Source {
	if env.Runner != nil {
		env.Runner = guardedRunner{env.Runner, env.Workspace}
	}
	if env.Toolchain != nil {
		env.Workspace.Check = func(ctx context.Context, files vfs.FS, paths ...string) ([]toolchain.Finding, error) {
			return env.Toolchain().Check(ctx, files, paths...)
		}
	}
	// One shell serves both, so that each tool sees the folders that another left empty.
	shell := &Shell{Workspace: env.Workspace, Toolchain: env.Toolchain}
	builtIn := builtInSource{env.Workspace, sync.OnceValue(func() []tool.Tool { return env.builtIns(shell) })}
	return []tool.Source{builtIn, madeSource{builtIn, shell, env.Runner}}
}

// Problems says what is wrong in tools.md and in the made tools, without making any tool.
func Problems(files fs.FS, client func() toolchain.Client) []error {
	_, unknown := profile.Tools(files, Names())
	_, broken := readMadeTools(files, client)
	return append(unknown, broken...)
}

// builtIns makes the tools. Their order is part of the cached prompt.
func (env Env) builtIns(shell *Shell) []tool.Tool {
	w := env.Workspace
	tools := Files(w)
	if env.ShowPlan != nil {
		tools = append(tools, Todo(env.ShowPlan))
	}
	if env.Runner != nil {
		tools = append(tools, RunJS(env.Runner), RunAgent(env.Runner))
	}
	if env.Preview != nil {
		noVision := func() bool { return env.NoVision != nil && env.NoVision() }
		tools = append(tools, Preview(env.Preview), Screenshot(env.Preview, noVision, w.Fit), Navigate(env.Preview))
	}
	if env.Downloads.Fetch != nil {
		tools = append(tools, HTTPGet(env.Downloads))
		if npm := (NPM{Toolchain: env.Toolchain, URLs: env.CDN}); env.CDN != nil && env.Toolchain != nil {
			tools = append(tools, npm.Info(), npm.File())
		}
	}
	if env.ExportZip != nil {
		tools = append(tools, ExportZip(env.ExportZip))
	}
	if env.SetMode != nil {
		tools = append(tools, SetMode(env.SetMode))
	}
	if env.Toolchain != nil {
		tools = append(tools, Scaffold(w, env.Toolchain), FrameworkDocs(), shell.Tool())
	}
	tools = append(append(tools, Skill(w)), Memory(w)...)
	if env.Schedule != nil {
		tools = append(tools, Tasks(w, env.Schedule)...)
	}
	if env.Delegate != nil {
		tools = append(tools, SubAgent(env.Delegate))
	}
	return tools
}

type builtInSource struct {
	workspace Workspace
	all       func() []tool.Tool
}

func (s builtInSource) Tools() ([]tool.Tool, []error) {
	enabled, problems := profile.Tools(s.workspace.FS.Tree(), Names())
	return slices.DeleteFunc(slices.Clone(s.all()), func(t tool.Tool) bool { return !slices.Contains(enabled, t.Name) }), problems
}

type madeSource struct {
	builtIn builtInSource
	shell   *Shell
	runner  sandbox.Runner
}

func (s madeSource) Tools() (tools []tool.Tool, problems []error) {
	if s.shell.Toolchain == nil {
		return nil, nil
	}
	made, problems := readMadeTools(s.shell.Workspace.FS.Tree(), s.shell.Toolchain)
	// A made tool runs code, so an agent that only reads, such as the reviewer, is not offered one.
	if enabled, _ := s.builtIn.Tools(); !slices.ContainsFunc(enabled, tool.Tool.Acts) {
		return nil, problems
	}
	for _, m := range made {
		if !m.isModule() || s.runner != nil {
			tools = append(tools, m.tool(s.shell, s.runner))
		}
	}
	return tools, problems
}
