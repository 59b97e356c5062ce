package protocol

// Workspaces is a summary of every workspace, which every client gets. Its envelope names the chat that
// this client subscribes to, so it is also how a client learns that a command has turned it to another.
type Workspaces struct {
	// Active is the id of the workspace that this client subscribes to.
	Active string      `json:"active"`
	List   []Workspace `json:"list"`
	// Agents are the templates that a new one can be made from.
	Agents []Agent `json:"agents"`
	// Undo and Redo name what they would take back or bring back there. UndoStep and RedoStep are for those commands.
	Undo     string `json:"undo,omitempty"`
	Redo     string `json:"redo,omitempty"`
	UndoStep int    `json:"undoStep,omitempty"`
	RedoStep int    `json:"redoStep,omitempty"`
}

// Workspace is one workspace in the switcher.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Folder is where a terminal's session has its files.
	Folder string `json:"folder,omitempty"`
	// State is that of the chat which most needs the user.
	State Activity `json:"state"`
	// Unsaved is true while something in it could not be saved.
	Unsaved bool `json:"unsaved,omitempty"`
	// Chat is the id of the chat that was last shown there.
	Chat string `json:"chat"`
	// Chats come oldest first. There is always one.
	Chats []Chat `json:"chats"`
}

// Chat is one chat in the switcher.
type Chat struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	State Activity `json:"state"`
	// Paused is true if its last request ended with the work unfinished, as at the limit of steps.
	Paused bool `json:"paused,omitempty"`
}

// Activity is what a chat is doing, as far as the switcher tells.
type Activity string

// The values of Activity.
const (
	ChatIdle    Activity = "idle"
	ChatFailed  Activity = "failed" // its last request did
	ChatQueued  Activity = "queued" // behind another chat of its workspace
	ChatRunning Activity = "running"
	ChatWaiting Activity = "waiting" // for the user
)

func (Workspaces) Type() string { return "workspaces" }
