package wire

import (
	"errors"
	"strings"
	"sync"

	"buttercup/wasm/internal/model/llm"
)

// ReasoningFallback finds the way of asking for reasoning that a model accepts. Few
// model lists tell, and a table of model names would be stale in a month; but a
// server refuses a setting at once, by name and free of charge. The zero value
// is ready, and safe for concurrent use.
type ReasoningFallback[Setting any] struct {
	accepted sync.Map // llm.Effort to an index of its settings
}

// Try calls send with each setting in turn while the server refuses it, starting
// from the one last accepted. An effort must always come with the same settings.
// If all are refused, the first refusal is returned.
func (n *ReasoningFallback[Setting]) Try(effort llm.Effort, settings []Setting, send func(Setting) error) error {
	remembered, _ := n.accepted.Load(effort)
	start, _ := remembered.(int)
	var first error
	for i := start; i < len(settings); i++ {
		err := send(settings[i])
		if err == nil && !Refuses(first, "signature") { // that is a fault of one conversation, not of the model
			n.accepted.Store(effort, i)
		}
		if !Refuses(err, "reasoning", "think", "effort", "budget", "encrypted", "chat_template") {
			return err
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// Refuses reports whether the server turned a request down in one of these
// words. It holds only for a refusal by status, before any piece was passed on.
func Refuses(err error, words ...string) bool {
	e, ok := errors.AsType[*llm.Error](err)
	return ok && e.Fault == llm.Rejected && (e.Status == 400 || e.Status == 422 || e.Status == 500) &&
		containsAny(strings.ToLower(e.Message), words...)
}

// NoThinking is the llm.Info.Thinking of a model that is known not to reason.
const NoThinking = "none"
