package protocol

// NewWorkspace makes a workspace, and subscribes the client to it. The outcome is also shown in the transcript.
type NewWorkspace struct {
	Where
	Returns[Done]
	Name string `json:"name"`
	// Agent is the template to make it from.
	Agent string `json:"agent,omitempty"`
}

// RenameWorkspace gives a workspace another name.
type RenameWorkspace struct {
	Where
	Returns[Nothing]
	Name string `json:"name"`
}

// DeleteWorkspace asks, then deletes a workspace. The outcome is also shown in the transcript.
type DeleteWorkspace struct {
	Where
	Returns[Done]
}

// Undo takes back one step when the chat's turn comes, and nothing if that is no longer the last step.
type Undo struct {
	Where
	Returns[Done]
	// Step is Workspaces.UndoStep, as it was shown.
	Step int `json:"step"`
}

// Redo brings back one step, and nothing if that is no longer the next.
type Redo struct {
	Where
	Returns[Done]
	// Step is Workspaces.RedoStep, as it was shown.
	Step int `json:"step"`
}

// ControlTask arms, pauses or resumes a card.
type ControlTask struct {
	Where
	Returns[Nothing]
	Name string   `json:"name"`
	Verb TaskVerb `json:"verb"`
}

// TaskVerb is what the user can do to a card.
type TaskVerb string

// The verbs.
const (
	ArmTask    TaskVerb = "arm"
	PauseTask  TaskVerb = "pause"
	ResumeTask TaskVerb = "resume"
	// RunTask has a card run now, whenever it is due.
	RunTask TaskVerb = "run"
)

// SetAsleep stops or starts all of a workspace's cards.
type SetAsleep struct {
	Where
	Returns[Nothing]
	Asleep bool `json:"asleep"`
}

// OpenPreview shows a page of the workspace.
type OpenPreview struct {
	Where
	Returns[Nothing]
	Path string `json:"path"`
}

// ReloadPreview loads the open page again, at its route.
type ReloadPreview struct {
	Where
	Returns[Nothing]
	// IfStale makes it do nothing unless a file has changed and no request runs.
	IfStale bool `json:"ifStale,omitempty"`
}

// ClosePreview takes the open page down, also one that hangs.
type ClosePreview struct {
	Where
	Returns[Nothing]
}

// FixPreview asks the agent to mend what is wrong with the open page. It is answered as Send is.
type FixPreview struct {
	Where
	Returns[Done]
}

// PointInPreview waits for the user to choose an element of the page. The answer is words for the prompt, or none.
type PointInPreview struct {
	Where
	Returns[string]
	// Cancel ends the wait of an earlier one instead.
	Cancel bool `json:"cancel,omitempty"`
}

// ClearPreviewStorage empties the localStorage of the workspace's pages.
type ClearPreviewStorage struct {
	Where
	Returns[Nothing]
}

// TraceChat gives the chat's own trace.
type TraceChat struct {
	Where
	Returns[Trace]
}

// PlanTrace refuses a trace that is too large, before it is read.
type PlanTrace struct {
	Where
	Returns[Nothing]
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// OpenTrace reads any agent's trace from its blob.
type OpenTrace struct {
	Where
	Returns[Trace]
	Blobs
	Name string `json:"name"`
}

// ExportTrace downloads the chat's trace as ATIF, and says what it did.
type ExportTrace struct {
	Where
	Returns[string]
}

func (NewWorkspace) Command() string        { return "workspace.new" }
func (RenameWorkspace) Command() string     { return "workspace.rename" }
func (DeleteWorkspace) Command() string     { return "workspace.delete" }
func (Undo) Command() string                { return "undo" }
func (Redo) Command() string                { return "redo" }
func (ControlTask) Command() string         { return "tasks.control" }
func (SetAsleep) Command() string           { return "tasks.asleep" }
func (OpenPreview) Command() string         { return "preview.open" }
func (ReloadPreview) Command() string       { return "preview.reload" }
func (ClosePreview) Command() string        { return "preview.close" }
func (FixPreview) Command() string          { return "preview.fix" }
func (PointInPreview) Command() string      { return "preview.point" }
func (ClearPreviewStorage) Command() string { return "preview.clearStorage" }
func (TraceChat) Command() string           { return "trace.own" }
func (PlanTrace) Command() string           { return "trace.plan" }
func (OpenTrace) Command() string           { return "trace.open" }
func (ExportTrace) Command() string         { return "trace.export" }
