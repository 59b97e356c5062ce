package adapter

import (
	"cmp"
	"fmt"
	"time"

	"buttercup/wasm/internal/eval/trace"
)

// readATIF reads trajectories. Tokens are summed over the steps, since final_metrics can cover other files too.
func readATIF(r *trace.Recorder, records Records) {
	for source, document := range records {
		r.RunID = cmp.Or(r.RunID, document.Get("session_id", "trajectory_id").String())
		r.Total += document.Get("final_metrics.total_prompt_tokens").Int() + document.Get("final_metrics.total_completion_tokens").Int()
		readTrajectory(r, document, trace.Thread{Key: source, Agent: document.Get("agent.name").String()}, "")
	}
}

func readTrajectory(r *trace.Recorder, document Value, thread trace.Thread, place string) {
	r.Enter(thread)
	r.Tools(document.Get("agent.tool_definitions").Digest())
	for i, step := range document.Get("steps").List() {
		now, text := step.Get("timestamp").Time(), step.Get("message").Content()
		r.At(fmt.Sprintf("%sstep %d", place, i+1), now)
		r.Enter(thread)
		if sub := step.Get("extra.sub_agent").String(); sub != "" {
			r.Enter(trace.Thread{Key: thread.Key + "/" + sub, Agent: sub, Delegated: true})
		}
		switch speaker, state := role(step.Get("source").String()), step.Get("extra.state").String(); {
		case step.Get("is_copied_context").True() || state == trace.StateContext:
			r.Context(text)
		case state == trace.StateCompacted || step.Get("extra.context_management.type").String() == "compaction":
			r.Compacted(text, 0)
			r.Spent(atifUsage(step.Get("extra.metrics")))
		case state == trace.StateError:
			r.State(state, text)
		case speaker == "assistant":
			reply := r.Reply(cmp.Or(step.Get("model_name").String(), document.Get("agent.model_name").String()), text, atifUsage(step.Get("metrics")))
			if took := step.Get("extra.duration_ms"); took.Exists() {
				reply.Span(now, now.Add(time.Duration(took.Int())*time.Millisecond))
			}
			readActions(r, step)
		default:
			r.Say(trace.Message{Role: speaker, Text: text})
		}
	}
	for i, sub := range document.Get("subagent_trajectories").List() {
		name, within := cmp.Or(sub.Get("agent.name").String(), "sub-agent"), fmt.Sprintf("%ssub-agent %d, ", place, i+1)
		r.Enter(thread)
		r.Handoff(name)
		readTrajectory(r, sub, trace.Thread{Key: thread.Key + within, Agent: name, Delegated: true}, within)
	}
}

// readActions reads a step's calls and results. A result that names no call answers the one in its position.
func readActions(r *trace.Recorder, step Value) {
	var calls []*trace.Event
	for _, call := range step.Get("tool_calls").List() {
		calls = append(calls, r.Call(call.Get("tool_call_id").String(), call.Get("function_name").String(), call.Get("arguments").Args()))
	}
	failed := map[string]bool{}
	for _, id := range step.Get("extra.failed_calls").List() {
		failed[id.String()] = true
	}
	for i, result := range step.Get("observation.results").List() {
		id := result.Get("source_call_id").String()
		if id == "" && i < len(calls) {
			id = calls[i].CallID
		}
		r.Return(id, result.Get("content").Content(), failed[id])
	}
	for _, call := range calls {
		call.Millis = nil // a step has one time for all that is in it
	}
}

func atifUsage(metrics Value) *trace.Usage {
	return usage(metrics.Get("prompt_tokens"), metrics.Get("cached_tokens"), metrics.Get("completion_tokens"))
}
