package toolchain

import (
	"context"

	"buttercup/wasm/internal/agent/resources"
)

// RouteScaffold takes the name of a scaffold, and answers its files.
const RouteScaffold = "/scaffold"

// Scaffold gives the files of a scaffold, by their paths inside it.
func (c Client) Scaffold(ctx context.Context, name string) ([]resources.File, error) {
	reply, err := Call[[]resources.File](ctx, c, Job{Route: RouteScaffold, Args: name})
	return reply.Value, err
}
