//go:build js && wasm

// Command core is ButterCup in the tab: the app, wired to a worker's page and fetch.
package main

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"buttercup/wasm/internal/app"
	"buttercup/wasm/internal/host/browser"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/tools/mcp/pageclient"
)

func main() {
	// The start makes little garbage, and the collector's first run would have to wait for its code to be compiled.
	usual := debug.SetGCPercent(-1)
	collect := func() { debug.SetGCPercent(usual) }
	time.Local = browser.LocalZone()
	port := browser.NewPort()
	// Opening reads storage through the port, so it can happen only once the port is serving.
	open := sync.OnceValues(func() (*app.Client, error) {
		ctx := context.Background()
		saved, err := store.OpenPage(ctx, port)
		if err != nil {
			return nil, err
		}
		a, err := app.Open(ctx, app.Host{Store: saved, Fetch: fetch.Func(browser.Fetch), Page: port, MCP: &pageclient.Dialer{Page: port}, Yield: port.Yield})
		if err != nil {
			return nil, err
		}
		return a.Connect(port.Emit), nil
	})
	port.Serve(func(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
		if name == (protocol.Start{}).Command() {
			defer time.AfterFunc(50*time.Millisecond, collect) // once its answer has left
		}
		page, err := open()
		if err != nil {
			return bridge.Payload{}, err
		}
		return page.Serve(ctx, name, in)
	})
}
