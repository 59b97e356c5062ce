package handler

import (
	"bytes"
	"context"
	"net/http"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/model/picture/fit"
	"buttercup/wasm/internal/platform/bridge"
)

func servePictures(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RoutePicture, route(core, fitPicture))
}

func fitPicture(ctx context.Context, req request[struct{}]) (reply toolchain.Reply[picture.Fitted], err error) {
	reply.Value, err = fit.Picture(ctx, bytes.Join(req.Blobs, nil))
	reply.Blobs, reply.Value.Data = [][]byte{reply.Value.Data}, nil
	return reply, err
}
