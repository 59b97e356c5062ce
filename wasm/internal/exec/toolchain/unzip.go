package toolchain

import (
	"context"

	"buttercup/wasm/internal/storage/archive"
)

// RouteUnzip takes an archive.Budget with a ZIP as its blob, and answers an archive.Unzipped whose files are its changes.
const RouteUnzip = "/unzip"

// Unzip is archive.Unzip.
func (c Client) Unzip(ctx context.Context, data []byte, used archive.Budget) (archive.Unzipped, error) {
	reply, err := Call[archive.Unzipped](ctx, c, Job{Route: RouteUnzip, Args: used, Blobs: [][]byte{data}})
	reply.Value.Files = reply.Changes
	return reply.Value, err
}
