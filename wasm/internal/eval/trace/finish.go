package trace

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Finish completes the trace: it frames the events, finds the final responses
// and adds what tool calls imply. start holds the files from before the run, if they are known.
func (r *Recorder) Finish(adapterID string, start map[string]string) *Trace {
	n := newNormalizer(r.Directory, start)
	events := []*Event{{Type: RunStarted}}
	finals, status := r.endings()
	for _, e := range r.events {
		if len(e.more) > 0 {
			e.Text = strings.TrimPrefix(e.Text+"\n"+strings.Join(e.more, "\n"), "\n")
		}
		if e.Type == AgentHandoff && e.To == n.handedTo {
			n.handedTo = "" // the call that did it has been seen
			continue
		}
		events = append(append(events, e), n.implied(e, r.touched[e])...)
		if reply := finals[e]; reply != nil {
			final := reply.derive(&Event{Type: FinalResponse, Text: reply.Text})
			final.Time = reply.End()
			events = append(events, final)
		}
	}
	n.files.publish()

	first, last := events[0], &Event{Type: RunFinished, Status: status}
	for _, e := range events {
		if !e.Time.IsZero() && (first.Time.IsZero() || e.Time.Before(first.Time)) {
			first.Time = e.Time
		}
		if e.End().After(last.Time) {
			last.Time = e.End()
		}
	}
	events = append(events, last)
	for i, e := range events {
		e.Number, e.RunID, e.AdapterID = i+1, cmp.Or(r.RunID, Unknown), adapterID
	}
	previous := map[*thread]int{}
	for _, e := range events {
		if e.Type == ModelCalled {
			e.Previous, previous[e.thread] = previous[e.thread], e.Number
		}
		if e.call != nil {
			e.Call, e.ToolName = e.call.Number, e.call.ToolName
		}
		if e.result != nil {
			e.Result = e.result.Number
		}
	}
	return &Trace{Events: events, Problems: r.skipped, Total: r.Total}
}

// endings finds each turn's final reply, keyed by the event that it follows, and how the last turn ended.
func (r *Recorder) endings() (map[*Event]*Event, Status) {
	finals, status := map[*Event]*Event{}, Incomplete
	var reply, after *Event
	closeTurn := func() {
		if reply != nil && (reply.Text != "" || len(reply.more) > 0) {
			finals[after], status = reply, Completed
		}
		reply = nil
	}
	for _, e := range r.events {
		switch {
		case e.Delegated || e.Nested:
		case e.Type == UserMessage:
			closeTurn()
			status = Incomplete
		case e.Type == ModelCalled:
			reply, after, status = e, e, Incomplete
		case e.Type == ToolCalled && !e.finishes():
			reply = nil
		case e.Type == ToolCalled || e.Type == ToolReturned:
			after = e
		case e.Key == StateError:
			reply, status = nil, Failed
		}
	}
	closeTurn()
	return finals, status
}

// finishes reports whether a call is the way in which some agents end a run. It needs no result.
func (e *Event) finishes() bool {
	return slices.Contains([]string{"finish", "submit", "final_answer", "final_result", "attempt_completion"}, e.ToolName)
}

// derive places an event that follows from e.
func (e *Event) derive(next *Event) *Event {
	next.Source, next.Time, next.Agent, next.Delegated = e.Source, e.Time, e.Agent, e.Delegated
	return next
}

// End is when the event was over, or zero.
func (e *Event) End() time.Time {
	if e.Millis == nil || e.Time.IsZero() {
		return e.Time
	}
	return e.Time.Add(time.Duration(*e.Millis) * time.Millisecond)
}
