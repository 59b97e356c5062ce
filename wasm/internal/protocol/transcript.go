package protocol

// Item is one entry of the transcript. Sent again with the same ID, it replaces the earlier one.
type Item struct {
	ID string `json:"id"`
	// Kind is user, assistant, reasoning, tool, note (what the harness told the
	// model), summary, command (a slash command's answer), notice, error or changes.
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	// HTML is Text rendered from Markdown, safe to insert. Where it is absent, Text is plain.
	HTML string `json:"html,omitempty"`
	// Streaming is true while Deltas for this item may follow.
	Streaming bool     `json:"streaming,omitempty"`
	Images    []string `json:"images,omitempty"` // data: URLs
	Card      *Card    `json:"card,omitempty"`
	Changes   []Change `json:"changes,omitempty"`
	Actions   []Action `json:"actions,omitempty"`
}

// Card is a tool call: one line, which opens to show the rest.
type Card struct {
	Name    string `json:"name"`
	Title   string `json:"title,omitempty"`
	Summary string `json:"summary,omitempty"`
	// State is streaming, waiting, running, done or failed.
	State  string `json:"state"`
	Args   string `json:"args,omitempty"`
	Result string `json:"result,omitempty"`
	Diff   string `json:"diff,omitempty"`
	Code   string `json:"code,omitempty"`
	Steps  []Item `json:"steps,omitempty"` // a sub-agent's own transcript
}

// Change is one file that a request changed.
type Change struct {
	Path    string `json:"path"`
	Kind    string `json:"kind"` // added, changed or removed
	Summary string `json:"summary,omitempty"`
	Diff    string `json:"diff,omitempty"`
	// Revert takes this file back to what it was before the request.
	Revert *Action `json:"revert,omitempty"`
}

// Action is a button that sends a command to the core.
type Action struct {
	Label   string `json:"label"`
	Command string `json:"command"`
	Args    any    `json:"args,omitempty"`
}

// Transcript replaces everything shown with the newest items.
type Transcript struct {
	Items []Item `json:"items"`
	// Earlier, unless 0, is the argument for the command that fetches the items before these.
	Earlier int `json:"earlier,omitempty"`
}

// Delta extends a streaming item.
type Delta struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// For Markdown, Settled is the HTML of newly finished blocks, to append, and
	// Open is the HTML of the unfinished rest, which replaces the last Open.
	Settled string `json:"settled,omitempty"`
	Open    string `json:"open,omitempty"`
}

// Retract removes an item: the start of a reply that is being asked for again.
type Retract struct {
	ID string `json:"id"`
}

// Question waits for the user to pick a choice, with the command "answer".
type Question struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	Diff   string `json:"diff,omitempty"`
	Code   string `json:"code,omitempty"`
	// Choices are the buttons' names. The last one declines.
	Choices []string `json:"choices"`
}

// Answered withdraws a Question.
type Answered struct {
	ID string `json:"id"`
}

// Done ends a line that was sent: with the last reply, the command's answer or the error.
type Done struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
}

func (Item) Type() string       { return "item" }
func (Transcript) Type() string { return "transcript" }
func (Delta) Type() string      { return "delta" }
func (Retract) Type() string    { return "retract" }
func (Question) Type() string   { return "question" }
func (Answered) Type() string   { return "answered" }
func (Done) Type() string       { return "done" }
