package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

func TestOnlyAModelsOwnRefusalIsRemembered(t *testing.T) {
	for refusal, next := range map[string]string{"thinking is not supported": "plain", "Invalid signature in thinking block": "think"} {
		var n wire.ReasoningFallback[string]
		var tried []string
		for range 2 {
			require.NoError(t, n.Try("high", []string{"think", "plain"}, func(setting string) error {
				if tried = append(tried, setting); len(tried) == 1 {
					return &llm.Error{Fault: llm.Rejected, Status: 400, Message: refusal}
				}
				return nil
			}))
		}
		assert.Equal(t, []string{"think", "plain", next}, tried, refusal)
	}
}
