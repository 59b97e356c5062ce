package handler

import (
	"context"
	"net/http"

	"buttercup/wasm/internal/exec/node"
	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/shell"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

func serveShell(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RouteShell, route(core, runShell))
}

func runShell(ctx context.Context, req request[toolchain.ShellRequest]) (reply toolchain.Reply[toolchain.ShellResult], err error) {
	if err = req.Host.Started(); err == nil {
		reply.Value, reply.Changes = shell.Run(ctx, toolchain.NewReadAhead(req.Host), req.Args, nodeRuntime(req.Host, req.Args.CDN, req.Args.CDNData))
	}
	return reply, err
}

func nodeRuntime(host toolchain.Host, cdn, data string) *node.Runtime {
	return &node.Runtime{Engine: host.Engine(), Compile: host.Compile, Source: &packages.Source{Host: host, CDN: cdn, Data: data}}
}
