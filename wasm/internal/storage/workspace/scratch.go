package workspace

import (
	"context"
	"fmt"
	"math/rand/v2"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// Scratch makes a workspace that lives in memory alone and is in no saved library, so a crash leaves nothing of it.
func Scratch(ctx context.Context, name string, files []vfs.Change) (*Workspace, error) {
	var only index
	only.Workspaces = []entry{{ID: fmt.Sprintf("scratch-%x", rand.Uint64()), Name: name}}
	only.settle()
	l := &Library{store: store.Memory()}
	l.adopt(only)
	return l.LastShown(), l.LastShown().LastShown().Apply(ctx, files...)
}
