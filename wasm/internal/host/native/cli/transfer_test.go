//go:build !js

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/archive"
)

func TestABackupOfSeveralWorkspacesIsNotReplaced(t *testing.T) {
	var tabs bytes.Buffer
	require.NoError(t, archive.WriteBackup(&tabs, []archive.Workspace{{Name: "s"}, {Name: "other"}}))
	name := filepath.Join(t.TempDir(), "backup.zip")
	require.NoError(t, os.WriteFile(name, tabs.Bytes(), 0o600))
	require.ErrorContains(t, writeBackup(name, "s", nil), "a backup of 2 workspaces")
	now, err := os.ReadFile(name)
	require.NoError(t, err)
	require.Equal(t, tabs.Bytes(), now)
}
