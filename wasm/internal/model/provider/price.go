package provider

import (
	"strconv"

	"buttercup/wasm/internal/model/llm"
)

// listedPrice reads the pricing of OpenRouter's and Vercel's lists: texts, in dollars for one token. It is nil for any other form,
// since numbers are in other units elsewhere, and for the -1 of a router whose price varies.
func listedPrice(pricing any) *llm.Price {
	fields, _ := pricing.(map[string]any)
	read := func(otherwise float64, names ...string) float64 {
		for _, name := range names {
			text, _ := fields[name].(string)
			if each, err := strconv.ParseFloat(text, 64); err == nil && each >= 0 && each < 1 {
				return each * 1e6
			}
		}
		return otherwise
	}
	input, output := read(-1, "prompt", "input"), read(-1, "completion", "output")
	if input < 0 || output < 0 {
		return nil
	}
	price := &llm.Price{Input: input, Output: output, Cached: read(input, "input_cache_read"), CacheWrite: read(input, "input_cache_write")}
	if tiers, _ := fields["input_tiers"].([]any); len(tiers) > 1 { // the price above is the first one's
		first, _ := tiers[0].(map[string]any)
		end, _ := first["max"].(float64)
		price.Below = int(end)
	}
	return price
}
