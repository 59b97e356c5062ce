package protocol

// Queue lists a chat's lines that have not run.
type Queue struct {
	// Lines run by themselves, in this order.
	Lines []Line `json:"lines"`
	// Held lines were waiting at a STOP, a failure or a reload. They run after ResumeQueue.
	Held []Line `json:"held,omitempty"`
}

// Line is a line of the queue.
type Line struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
	// Steer is true if the line joins the running request at its next step.
	Steer    bool `json:"steer,omitempty"`
	Pictures int  `json:"pictures,omitempty"`
}

// Draft is what was typed in a chat and not sent, for a client that has just subscribed.
type Draft struct {
	Text string `json:"text"`
}

// History is the lines sent so far, oldest first, for the arrow keys.
type History struct {
	Lines []string `json:"lines"`
}

func (Queue) Type() string   { return "queue" }
func (Draft) Type() string   { return "draft" }
func (History) Type() string { return "history" }
