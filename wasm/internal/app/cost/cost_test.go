package cost_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/cost"
	"buttercup/wasm/internal/model/llm"
)

// reads is a model whose every call has so many tokens of input.
type reads int

func (n reads) Stream(context.Context, llm.Request, func(llm.Delta)) (llm.Message, error) {
	return llm.Message{Usage: llm.Usage{Input: int(n)}}, nil
}

func TestACallPastTheFirstTierIsNotPassedOffAsPriced(t *testing.T) {
	Run(t, func(tab *Tab) {
		c, row := tab.Chat(), cost.Row{Model: "vercel/m", Listed: &llm.Price{Input: 10, Below: 200_000}}
		report := func(input reads) string {
			_, err := c.Costs.Wrap(input, c.Log.ID(), row, false).Stream(t.Context(), llm.Request{}, nil)
			require.NoError(t, err)
			return tab.Send("/cost")
		}
		assert.Contains(t, report(100_000), "$1.00, at the listed price")
		assert.Contains(t, report(200_000), "$3.00 and an unknown amount, as the listed price is higher for 1 long call")
	})
}
