package handler

import (
	"bufio"
	"context"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/archive"
)

func zip(_ context.Context, req request[[]string]) (reply toolchain.Reply[any], err error) {
	out := bufio.NewWriterSize(deliveries{req.Host}, delivery)
	if err := archive.StreamZip(out, req.Args, req.Host.Entry); err != nil {
		return reply, err
	}
	return reply, out.Flush()
}

// deliveries hands what is written to the core.
type deliveries struct{ host toolchain.Host }

func (d deliveries) Write(data []byte) (int, error) { return len(data), d.host.Deliver([][]byte{data}) }
