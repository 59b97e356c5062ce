package toolbox_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

func TestOnlyASchemaThatIsNotPlainStartsTheToolchain(t *testing.T) {
	var routes []string
	shell := shellOver(vfs.Memory(map[string]string{
		toolbox.MadeFolder + "/plain.json": `{"description": "d", "input_schema": {"properties": {"n": {"type": "integer"}}}}`,
		toolbox.MadeFolder + "/rich.json":  `{"description": "d", "input_schema": {"properties": {"n": {"type": "integer", "minimum": 1}}}}`,
		toolbox.MadeFolder + "/plain.sh":   "", toolbox.MadeFolder + "/rich.sh": "",
	}), transportFunc(func(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
		routes = append(routes, route)
		return handler.Local{}.RoundTrip(ctx, route, body, host)
	}))
	require.Empty(t, toolbox.Problems(shell.Workspace.FS, shell.Toolchain))
	tools, _ := toolbox.Sources(toolbox.Env{Workspace: shell.Workspace, Toolchain: shell.Toolchain})[1].Tools()
	require.Len(t, tools, 2)
	plain, rich := tools[0], tools[1]
	assert.NoError(t, plain.Validate(t.Context(), json.RawMessage(`{"n":0}`)))
	assert.Equal(t, []string{toolchain.RouteSchema}, routes, "the second reading is cached")

	assert.JSONEq(t, `{"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}`, string(rich.Spec().Schema))
	assert.NoError(t, rich.Validate(t.Context(), json.RawMessage(`{"n":1}`)))
	assert.Regexp(t, `minimum.*Expected arguments: \{"n"\?: integer\}`, rich.Validate(t.Context(), json.RawMessage(`{"n":0}`)))
}
