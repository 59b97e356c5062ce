// Package trace is what an agent did, as one list of events, whichever program
// recorded it. Package adapter reads each format into a Recorder; all that
// follows from the events (files, fingerprints, hints) is worked out here, once.
package trace

import (
	"fmt"
	"time"

	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/plainjson"
)

// Type says what an Event is, and so which of its fields are set.
type Type string

// The types of Event.
const (
	RunStarted       Type = "RunStarted"
	UserMessage      Type = "UserMessage"      // Text
	ModelCalled      Type = "ModelCalled"      // Model, Text, Usage, Fingerprint
	ToolCalled       Type = "ToolCalled"       // ToolName, Normalized, CallID, Args, Paths, Result
	ToolReturned     Type = "ToolReturned"     // ToolName, CallID, Text, Failed, Call
	AgentHandoff     Type = "AgentHandoff"     // Agent hands to To
	StateChanged     Type = "StateChanged"     // Key, Text
	ArtifactProduced Type = "ArtifactProduced" // Artifact, Call
	FinalResponse    Type = "FinalResponse"    // Text
	RunFinished      Type = "RunFinished"      // Status
)

// The keys of StateChanged.
const (
	StatePlan      = "plan"
	StateMode      = "mode"
	StateContext   = "context" // text that the harness, not the user, gave the model
	StateCompacted = "compacted"
	StateError     = "error"
)

// Status says how a run ended.
type Status string

// The values of Status.
const (
	Completed  Status = "completed"  // with a final response
	Failed     Status = "failed"     // with an error
	Incomplete Status = "incomplete" // the trace just stops
)

// Trace is one run.
type Trace struct {
	Events []*Event `json:"events"`
	// Problems are the parts of the file that could not be read.
	Problems []Problem `json:"problems,omitempty"`
	// Untimed says why there are no times, where the file seems to have some.
	Untimed string `json:"-"`
	// Total is what the file gives as the tokens of the whole run, input and output together, or 0.
	Total int `json:"-"`
}

// Problem is a line or a record that was left out.
type Problem struct {
	// Source is its place in the file, as an Event's is.
	Source string `json:"source"`
	Text   string `json:"text"`
}

func (p Problem) String() string { return p.Source + " " + p.Text }

// Event is one thing that happened. What the trace does not record is left at its zero value.
type Event struct {
	// Number counts a trace's events from 1. Hints, Call and Result refer to it.
	Number    int    `json:"number"`
	Type      Type   `json:"event_type"`
	RunID     string `json:"run_id"`
	AdapterID string `json:"adapter_id"`
	// Source is the event's place in the file: "line 12", "step 3".
	Source string    `json:"source,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Millis *int64    `json:"duration_ms,omitempty"`
	Agent  string    `json:"agent,omitempty"`
	// Delegated marks the work of a sub-agent.
	Delegated bool   `json:"delegated,omitempty"`
	Text      string `json:"text,omitempty"`

	Model       string       `json:"model,omitempty"`
	Usage       *Usage       `json:"usage,omitempty"`
	Fingerprint *Fingerprint `json:"fingerprint,omitempty"`
	// Previous is the number of the same conversation's model call before this one.
	Previous int `json:"previous_event,omitempty"`

	ToolName string `json:"tool_name,omitempty"`
	// Normalized is ButterCup's name for the same job, if it has one: Bash and exec_command are both shell.
	Normalized string `json:"normalized_name,omitempty"`
	CallID     string `json:"call_id,omitempty"`
	Args       Args   `json:"args,omitzero"`
	// Paths are the files that a call names or changed, relative to where the agent worked.
	Paths []string `json:"paths,omitempty"`
	// Patched holds the files of a patch by what it would do to them: write, edit or delete.
	Patched map[string][]string `json:"-"`
	Failed  bool                `json:"is_error,omitempty"`
	// Nested marks a call that a script made, and its result, which the model did not see.
	Nested bool `json:"nested,omitempty"`
	Call   int  `json:"call_event,omitempty"`
	Result int  `json:"result_event,omitempty"`

	To       string    `json:"to_agent,omitempty"`
	Key      string    `json:"key,omitempty"`
	Artifact *Artifact `json:"artifact,omitempty"`
	Status   Status    `json:"status,omitempty"`

	// These are used while recording, before events have numbers.
	call, result *Event
	thread       *thread
	more         []string // the rest of Text
}

// Usage counts the tokens of one model call.
type Usage struct {
	Input  int `json:"input_tokens"`  // the whole prompt, cached part included
	Cached int `json:"cached_tokens"` // the part of Input read from a cache
	Output int `json:"output_tokens"` // reasoning included
}

// Args are a call's arguments. Those that were no JSON object stand under "input".
type Args map[string]any

// String gives the arguments as JSON with sorted keys, so equal arguments give equal text.
func (a Args) String() string { return JSON(map[string]any(a)) }

// Text returns the first of the named arguments that is a string.
func (a Args) Text(names ...string) (string, bool) {
	for _, name := range names {
		if text, ok := a[name].(string); ok {
			return text, true
		}
	}
	return "", false
}

// Event returns the event with a number, or nil.
func (t *Trace) Event(number int) *Event {
	if number < 1 || number > len(t.Events) {
		return nil
	}
	return t.Events[number-1]
}

// Of lists the events of one type.
func (t *Trace) Of(want Type) []*Event {
	var found []*Event
	for _, e := range t.Events {
		if e.Type == want {
			found = append(found, e)
		}
	}
	return found
}

// Status says how the run ended.
func (t *Trace) Status() Status { return t.Events[len(t.Events)-1].Status }

// Where names the event for a reader: "event 7 (line 12)".
func (e *Event) Where() string {
	if e.Source == "" {
		return fmt.Sprintf("event %d", e.Number)
	}
	return fmt.Sprintf("event %d (%s)", e.Number, e.Source)
}

// JSON writes a decoded JSON value on one line, for people: < and > stay as they are.
func JSON(value any) string {
	data, err := plainjson.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(data)
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string { return phrase.OneLine(text, 120) }
