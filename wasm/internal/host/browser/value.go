//go:build js && wasm

// Package browser is the core's footing in a worker: the line to the page, and
// fetch. It and its sub-package are the only places where syscall/js appears.
package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
)

// await starts a promise and blocks this goroutine until it settles or ctx ends.
// A JavaScript exception, thrown at once or later, becomes an error.
func await(ctx context.Context, start func() js.Value) (value js.Value, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	promise := start()

	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1) // buffered, because a callback must never block
	var resolve, reject js.Func
	finish := func(o outcome) any {
		resolve.Release()
		reject.Release()
		settled <- o
		return nil
	}
	resolve = js.FuncOf(func(_ js.Value, args []js.Value) any { return finish(outcome{value: args[0]}) })
	reject = js.FuncOf(func(_ js.Value, args []js.Value) any {
		return finish(outcome{err: errors.New(js.Global().Call("String", args[0]).String())})
	})
	promise.Call("then", resolve, reject)

	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

func toArray(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func toBytes(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// text reads a string field that may be absent.
func text(object js.Value, name string) string {
	if v := object.Get(name); v.Type() == js.TypeString {
		return v.String()
	}
	return ""
}
