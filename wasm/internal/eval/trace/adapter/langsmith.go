package adapter

import (
	"cmp"
	"maps"
	"slices"

	"buttercup/wasm/internal/eval/trace"
)

// smithRun is one run: its lines merged, since a run may come as a post and then a patch.
type smithRun struct {
	Value
	source string
}

// readLangSmith reads runs. Chains repeat their children's messages, so only llm and tool runs count.
func readLangSmith(r *trace.Recorder, records Records) {
	byID := map[string]*smithRun{}
	var runs []*smithRun
	var gather func(source string, record Value, parent any)
	gather = func(source string, record Value, parent any) {
		fields, ok := opened(record.raw).(map[string]any)
		if !ok {
			return
		}
		id := record.Get("id").String()
		if byID[id] == nil {
			byID[id] = &smithRun{Value{raw: map[string]any{"parent_run_id": parent}}, source}
			runs = append(runs, byID[id])
		}
		maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
		merge(byID[id].raw.(map[string]any), fields)
		for _, child := range record.Get("child_runs").List() {
			gather(source, child, id)
		}
	}
	for source, record := range records {
		gather(source, record, nil)
	}
	slices.SortStableFunc(runs, func(a, b *smithRun) int {
		if order := cmp.Compare(a.Get("dotted_order").String(), b.Get("dotted_order").String()); order != 0 {
			return order
		}
		return a.Get("start_time").Time().Compare(b.Get("start_time").Time())
	})

	threadOf := inherit(func(run *smithRun) (*smithRun, bool) {
		parent := byID[run.Get("parent_run_id").String()]
		return parent, parent != nil
	}, (*smithRun).threadBelow)
	var spans []span
	for _, run := range runs {
		r.RunID = cmp.Or(r.RunID, run.Get("trace_id", "id").String())
		s := span{source: run.source, start: run.Get("start_time").Time(), end: run.Get("end_time").Time(), failure: run.Get("error").Text()}
		switch run.Get("run_type").String() {
		case "llm":
			s.thread = threadOf(run)
			run.model(&s)
		case "tool":
			if parent := byID[run.Get("parent_run_id").String()]; parent != nil {
				s.thread = threadOf(parent)
			}
			run.tool(&s)
		default:
			continue
		}
		spans = append(spans, s)
	}
	playSpans(r, spans)
}

// merge lays a patch over a run. A patch's "extra" adds to the post's.
func merge(run, patch map[string]any) {
	extra, _ := opened(run["extra"]).(map[string]any)
	more, _ := opened(patch["extra"]).(map[string]any)
	maps.Copy(run, patch)
	if extra != nil {
		maps.Copy(extra, more)
		run["extra"] = extra
	}
}

// threadBelow is the conversation of the model calls at or under a run.
func (run *smithRun) threadBelow(above trace.Thread) trace.Thread {
	id := run.Get("id").String()
	if run.Get("run_type").String() == "tool" {
		return trace.Thread{Key: id, Agent: run.Get("name").String(), Delegated: true}
	}
	if agent := run.Get("extra.metadata.lc_agent_name").String(); agent != "" && agent != above.Agent {
		return trace.Thread{Key: id, Agent: agent, Delegated: above.Delegated}
	}
	above.Key = cmp.Or(above.Key, run.Get("trace_id", "id").String())
	return above
}

func (run *smithRun) model(s *span) {
	messages := run.Get("inputs.messages")
	if messages.Get("0").IsList() {
		messages = messages.Get("0")
	}
	for _, m := range messages.List() {
		s.prompt = append(s.prompt, langChainMessage(m))
	}
	s.tools = run.Get("extra.invocation_params.tools", "inputs.tools").Digest()

	outputs := run.Get("outputs")
	reply := langChainMessage(outputs.or(outputs.Get("generations.0.0.message", "generations.0.message", "choices.0.message")))
	reply.Text = cmp.Or(reply.Text, outputs.Get("generations.0.0.text").Text())
	reply.Model = cmp.Or(reply.Model, run.Get("extra.metadata.ls_model_name", "inputs.model").String())
	reply.Usage = cmp.Or(reply.Usage, langChainUsage(outputs.Get("usage_metadata")),
		chatUsage(outputs.Get("llm_output.token_usage", "usage")), chatUsage(run.Value))
	s.reply = &reply
}

func (run *smithRun) tool(s *span) {
	inputs, output := run.Get("inputs"), run.Get("outputs")
	output = output.or(output.Get("output"))
	message, _ := langChainFields(output)
	s.call = trace.Call{
		ID:   cmp.Or(run.Get("extra.tool_call_id").String(), message.Get("tool_call_id").String()),
		Name: run.Get("name").String(),
		Args: inputs.or(inputs.Get("input")).Args(),
	}
	s.result = output.or(message.Get("content")).Content()
	if message.Get("status").String() == "error" {
		s.failure = cmp.Or(s.failure, s.result, "error")
	}
}
