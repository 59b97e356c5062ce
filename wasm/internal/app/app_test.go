package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

// commandNames reads the protocol's source, so that a new command cannot be left without a route.
func commandNames(t *testing.T) (names []string) {
	sources, err := filepath.Glob("../protocol/command_*.go")
	require.NoError(t, err)
	for _, name := range sources {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`Command\(\) string +\{ return "(.*)" \}`).FindAllStringSubmatch(string(text), -1) {
			names = append(names, match[1])
		}
	}
	require.Contains(t, names, "send")
	return names
}

func TestEveryCommandHasARouteThatRefusesBadArguments(t *testing.T) {
	Run(t, func(tab *Tab) {
		for _, name := range commandNames(t) {
			_, err := tab.Serve(tab.T.Context(), name, bridge.Payload{JSON: []byte(`{"workspace":7}`)})
			assert.ErrorContains(t, err, "bad arguments", name)
		}
		_, err := tab.Serve(tab.T.Context(), "sned", bridge.Payload{})
		assert.ErrorContains(t, err, `there is no command "sned"`)
	})
}

func TestCommandsAndEventsAsJSON(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Send("/workspace new other")
		_, err := tab.Serve(tab.T.Context(), "files.write", bridge.Payload{JSON: []byte(`{"workspace":"main","paths":["a"]}`), Blobs: [][]byte{{0, 1}}})
		require.NoError(t, err)
		answer, err := tab.Serve(tab.T.Context(), "files.bytes", bridge.Payload{JSON: []byte(`{"chat":"w1c1","path":"a"}`)})
		require.NoError(t, err)
		assert.Equal(t, []byte{0, 1}, answer.Blob())
	})
	data, err := json.Marshal(protocol.Envelope{Seq: 3, Where: protocol.Where{Workspace: "w1", Chat: "w1c1"}, Event: protocol.Retract{ID: "m2"}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"retract","seq":3,"workspace":"w1","chat":"w1c1","id":"m2"}`, string(data))
}
