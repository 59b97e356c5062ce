package sandbox

import (
	"context"

	"buttercup/wasm/internal/platform/bridge"
)

// Node is a toolchain.Engine: a worker in a fresh frame that can reach no host.
func (s Sandbox) Node(ctx context.Context, assets []string, serve bridge.Handler) error {
	in, err := bridge.Pack(map[string]any{"csp": framePolicy{}.csp(), "assets": assets})
	if err == nil {
		_, err = s.Page.Call(ctx, "sandbox.node", in, serve)
	}
	return err
}
