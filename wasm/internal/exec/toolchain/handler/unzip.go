package handler

import (
	"context"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/archive"
)

func unzip(_ context.Context, req request[archive.Budget]) (reply toolchain.Reply[archive.Unzipped], err error) {
	reply.Value, err = archive.Unzip(bridge.Payload{Blobs: req.Blobs}.Blob(), req.Args)
	reply.Changes, reply.Value.Files = reply.Value.Files, nil
	return reply, err
}
