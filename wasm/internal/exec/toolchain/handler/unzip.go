package handler

import (
	"context"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/archive"
)

// delivery is about how many bytes of files cross at a time.
const delivery = 4 << 20

func unzip(_ context.Context, req request[archive.Budget]) (reply toolchain.Reply[archive.Unzipped], err error) {
	data, err := req.Host.Zip()
	if err == nil {
		reply.Value, err = archive.Unzip(data, req.Args)
	}
	var contents [][]byte
	files, size := reply.Value.Files, 0
	for i := 0; err == nil && i < len(files); i++ {
		contents, size = append(contents, files[i].Data), size+len(files[i].Data)
		files[i].Data = nil
		if size >= delivery || i == len(files)-1 {
			err = req.Host.Deliver(contents)
			contents, size = nil, 0
		}
	}
	return reply, err
}
