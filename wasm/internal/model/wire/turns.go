package wire

import (
	"strings"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
)

// afterResults is the assistant's turn between tool results and a user message.
const afterResults = "I have the results."

// TurnOrder serves the formats that pass through a model's chat template. Mistral's templates and API refuse
// a user message straight after a tool result, so for them an assistant turn is put between the two. Other
// models are spared words that they did not write. The zero value is ready, and safe for concurrent use.
type TurnOrder struct{ strict atomic.Bool }

// IsStrict reports whether a model needs that turn.
func (o *TurnOrder) IsStrict(model string) bool {
	// The name covers Mistral, Ministral, Devstral, Codestral and Magistral. Learn covers any other name.
	return o.strict.Load() || strings.Contains(strings.ToLower(model), "stral")
}

// Ordered fits repaired messages to a format whose results hold only text.
func Ordered(repaired []llm.Message, strict bool) []llm.Message {
	history := MovePicturesToUser(repaired)
	if !strict {
		return history
	}
	ordered := make([]llm.Message, 0, len(history))
	for i, m := range history {
		if m.Role == llm.User && i > 0 && history[i-1].Role == llm.Tool {
			ordered = append(ordered, llm.Say(llm.Assistant, afterResults))
		}
		ordered = append(ordered, m)
	}
	return ordered
}

// Learn reports whether err is the first refusal of the order of turns, after which the request is worth sending again.
func (o *TurnOrder) Learn(err error) bool {
	return llm.FaultOf(err) == llm.BadOrder && !o.strict.Swap(true)
}
