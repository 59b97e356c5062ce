package anthropic

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// The values of llm.Info.Thinking, besides wire.NoThinking.
const (
	Adaptive = "adaptive" // newer models take an effort
	Budget   = "budget"   // older ones take a number of tokens
	// BetweenTools is Adaptive for a model whose thinking is turned off by "between_tools", not by "disabled".
	BetweenTools = "between_tools"
)

type thinkingMode int

const (
	adaptive thinkingMode = iota
	budgeted
	disabled
	betweenTools
	leastEffort         // for a model that cannot stop thinking
	modelDefault        // nothing is asked for
	withoutPastThinking // modelDefault, and no earlier thinking goes back: the way out if a signature is refused
)

type thinking struct {
	Type    string `json:"type"`
	Budget  int    `json:"budget_tokens,omitempty"`
	Display string `json:"display,omitempty"`
}

// thinkingModes lists what to try, best first.
func (c *Client) thinkingModes(effort llm.Effort) []thinkingMode {
	switch known := c.target.Info.Thinking; {
	case effort == "" || known == wire.NoThinking:
		return []thinkingMode{modelDefault, withoutPastThinking}
	case effort == llm.EffortOff && known == BetweenTools:
		return []thinkingMode{betweenTools, modelDefault, withoutPastThinking}
	case effort == llm.EffortOff:
		return []thinkingMode{disabled, betweenTools, leastEffort, modelDefault, withoutPastThinking}
	case known == Adaptive || known == BetweenTools:
		return []thinkingMode{adaptive, withoutPastThinking}
	case known == Budget:
		return []thinkingMode{budgeted, withoutPastThinking}
	}
	return []thinkingMode{adaptive, budgeted, withoutPastThinking}
}

func (r *request) askToThink(mode thinkingMode, effort llm.Effort, messages []message) {
	const leastBudget = 1024
	switch mode {
	case adaptive:
		r.Thinking = thinking{Type: "adaptive", Display: "summarized"}
		r.OutputConfig = map[string]llm.Effort{"effort": effort}
	case budgeted:
		budgets := map[llm.Effort]int{llm.EffortLow: 2048, llm.EffortMedium: 8192, llm.EffortHigh: 16_000}
		if budget := min(budgets[effort], r.MaxTokens/2); budget >= leastBudget && !inTurnWithoutThinking(messages) {
			r.Thinking = thinking{Type: "enabled", Budget: budget}
		}
	case disabled:
		r.Thinking = thinking{Type: "disabled"}
	case betweenTools:
		r.Thinking = thinking{Type: "between_tools"}
	case leastEffort:
		r.askToThink(adaptive, llm.EffortLow, messages)
	}
}

// inTurnWithoutThinking reports whether the request goes on with a run of tool calls
// that did not open with thinking. A budget cannot be switched on halfway.
func inTurnWithoutThinking(messages []message) bool {
	without := false
	for i := len(messages) - 1; i > 0 && messages[i].Content[0].Type == "tool_result"; i -= 2 {
		without = messages[i-1].Content[0].signed == signed{}
	}
	return without
}

// prefix is a running digest of a request. A thinking block's signature holds
// only after the very tools, system prompt and messages that it was made after;
// behind anything else it fails the whole request. So each reply records the
// digest of its request, and its thinking goes back only while that still
// matches. A new mode or a compaction then costs old thinking and nothing else.
// Cache marks move at each step and are no part of the binding, so they are set afterwards.
type prefix struct{ hash hash.Hash }

// newPrefix takes the items of two lists, and digests them as add would the lists.
func newPrefix(tools, system string) prefix {
	p := prefix{sha256.New()}
	for _, items := range []string{tools, system} {
		list := "null\n"
		if items != "" {
			list = "[" + items + "]\n"
		}
		p.hash.Write([]byte(list))
	}
	return p
}

func (p prefix) clone() prefix {
	copied, _ := p.hash.(hash.Cloner).Clone() // SHA-256 can be cloned
	return prefix{copied}
}

func (p prefix) add(v any) {
	_ = json.NewEncoder(p.hash).Encode(v) // what cannot be encoded fails when it is sent
}

func (p prefix) digest() string { return hex.EncodeToString(p.hash.Sum(nil)[:12]) }
