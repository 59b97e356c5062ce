package toolchain

import (
	"context"
	"errors"

	"buttercup/wasm/internal/platform/bridge"
)

// Compile runs a project's compiler in the sandbox, with no files and no network. The module's
// default export is called with arg, which is JSON, and returns text.
type Compile func(ctx context.Context, module string, arg []byte) (string, error)

func (c Client) compile(ctx context.Context, in bridge.Payload) (bridge.Payload, error) {
	if c.Compile == nil || len(in.Blobs) != 2 {
		return bridge.Payload{}, errors.New("there is no sandbox to run it in")
	}
	text, err := c.Compile(ctx, string(in.Blobs[0]), in.Blobs[1])
	if err != nil {
		return bridge.Payload{}, err
	}
	return bridge.Pack(nil, []byte(text))
}

// Compile is Client.Compile, run by the core.
func (h Host) Compile(module, arg []byte) ([]byte, error) {
	_, answer, err := ask[any](h, askCompile, "", module, arg)
	return answer, err
}
