package app

import (
	"context"
	"errors"
	"io/fs"

	"buttercup/wasm/internal/bridge"
	"buttercup/wasm/internal/tool"
	"buttercup/wasm/internal/vfs"
)

func (a *App) fileRoutes() bridge.Routes {
	type file struct{ Path string }
	read := func(path string) ([]byte, error) {
		path, err := vfs.Clean(path)
		if err != nil {
			return nil, err
		}
		return fs.ReadFile(a.active().ws, path)
	}
	return bridge.Routes{
		"files.list": bridge.Query(func(context.Context, none) ([]string, error) {
			files, err := a.active().ws.Tree().Files()
			paths := []string{}
			for _, f := range files {
				paths = append(paths, f.Path)
			}
			return paths, err
		}),
		"files.read": bridge.Query(func(_ context.Context, in file) (string, error) {
			data, err := read(in.Path)
			if err != nil {
				return "", err
			}
			return vfs.Text(data)
		}),
		"files.bytes": func(_ context.Context, p bridge.Payload) (bridge.Payload, error) {
			in, err := bridge.Unpack[file](p)
			if err != nil {
				return bridge.Payload{}, err
			}
			data, err := read(in.Path)
			return bridge.Payload{Blobs: [][]byte{data}}, err
		},
		"files.write": bridge.Upload(func(ctx context.Context, in struct{ Paths []string }, blobs [][]byte) (any, error) {
			if len(in.Paths) != len(blobs) {
				return nil, errors.New("each path needs its content")
			}
			var changes []vfs.Change
			for i, path := range in.Paths {
				changes = append(changes, vfs.Change{Path: path, Data: blobs[i]})
			}
			return nil, a.active().byUser(ctx, "the import of "+count(len(changes), "file"), changes...)
		}),
	}
}

func fileCommands() []command { return nil }

func (s *session) transferTools() []tool.Tool { return nil }
