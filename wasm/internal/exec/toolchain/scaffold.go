package toolchain

import (
	"context"
	"encoding/json"

	"buttercup/wasm/internal/storage/vfs"
)

// RouteScaffold takes the name of a scaffold, and answers its files as changes.
const RouteScaffold = "/scaffold"

// Scaffold gives the files of a scaffold, by their paths inside it.
func (c Client) Scaffold(ctx context.Context, name string) ([]vfs.Change, error) {
	reply, err := Call[json.RawMessage](ctx, c, Job{Route: RouteScaffold, Args: name})
	return reply.Changes, err
}
