// Package handler is the toolchain itself, as an http.Handler. Package
// toolchain is its client. To add a route, name it there and serve it in New.
package handler

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

// New serves every route. It reaches files, the network and the cache only by asking core.
func New(core bridge.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST "+toolchain.RoutePage, route(core, link(bundle.Page)))
	mux.Handle("POST "+toolchain.RouteModule, route(core, link(bundle.Module)))
	mux.Handle("POST "+toolchain.RouteDocument, route(core, readDocument))
	mux.Handle("POST "+toolchain.RouteCheck, route(core, checkFiles))
	mux.Handle("POST "+toolchain.RouteUndeclared, route(core, findUndeclared))
	mux.Handle("POST "+toolchain.RouteResident, route(core, serveJobs))
	servePackages(mux, core)
	servePictures(mux, core)
	serveSchemas(mux, core)
	serveShell(mux, core)
	serveTraces(mux, core)
	mux.Handle("POST "+toolchain.RouteScaffold, route(core, scaffold))
	mux.Handle("POST "+toolchain.RouteZip, route(core, zip))
	mux.Handle("POST "+toolchain.RoutePatch, route(core, writePatch))
	mux.Handle("POST "+toolchain.RouteUnzip, route(core, unzip))
	return mux
}

// request is a toolchain.Job as it arrives.
type request[In any] struct {
	Args  In
	Blobs [][]byte
	Host  toolchain.Host
}

type routeFunc[In, Out any] func(context.Context, request[In]) (toolchain.Reply[Out], error)

// route serves a function. Its error reaches the caller of toolchain.Call as text.
func route[In, Out any](core bridge.Handler, fn routeFunc[In, Out]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			body, err = run(r.Context(), core, fn, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		_, _ = w.Write(body) // it fails only when the caller has gone
	}
}

// run turns a request's body into that of its response.
func run[In, Out any](ctx context.Context, core bridge.Handler, fn routeFunc[In, Out], body []byte) (_ []byte, err error) {
	defer func() { // a panic would end the instance with no word of the cause
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in the toolchain: %v", fault)
		}
	}()
	req, err := decode[In](body)
	if err != nil {
		return nil, err
	}
	req.Host = toolchain.NewHost(ctx, core)
	reply, err := fn(ctx, req)
	if err != nil {
		return nil, err
	}
	return reply.Encode()
}

func decode[In any](data []byte) (req request[In], err error) {
	payload, err := toolchain.Unframe(data)
	if err != nil {
		return req, err
	}
	req.Blobs = payload.Blobs
	req.Args, err = bridge.Unpack[In](payload)
	return req, err
}

func link(fn func(fs.FS, *packages.Source, bundle.Sandbox, string) (*toolchain.Linked, error)) routeFunc[toolchain.LinkRequest, *toolchain.Linked] {
	return func(_ context.Context, req request[toolchain.LinkRequest]) (reply toolchain.Reply[*toolchain.Linked], err error) {
		reply.Value, err = fn(req.Host, &packages.Source{Host: req.Host, CDN: req.Args.CDN}, req.Host.Compile, req.Args.Path)
		if err == nil {
			reply.Blobs = append([][]byte{reply.Value.Code}, reply.Value.Libraries...)
		}
		return reply, err
	}
}
