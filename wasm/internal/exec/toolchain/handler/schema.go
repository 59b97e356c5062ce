package handler

import (
	"context"
	"encoding/json"
	"net/http"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/tools/tool/fullschema"
)

func serveSchemas(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RouteSchema, route(core, readSchema))
	mux.Handle("POST "+toolchain.RouteValidate, route(core, validate))
}

func readSchema(_ context.Context, req request[json.RawMessage]) (reply toolchain.Reply[toolchain.SchemaReading], err error) {
	reply.Value.Part, reply.Value.Full, err = fullschema.Read(req.Args)
	return reply, err
}

func validate(_ context.Context, req request[toolchain.Validation]) (reply toolchain.Reply[any], err error) {
	return reply, fullschema.Validate(req.Args.Schema, req.Args.Arguments)
}
