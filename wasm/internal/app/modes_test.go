package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/protocol"
)

func TestSetModeHoldsFromTheNextStepAndIsSaved(t *testing.T) {
	atDesk(t, func(d *desk) {
		d.send("A deck, please", calls("set_mode", `{"mode": "Slides"}`))
		steps := d.sent()
		require.Len(t, steps, 2)
		assert.Contains(t, steps[0].system(), "# Mode: general")
		assert.Contains(t, steps[1].system(), "# Mode: slides")
		assert.NotContains(t, steps[1].system(), "# Mode: general")
		shown := heard[protocol.Settings](d)
		assert.Equal(t, "slides", shown[len(shown)-1].Values["mode"])

		d.reopen(0)
		assert.Contains(t, d.send("/mode"), "The mode is slides.")
	})
}
