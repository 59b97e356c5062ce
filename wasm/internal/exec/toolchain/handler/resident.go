package handler

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

// collectAfter is the pause after which a job's garbage is collected. In a tab nothing else does so before the memory limit.
const collectAfter = time.Second

func serveJobs(ctx context.Context, req request[any]) (toolchain.Reply[any], error) {
	collect := time.AfterFunc(time.Hour, runtime.GC)
	defer collect.Stop()
	var last atomic.Pointer[toolchain.Needs]
	linkPage := func(ctx context.Context, req request[toolchain.LinkRequest]) (toolchain.Reply[*toolchain.Linked], error) {
		var needs *toolchain.Needs
		req.Host, needs = req.Host.Like(last.Load())
		reply, err := link(bundle.Page)(ctx, req)
		if err == nil && !reply.Value.Failed() { // one that stopped early has not shown all that it needs
			last.Store(needs)
		}
		return reply, err
	}
	return toolchain.Reply[any]{}, req.Host.ServeJobs(func(route string, body []byte, core bridge.Handler) ([]byte, error) {
		collect.Stop()
		defer collect.Reset(collectAfter)
		switch route {
		case toolchain.RouteCheck:
			return run(ctx, core, checkFiles, body)
		case toolchain.RouteUndeclared:
			return run(ctx, core, findUndeclared, body)
		}
		return run(ctx, core, linkPage, body)
	})
}
