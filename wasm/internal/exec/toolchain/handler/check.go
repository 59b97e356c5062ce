package handler

import (
	"context"

	"buttercup/wasm/internal/exec/bundle/check"
	"buttercup/wasm/internal/exec/toolchain"
)

func checkFiles(_ context.Context, req request[[]string]) (reply toolchain.Reply[[]toolchain.Finding], err error) {
	for i, name := range req.Args {
		reply.Value = append(reply.Value, check.File(req.Host, name, req.Blobs[i])...)
	}
	return reply, nil
}

func findUndeclared(_ context.Context, req request[string]) (toolchain.Reply[[]string], error) {
	return toolchain.Reply[[]string]{Value: check.Undeclared(req.Args, string(req.Blobs[0]))}, nil
}
