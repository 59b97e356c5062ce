// Package packagestest starts the stand-in CDN of e2e/cdn for Go tests.
package packagestest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Published serves every published package until the test ends, fetching each once with npm.
// It gives the settings cdnUrl and cdnDataUrl.
func Published(t testing.TB) (cdn, data string) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	require.NoError(t, err)
	script := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "e2e", "cdn", "serve.mjs")
	server := exec.CommandContext(t.Context(), "node", script)
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	origin := strings.TrimSpace(line)
	return origin + "/npm", origin + "/v1"
}
