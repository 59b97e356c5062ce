package agent

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

const (
	nudgeAt = 3
	stopAt  = 5
	// longestCycle also catches a model that goes round two or three calls.
	longestCycle = 3
)

// Nudge is added to the result of a call that keeps being repeated.
const Nudge = "\n\n[You have made this same call %d times in a row, with the same result. " +
	"Repeating it will not help: do something different, or tell the user what is in the way.]"

// repeats notices a model that repeats itself.
type repeats struct {
	seen  []uint64 // one digest for each call and its result
	stuck bool
}

// check notes a call, and returns its result with a nudge if one is due.
func (r *repeats) check(tools tool.Set, call llm.Call, result llm.Result) llm.Result {
	if slices.ContainsFunc(tools.Tools, func(t tool.Tool) bool { return t.Has(tool.Repeatable) && tool.Reaches(call, t.Name) }) {
		r.seen = nil
		return result
	}
	r.seen = append(r.seen, digest(call, result))
	rounds := r.rounds()
	r.stuck = r.stuck || rounds >= stopAt
	if rounds >= nudgeAt {
		result.Text += fmt.Sprintf(Nudge, rounds)
		result.Display.Summary = fmt.Sprintf("the same for the %s time", ordinal(rounds))
	}
	return result
}

// rounds is how often the newest call, or the newest short cycle of calls, has come in a row.
func (r *repeats) rounds() int {
	most := 1
	for period := 1; period <= longestCycle; period++ {
		alike := 0
		for i := len(r.seen) - 1; i >= period && r.seen[i] == r.seen[i-period]; i-- {
			alike++
		}
		most = max(most, 1+alike/period)
	}
	return most
}

func ordinal(n int) string {
	if n == 3 {
		return "3rd"
	}
	return fmt.Sprintf("%dth", n)
}

func digest(call llm.Call, result llm.Result) uint64 {
	var args any
	_ = json.Unmarshal(call.Args, &args) // decoded so that spacing and key order do not count
	h := fnv.New64a()
	_, _ = fmt.Fprintf(h, "%s\x00%v\x00%s\x00%s", call.Name, args, call.Broken, result.Text)
	for _, image := range result.Images {
		_, _ = h.Write(image.Data)
	}
	return h.Sum64()
}
