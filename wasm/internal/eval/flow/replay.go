package flow

import (
	"fmt"
	"maps"
	"slices"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/exec/toolchain"
)

// failedReplays finds the replayed calls that the flow says succeeded, and that now do not.
func (f *Flow) failedReplays(run Run) (checks []Check) {
	for _, call := range run.Trace.Of(trace.ToolCalled) {
		if line, ok := f.succeeding[call.CallID]; ok && run.Mode == toolchain.FlowReplay && !worked(run.Trace, call) {
			c := Check{Verdict: Failed, Line: line, Expected: describe(call) + " succeeds, as it did when it was recorded", Found: "it has no result", Event: call.Number}
			if result := run.Trace.Event(call.Result); result != nil {
				c.Found = fmt.Sprintf("it failed: %s, at %s", quote(trace.Excerpt(result.Text)), call.Where())
			}
			checks = append(checks, c)
		}
	}
	return checks
}

// staleReplies fails a replay whose replies answered other instructions than the agent now has.
// A replay asks no model, so nothing else in it could notice.
func (f *Flow) staleReplies(run Run) (checks []Check) {
	now := run.Agent.Instructions
	if run.Mode != toolchain.FlowReplay || f.recordedWith == nil || now == nil {
		return nil
	}
	names := slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(f.recordedWith)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		change, update := "has changed", fmt.Sprintf("put %s: %q under", name, now[name])
		switch {
		case now[name] == f.recordedWith[name]:
			continue
		case now[name] == "":
			change, update = "is gone", "take it out of"
		case f.recordedWith[name] == "":
			change = "is new"
		}
		checks = append(checks, Check{Verdict: Failed, Expected: name + " is as it was when the replies were recorded",
			Found: fmt.Sprintf("it %s, and a replay cannot show what that does. Run the flow with --live; if that passes, %s recorded_with", change, update)})
	}
	return checks
}
