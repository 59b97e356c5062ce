package toolchain

import (
	"context"
	"io"
	"strconv"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

// RouteZip takes the paths of some files, and makes a ZIP of them. As for RouteUnzip, the
// bytes go beside the request: in by Host.Entry, and out by Host.Deliver.
const RouteZip = "/zip"

const askEntry = "entry"

// Zip is archive.WriteZip.
func (c Client) Zip(ctx context.Context, w io.Writer, files []vfs.Change) error {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	_, err := Call[any](ctx, c, Job{Route: RouteZip, Args: paths, questions: bridge.Routes{
		askEntry: withBytes(func(_ context.Context, position string) (any, []byte, error) {
			i, err := strconv.Atoi(position)
			if err != nil || i < 0 || i >= len(files) {
				return nil, nil, errCutOff
			}
			return nil, files[i].Data, nil
		}),
		askDeliver: bridge.Upload(func(_ context.Context, _ string, blobs [][]byte) (any, error) {
			_, err := w.Write(bridge.Payload{Blobs: blobs}.Blob())
			return nil, err
		}),
	}})
	return err
}

// Entry gets the bytes of one of the files to be zipped, by its position.
func (h Host) Entry(i int) ([]byte, error) {
	_, data, err := ask[any](h, askEntry, strconv.Itoa(i))
	return data, err
}
