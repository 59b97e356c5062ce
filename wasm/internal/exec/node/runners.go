package node

import (
	"context"

	"buttercup/wasm/internal/exec/shell/command"
)

// tsc is also vue-tsc, which reads as many files and needs them fetched in the same way.
func (r *Runtime) tsc(ctx context.Context, p command.Process) int {
	return r.Start(ctx, p, Job{Program: p.Args[0], Assets: []string{"node-tsc"}, Args: p.Args[1:]})
}

// testRunner is vitest and jest. The packages of those names need threads and native programs, so they are not used.
func (r *Runtime) testRunner(ctx context.Context, p command.Process) int {
	return r.Start(ctx, p, Job{Program: p.Args[0], Assets: []string{"node-runners"}, Args: p.Args[1:]})
}
