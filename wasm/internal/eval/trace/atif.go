package trace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

type atifStep struct {
	ID          int              `json:"step_id"`
	Time        time.Time        `json:"timestamp,omitzero"`
	Source      string           `json:"source"`
	Model       string           `json:"model_name,omitempty"`
	Message     string           `json:"message"`
	Calls       []map[string]any `json:"tool_calls,omitempty"`
	Observation struct {
		Results []map[string]any `json:"results"`
	} `json:"observation,omitzero"`
	Metrics map[string]int `json:"metrics,omitempty"`
	Extra   map[string]any `json:"extra,omitempty"`
}

// ATIF writes the trace in the Agent Trajectory Interchange Format. What the format has no
// field for (a failed call, a duration, a sub-agent's name) goes in each step's "extra".
func (t *Trace) ATIF() ([]byte, error) {
	steps := []*atifStep{}
	add := func(e *Event, source string) *atifStep {
		step := &atifStep{ID: len(steps) + 1, Time: e.Time.UTC(), Source: source, Message: e.Text, Extra: map[string]any{}}
		if e.Delegated {
			step.Extra["sub_agent"] = cmp.Or(e.Agent, Unknown)
		}
		steps = append(steps, step)
		return step
	}
	replies, model := map[string]*atifStep{}, ""
	for _, e := range t.Events {
		switch {
		case e.Type == UserMessage:
			add(e, "user")
		case e.Key == StateContext || e.Key == StateCompacted || e.Key == StateError:
			step := add(e, "system")
			if step.Extra["state"] = e.Key; e.Usage != nil {
				step.Extra["metrics"] = e.Usage.atif() // only an agent's step may have metrics
			}
		case e.Type == ModelCalled:
			replies[e.Agent], model = add(e, "agent"), cmp.Or(model, e.Model)
			replies[e.Agent].describe(e)
		case e.Type == ToolCalled:
			if replies[e.Agent] == nil {
				replies[e.Agent] = add(e, "agent")
			}
			replies[e.Agent].call(e, t.Event(e.Result))
		}
	}

	s := t.Summary()
	metrics := map[string]int{"total_steps": len(steps)}
	if s.InputTokens != nil {
		metrics["total_prompt_tokens"], metrics["total_cached_tokens"], metrics["total_completion_tokens"] = *s.InputTokens, *s.CachedTokens, *s.OutputTokens
	}
	return json.MarshalIndent(struct {
		Version string            `json:"schema_version"`
		Session string            `json:"session_id"`
		Agent   map[string]string `json:"agent"`
		Steps   []*atifStep       `json:"steps"`
		Metrics map[string]int    `json:"final_metrics"`
	}{"ATIF-v1.7", s.RunID, map[string]string{"name": s.AdapterID, "version": Unknown, "model_name": cmp.Or(model, Unknown)}, steps, metrics}, "", "  ")
}

func (u Usage) atif() map[string]int {
	return map[string]int{"prompt_tokens": u.Input, "cached_tokens": u.Cached, "completion_tokens": u.Output}
}

func (s *atifStep) describe(reply *Event) {
	s.Model = reply.Model
	if reply.Usage != nil {
		s.Metrics = reply.Usage.atif()
	}
	if reply.Millis != nil {
		s.Extra["duration_ms"] = *reply.Millis
	}
}

func (s *atifStep) call(call, result *Event) {
	id := fmt.Sprintf("call_%d", call.Number) // a trace's own ids may be missing or reused
	s.Calls = append(s.Calls, map[string]any{"tool_call_id": id, "function_name": call.ToolName, "arguments": call.Args})
	if result == nil {
		return
	}
	s.Observation.Results = append(s.Observation.Results, map[string]any{"source_call_id": id, "content": result.Text})
	if result.Failed {
		failed, _ := s.Extra["failed_calls"].([]string)
		s.Extra["failed_calls"] = append(failed, id)
	}
}
