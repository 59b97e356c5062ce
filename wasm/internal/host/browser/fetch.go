//go:build js && wasm

package browser

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"syscall/js"

	"buttercup/wasm/internal/platform/fetch"
)

// Fetch sends a request with the worker's own fetch, without cookies or a referrer.
func Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if u, err := url.Parse(req.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fmt.Errorf("%w: not an http or https address", fetch.ErrNoAnswer)
	}
	controller := js.Global().Get("AbortController").New()
	abort := func() { controller.Call("abort") }
	response, err := await(ctx, func() js.Value {
		return js.Global().Call("fetch", req.URL, options(req, controller.Get("signal")))
	})
	if ctx.Err() != nil {
		abort()
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", fetch.ErrNoAnswer, err)
	}

	b := &body{ctx: ctx, abort: abort, done: response.Get("body").IsNull()}
	if !b.done {
		b.reader = response.Get("body").Call("getReader")
	}
	return &fetch.Response{Status: response.Get("status").Int(), Header: headers(response), Body: b}, nil
}

func options(req fetch.Request, signal js.Value) map[string]any {
	header := map[string]any{}
	for name, value := range req.Header {
		header[name] = value
	}
	o := map[string]any{
		"method":         cmp.Or(req.Method, "GET"),
		"headers":        header,
		"signal":         signal,
		"credentials":    "omit",
		"referrerPolicy": "no-referrer",
	}
	if req.Body != nil {
		o["body"] = toArray(req.Body)
	}
	switch {
	case req.Opaque: // a browser allows this mode only with redirects followed
		o["mode"] = "no-cors"
	case req.NoRedirect:
		o["redirect"] = "error"
	}
	return o
}

func headers(response js.Value) map[string]string {
	pairs := js.Global().Get("Array").Call("from", response.Get("headers"))
	header := make(map[string]string, pairs.Length())
	for i := range pairs.Length() {
		pair := pairs.Index(i)
		header[pair.Index(0).String()] = pair.Index(1).String()
	}
	return header
}

// body reads a ReadableStream.
type body struct {
	ctx    context.Context
	abort  func()
	reader js.Value
	chunk  []byte
	done   bool
}

func (b *body) Read(p []byte) (int, error) {
	for len(b.chunk) == 0 {
		if b.done {
			return 0, io.EOF
		}
		next, err := await(b.ctx, func() js.Value { return b.reader.Call("read") })
		if err != nil {
			return 0, err
		}
		if b.done = next.Get("done").Bool(); !b.done {
			b.chunk = toBytes(next.Get("value"))
		}
	}
	n := copy(p, b.chunk)
	b.chunk = b.chunk[n:]
	return n, nil
}

// Close drops the connection if the body is still arriving, which is what makes a server stop generating.
func (b *body) Close() error {
	if !b.done {
		b.done = true
		b.abort()
	}
	return nil
}
