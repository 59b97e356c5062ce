// Package node is the shell's node, npm and npx. A script runs in the sandbox, on the runtime in js/inner/node;
// this package hands it files and packages, and takes back its output, its changes and its exit status.
package node

import (
	"context"
	"maps"
	"slices"
	"sync"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/npm"
	"buttercup/wasm/internal/exec/toolchain"
)

// Version is the Node that the runtime says it is.
const Version = "24.0.0"

// Runtime serves the commands of one run of the shell.
type Runtime struct {
	Engine toolchain.Engine
	Source *packages.Source
	// Compile runs the project's compilers for `vite build`.
	Compile bundle.Sandbox

	// layouts holds a func() (layout, error) for each project's key.
	layouts sync.Map
}

// Job is what one process is to do. js/inner/node/main.js has the other copy.
type Job struct {
	// Program is a key of the runtime's Programs, and Assets are the folders of js/inner that define it.
	// A process may also spawn the program "command", whose Args are those of node in the shell.
	Program string   `json:"program"`
	Assets  []string `json:"assets,omitempty"`
	Args    []string `json:"args,omitempty"`
	// Options are Node's own, each as --name or --name=value.
	Options []string `json:"options,omitempty"`
	// Entry is the file to run. Without one, Code runs.
	Entry      string   `json:"entry,omitempty"`
	Code       string   `json:"code,omitempty"`
	Print      bool     `json:"print,omitempty"`
	Module     bool     `json:"module,omitempty"`
	Check      bool     `json:"check,omitempty"`
	Preload    []string `json:"preload,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
	// Dir and Env are filled in by Start.
	Dir string   `json:"dir"`
	Env []string `json:"env"`
}

type commandFunc func(*Runtime, context.Context, command.Process) int

// commands come before a package's program of the same name.
func commands() map[string]commandFunc {
	return map[string]commandFunc{
		"node": (*Runtime).node, "tsx": (*Runtime).node, "ts-node": (*Runtime).node,
		"npm": (*Runtime).npm, "pnpm": (*Runtime).npm, "yarn": (*Runtime).npm, "npx": (*Runtime).npx,
		"vite": (*Runtime).vite, "tsc": (*Runtime).tsc, "vue-tsc": (*Runtime).tsc,
		"vitest": (*Runtime).testRunner, "jest": (*Runtime).testRunner,
	}
}

func (r *Runtime) vite(_ context.Context, p command.Process) int {
	return npm.Vite(p, r.Source, r.Compile)
}

// Names lists the commands.
func Names() []string { return slices.Sorted(maps.Keys(commands())) }

// Run runs the command that p names, if it is one of this package's or a program of the project's packages.
func (r *Runtime) Run(ctx context.Context, p command.Process) (status int, ok bool) {
	if r == nil {
		return 0, false
	}
	if run, ok := commands()[p.Args[0]]; ok {
		return run(r, ctx, p), true
	}
	return r.runInstalled(ctx, p)
}
