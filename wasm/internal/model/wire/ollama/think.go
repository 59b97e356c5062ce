package ollama

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// thinkSettings lists the values of "think" to try, best first; nil leaves it out.
// Info.Thinking holds the values that the model takes, if they are known, as in "false low medium".
func (c *Client) thinkSettings(effort llm.Effort) []any {
	known := c.target.Info.Thinking
	values, off := strings.Fields(known), effort == llm.EffortOff
	switch level := nearestLevel(values, effort); {
	case effort == "" || known == wire.NoThinking:
		return []any{nil}
	case known == "" && !off: // a model without levels takes one as true, or refuses it
		return []any{effort, true, nil}
	case level != "" && (!off || !slices.Contains(values, "false")):
		return []any{level, nil}
	}
	return []any{!off, nil}
}

// nearestLevel picks among a model's own levels, since Ollama takes any other for the model's default.
// Of two that are as near, it picks the higher.
func nearestLevel(values []string, effort llm.Effort) string {
	levels := []string{"off", "none", "minimal", "low", "medium", "high", "xhigh", "max"}
	wanted := slices.Index(levels, string(effort))
	lowest := min(wanted, slices.Index(levels, "minimal")) // a model that is to think is not told "none"
	for distance := range levels {
		for _, i := range []int{wanted + distance, wanted - distance} {
			if i >= max(lowest, 0) && i < len(levels) && slices.Contains(values, levels[i]) {
				return levels[i]
			}
		}
	}
	return ""
}
