package handler

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

func scaffold(_ context.Context, req request[string]) (reply toolchain.Reply[any], err error) {
	files := resources.Scaffold(req.Args)
	if files == nil {
		return reply, fmt.Errorf("there is no scaffold %.80q: choose from %s", req.Args, strings.Join(resources.Scaffolds(), ", "))
	}
	err = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, file)
		reply.Changes = append(reply.Changes, vfs.Change{Path: file, Data: data})
		return err
	})
	return reply, err
}
