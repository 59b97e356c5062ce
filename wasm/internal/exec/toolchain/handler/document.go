package handler

import (
	"bytes"
	"context"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/document"
)

func readDocument(_ context.Context, req request[struct{}]) (toolchain.Reply[any], error) {
	text, err := document.Text(bytes.Join(req.Blobs, nil))
	return toolchain.Reply[any]{Blobs: [][]byte{[]byte(text)}}, err
}
