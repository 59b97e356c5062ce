//go:build !js

package child

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/host/native/pdfium"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// memoryLimit stands in for the limit that a browser puts on a worker.
const memoryLimit = 2 << 30

// Main returns at once unless this process was started as a child. It then serves its parent, and ends when that has gone.
// page is the single file, which holds the Node runtime.
func Main(page string) {
	if len(os.Args) != 2 || os.Args[1] != argument {
		return
	}
	signal.Ignore(os.Interrupt) // Ctrl+C is for the parent to act on
	go watchMemory()
	parent := newLine(os.Stdin, os.Stdout)
	os.Stdout = os.Stderr // so that nothing else writes to the line
	parent.listen(context.Background(), bridge.Routes{
		"toolchain": func(ctx context.Context, in bridge.Payload) (bridge.Payload, error) {
			request, err := bridge.Unpack[struct{ Route string }](in)
			if err != nil {
				return bridge.Payload{}, err
			}
			body, err := handler.Local{}.RoundTrip(ctx, request.Route, in.Blobs[0], parent.ask)
			return bridge.Payload{Blobs: [][]byte{body}}, err
		},
		"sandbox.node": bridge.Action(func(ctx context.Context, in struct{ Assets []string }) error {
			return runNode(ctx, page, in.Assets, parent.ask)
		}),
		toolchain.CallPDF: func(ctx context.Context, in bridge.Payload) (bridge.Payload, error) {
			pdf, err := pdfium.Read(ctx, in.Blob())
			if err != nil {
				return bridge.Payload{}, err
			}
			return bridge.Pack(pdf)
		},
		"sandbox.run": bridge.Query(func(ctx context.Context, in struct{ Job job }) (outcome, error) {
			return runScript(ctx, in.Job, parent.ask)
		}),
	}.Handle)
	os.Exit(0)
}

func watchMemory() {
	debug.SetMemoryLimit(memoryLimit * 3 / 4) // so that garbage is collected before it counts
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > memoryLimit {
			fmt.Fprintln(os.Stderr, "it used more memory than the limit of", vfs.Size(memoryLimit))
			os.Exit(1)
		}
	}
}
