package handler

import (
	"bytes"
	"context"
	"net/http"

	"buttercup/wasm/internal/bridge"
	"buttercup/wasm/internal/picture"
	"buttercup/wasm/internal/picture/fit"
	"buttercup/wasm/internal/toolchain"
)

func servePictures(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RoutePicture, route(core, fitPicture))
}

func fitPicture(ctx context.Context, req request[struct{}]) (reply toolchain.Reply[picture.Fitted], err error) {
	reply.Value, err = fit.Picture(ctx, bytes.Join(req.Blobs, nil))
	reply.Blobs, reply.Value.Data = [][]byte{reply.Value.Data}, nil
	return reply, err
}
