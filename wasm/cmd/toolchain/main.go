//go:build js && wasm

// Command toolchain is one instance of the toolchain in a browser's worker. It serves one request.
package main

import (
	"net/http"
	"runtime/debug"
	"time"

	"github.com/syumai/workers"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/host/browser/instance"
)

func main() {
	// All memory goes back when the worker ends, so collecting a small heap is wasted time.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(256 << 20)

	// A spare has time to warm up. An instance whose request is waiting has none.
	warming := time.AfterFunc(50*time.Millisecond, bundle.Warm)
	routes := handler.New(instance.Ask)
	workers.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		warming.Stop()
		routes.ServeHTTP(w, r)
	}))
}
