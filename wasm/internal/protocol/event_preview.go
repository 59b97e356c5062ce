package protocol

// Preview says what one workspace's preview shows. It is sent for workspaces off screen too.
type Preview struct {
	// Path is the page's file.
	Path  string       `json:"path"`
	State PreviewState `json:"state"`
	// Text says why a preview was closed.
	Text string `json:"text,omitempty"`
}

// PreviewState is how far a preview has come.
type PreviewState string

// The values of PreviewState.
const (
	PreviewLinking PreviewState = "linking" // which also starts a new console
	PreviewShown   PreviewState = "shown"
	PreviewClosed  PreviewState = "closed"
)

// PreviewPage says how the page that is shown stands. A Preview event resets it.
type PreviewPage struct {
	// Route is the page's address without its origin.
	Route string `json:"route"`
	// Empty is set while a person would see nothing.
	Empty bool `json:"empty,omitempty"`
	// Notice, unless empty, says why the page needs a reload.
	Notice string `json:"notice,omitempty"`
}

// Console is one line of a preview's console.
type Console struct {
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	Fault bool   `json:"fault,omitempty"`
}

// ModelCalls counts what a workspace's sandboxed code has spent since the page was loaded.
type ModelCalls struct {
	Used    int `json:"used"`
	Allowed int `json:"allowed"`
	Tokens  int `json:"tokens"`
}

// Downloads counts the files of packages that a preview or a command is waiting for. Both are 0 when it no longer is.
type Downloads struct {
	Done   int `json:"done"`
	Wanted int `json:"wanted"`
}

// Type implements Event.
func (Downloads) Type() string { return "downloads" }

// Type implements Event.
func (Preview) Type() string { return "preview" }

// Type implements Event.
func (PreviewPage) Type() string { return "previewPage" }

// Type implements Event.
func (Console) Type() string { return "console" }

// Type implements Event.
func (ModelCalls) Type() string { return "modelCalls" }
