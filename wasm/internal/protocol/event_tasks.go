package protocol

// Tasks is the TASKS panel.
type Tasks struct {
	Sessions []Session `json:"sessions"`
	// Spent is today's tokens of unattended work, which stops at Budget.
	Spent  int `json:"spent"`
	Budget int `json:"budget"`
}

// Session is one workspace as its tasks see it.
type Session struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	Agent    string       `json:"agent"`
	State    SessionState `json:"state"`
	Active   bool         `json:"active"`
	Cards    []Task       `json:"cards"`
	Problems []string     `json:"problems"`
}

// SessionState is what a Session is doing.
type SessionState string

// The values of SessionState.
const (
	SessionIdle    SessionState = "idle"
	SessionWorking SessionState = "working"
	SessionWaiting SessionState = "waiting" // for the user
	SessionAsleep  SessionState = "asleep"
)

// Task is one card.
type Task struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Status      string `json:"status"`
	// State is what the card is doing, or why it is not. Status is only what its file says.
	State    TaskState `json:"state"`
	Interval float64   `json:"interval"` // seconds; 0 for a card that runs once
	// Next and Last are Unix milliseconds, or 0.
	Next  int64 `json:"next"`
	Last  int64 `json:"last"`
	Armed bool  `json:"armed"`
	// Stalled is true of an armed card that needs resuming, because it has run or was interrupted.
	Stalled bool `json:"stalled,omitempty"`
	// Chat is the id of the chat that its last run is in, and Item that of the run's first item there.
	Chat string `json:"chat,omitempty"`
	Item string `json:"item,omitempty"`
	// Note says why the card will not run, or how its last run failed.
	Note string `json:"note,omitempty"`
}

// TaskState is where a card stands.
type TaskState string

// The values of TaskState.
const (
	TaskPending     TaskState = "pending" // it runs at Next
	TaskDue         TaskState = "due"     // it runs when its workspace is free
	TaskWorking     TaskState = "working"
	TaskWaiting     TaskState = "waiting for you"
	TaskRetrying    TaskState = "retrying" // its last run failed, and it is tried again at Next
	TaskPaused      TaskState = "paused"
	TaskFinished    TaskState = "finished"
	TaskNotArmed    TaskState = "not armed"
	TaskAsleep      TaskState = "asleep"
	TaskNoModel     TaskState = "no model"
	TaskOverBudget  TaskState = "budget spent"
	TaskInterrupted TaskState = "interrupted"
	TaskHasRun      TaskState = "needs resuming"
	TaskEnded       TaskState = "past its end"
)

// Agent is a template that a workspace can be made from.
type Agent struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (Tasks) Type() string { return "tasks" }
