//go:build !js

package interactive

import (
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"

	"buttercup/wasm/internal/host/native/interactive/draw"
)

// longWork is how long work must have taken for the bell to ring in a terminal that does not report its focus.
const longWork = 10 * time.Second

// notice calls back a user who has turned to another window: by the window's title, and by the bell.
type notice struct {
	// focus is the terminal's last report: tea.FocusMsg, tea.BlurMsg or nil.
	focus                  tea.Msg
	busy, asks             bool
	failed, paused, unseen bool
}

// notify follows each message, and rings when work has just ended or begun to wait.
func (m *model) notify(msg tea.Msg) tea.Cmd {
	n := &m.notice
	switch msg.(type) {
	case tea.FocusMsg, tea.BlurMsg:
		n.focus, n.unseen = msg, false
	case tea.KeyPressMsg:
		n.unseen = false
	}
	ended, asked := n.busy && !m.busy(), !n.asks && m.asks()
	n.busy, n.asks = m.busy(), m.asks()
	if away := n.focus == (tea.BlurMsg{}) || n.focus == nil && time.Since(m.since) > longWork; !away || !ended && !asked {
		return nil
	}
	n.unseen = ended
	return tea.Raw("\a")
}

// title has no ✓ or ✕: their UTF-8 holds the byte 0x9C, at which some terminals end a title and draw the rest as text.
func (m *model) title() string {
	state := ""
	switch n := m.notice; {
	case n.asks:
		state = "? Waiting for you · "
	case n.busy:
		state = "Working · "
	case n.unseen && n.paused:
		state = "! Paused · "
	case n.unseen && n.failed:
		state = "× Failed · "
	case n.unseen:
		state = "√ Done · "
	}
	return state + "ButterCup in " + draw.Row(filepath.Base(m.options.Folder))
}
