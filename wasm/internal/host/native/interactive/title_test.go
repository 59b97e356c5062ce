//go:build !js

package interactive

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoTitleIsDrawnAsText(t *testing.T) {
	for _, state := range []notice{{}, {asks: true}, {busy: true}, {unseen: true}, {unseen: true, paused: true}, {unseen: true, failed: true}} {
		title, screen := (&model{notice: state}).title(), vt.NewEmulator(60, 2)
		_, err := screen.WriteString(ansi.SetWindowTitle(title))
		require.NoError(t, err)
		assert.Empty(t, strings.TrimSpace(screen.String()), title)
	}
}
