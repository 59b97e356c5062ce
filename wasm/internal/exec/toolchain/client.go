// Package toolchain is the core's side of the toolchain: a second program, too
// big to load at start, that links pages and runs the shell. Each request gets an instance of its
// own, or that of a Resident. It reads the workspace and the network only by asking the core.
// Package handler is the other side.
package toolchain

import (
	"context"
	"errors"
	"io/fs"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/storage/vfs"
)

// Transport carries one request to a fresh instance of the toolchain.
type Transport interface {
	// RoundTrip posts body to a route and returns the response's body, or its
	// text as an error. The instance's questions go to host. Ending ctx kills it.
	RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error)
}

// Client sends requests to the toolchain. It holds no state.
type Client struct {
	Transport Transport
	// Downloads and Cache serve the routes that need packages. Cache also keeps the readings of schemas.
	Downloads download.Client
	Cache     Cache
	Compile   Compile
	Engine    Engine
	// Resident, if set, runs Check and LinkPage.
	Resident *Resident
	// Progress, if set, is told how many of the files that a job has wanted so far are downloaded, and 0 of 0 when it ends.
	Progress func(done, wanted int)
	// CDN and CDNData are the settings cdnUrl and cdnDataUrl.
	CDN, CDNData string

	meter *meter // of the job that this copy serves
}

// Job is one request.
type Job struct {
	Route string
	Args  any
	Blobs [][]byte
	// Files is what the instance may read. It must not change while the job runs.
	Files fs.FS
	// Online lets the instance download, and use the cache.
	Online bool
	// Started, if set, is called when the route calls Host.Started.
	Started func()
	// questions are those that only this route asks.
	questions bridge.Routes
}

// Reply is what a route answers.
type Reply[T any] struct {
	Value T
	Blobs [][]byte
	// Changes are proposed, not made: see Commit.
	Changes []vfs.Change
}

// Call runs a job in an instance of its own.
func Call[Out any](ctx context.Context, c Client, job Job) (Reply[Out], error) {
	in, err := bridge.Pack(job.Args, job.Blobs...)
	if err != nil {
		return Reply[Out]{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // withdraws a question that the instance left open
	c.meter = &meter{report: c.Progress}
	defer c.meter.end()
	body, err := c.Transport.RoundTrip(ctx, job.Route, Frame(in), c.host(ctx, job).Handle)
	if err != nil {
		return Reply[Out]{}, err
	}
	return decodeReply[Out](body)
}

// OnPage is the Transport of a browser, where js/toolchain.js runs each instance in a worker.
type OnPage struct{ Page bridge.Page }

// RoundTrip implements Transport.
func (t OnPage) RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
	if t.Page == nil {
		return nil, errors.New("there is no page to run the toolchain")
	}
	in, err := bridge.Pack(map[string]any{"route": route, "lasting": route == RouteResident}, body)
	if err != nil {
		return nil, err
	}
	out, err := t.Page.Call(ctx, "toolchain", in, host)
	if err != nil {
		return nil, err
	}
	return out.Blob(), nil
}
