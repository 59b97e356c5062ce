// Package bridge describes the calls that cross between the core and its page.
// It holds no JavaScript, so whatever is built on it runs under plain go test.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"
)

// Payload is what one call or answer carries: JSON, and bytes beside it so that
// files never pass through base64.
type Payload struct {
	JSON  json.RawMessage
	Blobs [][]byte
}

// Blob is the first of Blobs, or nil.
func (p Payload) Blob() []byte {
	if len(p.Blobs) == 0 {
		return nil
	}
	return p.Blobs[0]
}

// Handler answers a call by name.
type Handler func(ctx context.Context, name string, in Payload) (Payload, error)

// Page performs what only a page can: storage, frames, downloads.
type Page interface {
	// Call runs the function that the page provides under name. While it runs,
	// that function may ask questions of serve, which may be nil. Ending ctx
	// aborts it and returns at once.
	Call(ctx context.Context, name string, in Payload, serve Handler) (Payload, error)
}

// Pack encodes a value and its bytes.
func Pack(value any, blobs ...[]byte) (Payload, error) {
	data, err := json.Marshal(value)
	return Payload{JSON: data, Blobs: blobs}, err
}

// Unpack decodes a payload's JSON. An empty payload gives the zero value.
func Unpack[T any](p Payload) (value T, err error) {
	if len(p.JSON) == 0 {
		return value, nil
	}
	if err := json.Unmarshal(p.JSON, &value); err != nil {
		return value, fmt.Errorf("bad arguments: %w", err)
	}
	return value, nil
}

// Ask is Page.Call for the common case: JSON in, JSON out, no questions back.
func Ask[Out any](ctx context.Context, page Page, name string, args any, blobs ...[]byte) (out Out, err error) {
	in, err := Pack(args, blobs...)
	if err != nil {
		return out, err
	}
	answer, err := page.Call(ctx, name, in, nil)
	if err != nil {
		return out, err
	}
	return Unpack[Out](answer)
}

// Route answers calls of one name.
type Route func(ctx context.Context, in Payload) (Payload, error)

// Routes is a set of calls by name.
type Routes map[string]Route

// Handle is the Handler that serves r.
func (r Routes) Handle(ctx context.Context, name string, in Payload) (Payload, error) {
	route, ok := r[name]
	if !ok {
		return Payload{}, fmt.Errorf("no such call: %q", name)
	}
	return route(ctx, in)
}

// Query makes a Route of a function from one JSON value to another.
func Query[In, Out any](fn func(context.Context, In) (Out, error)) Route {
	return Upload(func(ctx context.Context, in In, _ [][]byte) (Out, error) { return fn(ctx, in) })
}

// Action makes a Route of a function that has nothing to answer.
func Action[In any](fn func(context.Context, In) error) Route {
	return Query(func(ctx context.Context, in In) (any, error) { return nil, fn(ctx, in) })
}

// Upload makes a Route of a function that also takes the call's bytes.
func Upload[In, Out any](fn func(context.Context, In, [][]byte) (Out, error)) Route {
	return func(ctx context.Context, p Payload) (Payload, error) {
		in, err := Unpack[In](p)
		if err != nil {
			return Payload{}, err
		}
		out, err := fn(ctx, in, p.Blobs)
		if err != nil {
			return Payload{}, err
		}
		return Pack(out)
	}
}
