package transfer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAButterflySessionImportsAsASession(t *testing.T) {
	Run(t, func(tab *Tab) {
		answer := tab.Drop("night/core/system.md", "You watch.", "night/core/config.yaml", "agent: owl\r\nduty:\r\n  interval: 60\r\n", "night/docs/a.md", "a")
		assert.Contains(t, answer, "arm")
		tab.Send("/workspace switch night")
		tab.Send("Go.")
		assert.Contains(t, tab.Sent()[0].System(), "You watch.")
		assert.Equal(t, "a", tab.File("docs/a.md"))
	})
}
