package toolchain

import (
	"context"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/archive"
)

// RouteUnzip takes an archive.Budget, and answers an archive.Unzipped without its bytes. Those, and the ZIP, go by
// Host.Zip and Host.Deliver: they may be hundreds of megabytes, and a request or a response is copied many times.
const RouteUnzip = "/unzip"

const (
	askZip     = "zip"
	askDeliver = "deliver"
)

// Unzip is archive.Unzip.
func (c Client) Unzip(ctx context.Context, data []byte, used archive.Budget) (archive.Unzipped, error) {
	var contents [][]byte
	reply, err := Call[archive.Unzipped](ctx, c, Job{Route: RouteUnzip, Args: used, questions: bridge.Routes{
		askZip: withBytes(func(context.Context, string) (any, []byte, error) { return nil, data, nil }),
		askDeliver: bridge.Upload(func(_ context.Context, _ string, blobs [][]byte) (any, error) {
			contents = append(contents, blobs...)
			return nil, nil
		}),
	}})
	if err == nil && len(contents) != len(reply.Value.Files) {
		err = errCutOff
	}
	if err != nil {
		return archive.Unzipped{}, err
	}
	for i, data := range contents {
		reply.Value.Files[i].Data = data
	}
	return reply.Value, nil
}

// Zip gets the ZIP to be unzipped.
func (h Host) Zip() ([]byte, error) {
	_, data, err := ask[any](h, askZip, "")
	return data, err
}

// Deliver hands over the bytes of the next files.
func (h Host) Deliver(contents [][]byte) error {
	_, _, err := ask[any](h, askDeliver, "", contents...)
	return err
}
