package provider

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
)

func TestListedPrices(t *testing.T) {
	for pricing, want := range map[string]*llm.Price{
		`{"prompt":"0.000002","completion":"0.000008","input_cache_read":"0.0000005"}`: {Input: 2, Output: 8, Cached: 0.5, CacheWrite: 2},
		`{"input":"0.000001","output":"0.000004","input_cache_write":"0.000002"}`:      {Input: 1, Output: 4, Cached: 1, CacheWrite: 2},
		`{"input":"0.000002","output":"0","input_tiers":[{"cost":"0.000002","min":0,"max":32001},{"cost":"0.000004","min":32001}]}`: {
			Input: 2, Cached: 2, CacheWrite: 2, Below: 32001,
		},
		`{"prompt":"0","completion":"0"}`:     {},
		`{"prompt":"-1","completion":"-1"}`:   nil,
		`{"prompt":"NaN","completion":"Inf"}`: nil,
		`{"input":0.88,"output":0.88}`:        nil,
		`[]`:                                  nil,
	} {
		var e entry
		require.NoError(t, json.Unmarshal([]byte(`{"id":"m","pricing":`+pricing+`}`), &e))
		assert.Equal(t, want, e.listing().info.Price, pricing)
	}
}
