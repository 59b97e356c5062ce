//go:build js && wasm

// Package instance is a toolchain instance's line to the core. The other end
// is js/inner/toolchain-worker. It stands apart from package browser, which the core imports.
package instance

import (
	"context"
	"errors"
	"syscall/js"

	"buttercup/wasm/internal/platform/bridge"
)

// Ask is the bridge.Handler that puts a question to the core.
func Ask(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
	blobs := make([]any, len(in.Blobs))
	for i, blob := range in.Blobs {
		array := js.Global().Get("Uint8Array").New(len(blob))
		js.CopyBytesToJS(array, blob)
		blobs[i] = array
	}
	answered := make(chan js.Value, 1)
	var done js.Func
	done = js.FuncOf(func(_ js.Value, args []js.Value) any {
		done.Release()
		answered <- args[0]
		return nil
	})
	js.Global().Call("askCore", name, string(in.JSON), blobs, done)
	select {
	case answer := <-answered:
		return decode(answer)
	case <-ctx.Done():
		return bridge.Payload{}, ctx.Err()
	}
}

func decode(answer js.Value) (bridge.Payload, error) {
	if failure := answer.Get("error"); failure.Truthy() {
		return bridge.Payload{}, errors.New(failure.String())
	}
	out := bridge.Payload{JSON: []byte(answer.Get("json").String())}
	blobs := answer.Get("blobs")
	for i := range blobs.Length() {
		blob := make([]byte, blobs.Index(i).Length())
		js.CopyBytesToGo(blob, blobs.Index(i))
		out.Blobs = append(out.Blobs, blob)
	}
	return out, nil
}
