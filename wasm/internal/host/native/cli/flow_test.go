//go:build !js

package cli

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnInterruptedRunStillWritesItsReport(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errInterrupted)
	for _, old := range []string{"", `<testsuites tests="2" failures="0" errors="0"/>`} {
		if old != "" {
			require.NoError(t, os.WriteFile("report.xml", []byte(old), 0o600))
		}
		cmd := (&program{}).flowRunCommand()
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs([]string{"a.yaml", "b.yaml", "--junit", "report.xml"})
		require.ErrorIs(t, cmd.ExecuteContext(ctx), errInterrupted)
		report, err := os.ReadFile("report.xml")
		require.NoError(t, err)
		assert.Contains(t, string(report), `errors="2"`)
	}
}
