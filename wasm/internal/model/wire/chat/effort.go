package chat

import (
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Dialect is a server's way of being told how hard to reason.
type Dialect int

// The dialects. All but ReasoningObject take a level as reasoning_effort, and differ in how it is turned off.
const (
	EffortNone      Dialect = iota // "reasoning_effort": "none"
	TemplateSwitch                 // "chat_template_kwargs": {"enable_thinking": false}
	ThinkingSwitch                 // "thinking": {"type": "disabled"}
	ReasoningObject                // "reasoning": {"effort": …}
)

type effortFields struct {
	Effort    llm.Effort            `json:"reasoning_effort,omitempty"`
	Reasoning map[string]llm.Effort `json:"reasoning,omitempty"`
	Thinking  map[string]string     `json:"thinking,omitempty"`
	Template  map[string]bool       `json:"chat_template_kwargs,omitempty"`
}

// effortSettings lists what to try, best first.
func (c *Client) effortSettings(effort llm.Effort) []effortFields {
	const none = "none"
	var silent effortFields
	if effort == "" || c.target.Info.Thinking == wire.NoThinking {
		return []effortFields{silent}
	}
	off := effort == llm.EffortOff
	if off {
		effort = none
	}
	switch dialect := c.quirks.Dialect; {
	case dialect == ReasoningObject:
		return []effortFields{{Reasoning: map[string]llm.Effort{"effort": effort}}, silent}
	case off && dialect == TemplateSwitch:
		return []effortFields{{Template: map[string]bool{"enable_thinking": false}}, silent}
	case off && dialect == ThinkingSwitch:
		return []effortFields{{Thinking: map[string]string{"type": "disabled"}}, silent}
	case off:
		return []effortFields{{Effort: none}, silent}
	}
	// The last is for OpenAI's newer models behind a gateway, which take tools here only so.
	return []effortFields{{Effort: effort}, silent, {Effort: none}}
}
