//go:build js && wasm

// Command toolchain is one instance of the toolchain in a browser's worker. It serves one request.
package main

import (
	"os"
	"runtime/debug"
	"slices"

	"github.com/syumai/workers"

	"buttercup/wasm/internal/browser/instance"
	"buttercup/wasm/internal/bundle"
	"buttercup/wasm/internal/toolchain/handler"
)

func main() {
	// All memory goes back when the worker ends, so collecting a small heap is wasted time.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(512 << 20)
	if slices.Contains(os.Args, "spare") {
		bundle.Warm()
	}
	workers.Serve(handler.New(instance.Ask))
}
