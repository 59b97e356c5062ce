package protocol

import "encoding/json"

// Trace is the TRACE panel.
type Trace struct {
	Title string `json:"title"`
	// Own is true of the conversation on screen, and false of a file or a flow's run.
	Own bool `json:"own,omitempty"`
	// View is a trace.View. An empty conversation has none.
	View json.RawMessage `json:"view,omitempty"`
	// Checks is a flow's list of flow.Check.
	Checks json.RawMessage `json:"checks,omitempty"`
	// Reveal brings the panel to the front.
	Reveal bool `json:"reveal,omitempty"`
}

func (Trace) Type() string { return "trace" }
