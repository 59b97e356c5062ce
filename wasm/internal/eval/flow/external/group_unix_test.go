//go:build unix

package external_test

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATimeoutEndsTheCommandsChildren(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(home, "pipe"), 0o600))
	heard := make(chan string, 1)
	go func() { // the reading ends when the last process that holds the pipe does
		if pipe, err := os.Open(filepath.Join(home, "pipe")); err == nil {
			data, _ := io.ReadAll(pipe)
			_ = pipe.Close()
			heard <- string(data)
		}
	}()
	_, err := run(t.Context(), t, home, `sh -c 'trap "" INT; exec >"$FLOW_DIR/pipe" 2>&1; echo began; sleep 90; true'`, "timeout: 3\nexpect: [{called: a}]")
	require.ErrorContains(t, err, "still running after 3s")
	select {
	case text := <-heard:
		assert.Equal(t, "began\n", text)
	case <-time.After(30 * time.Second):
		t.Fatal("sleep outlived the command")
	}
}

func TestAScriptWithoutAFirstLineRunsWithTheExportedVariables(t *testing.T) {
	report, err := run(t.Context(), t, ".", `chmod +x s; export A=1; B=2; C=3 ./s >got || echo $? >>got; `+says,
		"files: {s: 'echo $A$B$C; exit 4'}\nexpect: [{file: got, equals: \"13\\n4\"}]")
	require.NoError(t, err)
	assert.True(t, report.Passed(), report.String())
}
