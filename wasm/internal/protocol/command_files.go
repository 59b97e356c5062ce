package protocol

// ListFiles gives every path.
type ListFiles struct {
	Where
	Returns[[]string]
}

// ReadText gives a file as text.
type ReadText struct {
	Where
	Returns[string]
	Path string `json:"path"`
}

// ReadBytes gives a file as one blob.
type ReadBytes struct {
	Where
	Returns[Blobs]
	Path string `json:"path"`
}

// OpenFile gives a file as the viewer shows it.
type OpenFile struct {
	Where
	Returns[Opened]
	Path string `json:"path"`
}

// Opened is a file as the viewer shows it.
type Opened struct {
	Kind FileKind `json:"kind"`
	// Path is the file's path in its one spelling, which events use.
	Path string `json:"path"`
	// Text has \n line ends, whatever the file has.
	Text      string `json:"text,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	// Why says why it is of kind other.
	Why     string `json:"why,omitempty"`
	Version string `json:"version"`
	Size    int64  `json:"size"`
}

// FileKind says how a file is shown.
type FileKind string

// The kinds of file.
const (
	TextFile    FileKind = "text"
	PictureFile FileKind = "picture"
	OtherFile   FileKind = "other"
)

// SaveFile saves the editor's text, unless the file has changed since that version. It drops a Buffer with that text.
type SaveFile struct {
	Where
	Returns[Saved]
	Buffer
}

// Saved names what a SaveFile wrote.
type Saved struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

// Buffer is the editor's text for a file.
type Buffer struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Version names the bytes that the editor started from. A file that does not exist has "".
	Version string `json:"version"`
}

// KeepBuffer stores unsaved text beside the file, which does not change. The answer comes once it is stored.
type KeepBuffer struct {
	Where
	Returns[Nothing]
	Buffer
}

// DropBuffer forgets a file's unsaved text.
type DropBuffer struct {
	Where
	Returns[Nothing]
	Path string `json:"path"`
}

// DeleteFile removes a file or a folder.
type DeleteFile struct {
	Where
	Returns[Nothing]
	Path string `json:"path"`
}

// MoveFile renames a file or a folder. A To of "." lifts a folder's contents to the top.
type MoveFile struct {
	Where
	Returns[Nothing]
	From string `json:"from"`
	To   string `json:"to"`
}

// RevertFile takes one file back to what it was before a request.
type RevertFile struct {
	Where
	Returns[Nothing]
	Path string `json:"path"`
	// Before names the files before the request, and After this file as the request left it.
	Before string `json:"before"`
	After  string `json:"after"`
}

// PlanImport says which of some files are worth reading, or refuses them all.
type PlanImport struct {
	Where
	Returns[ImportPlan]
	Files []File `json:"files"`
}

// ImportPlan lists the files to read, by their positions, and names what is left out.
type ImportPlan struct {
	Take    []int    `json:"take"`
	Skipped []string `json:"skipped"`
}

// Import takes what the user dropped or picked, a blob for each path: files, folders, ZIPs or a backup.
// The outcome is also shown in the transcript.
type Import struct {
	Where
	Returns[Done]
	Blobs
	Paths []string `json:"paths"`
	// Skipped names what the client did not read.
	Skipped []string `json:"skipped,omitempty"`
}

// WriteFiles writes a blob to each path as given, with nothing skipped or unpacked.
type WriteFiles struct {
	Where
	Returns[Nothing]
	Blobs
	Paths []string `json:"paths"`
}

// Export downloads something. The outcome is also shown in the transcript.
type Export struct {
	Where
	Returns[Done]
	// What is the arguments of /export.
	What string `json:"what"`
}

func (ListFiles) Command() string  { return "files.list" }
func (ReadText) Command() string   { return "files.read" }
func (ReadBytes) Command() string  { return "files.bytes" }
func (OpenFile) Command() string   { return "files.open" }
func (SaveFile) Command() string   { return "files.save" }
func (KeepBuffer) Command() string { return "buffer.keep" }
func (DropBuffer) Command() string { return "buffer.drop" }
func (DeleteFile) Command() string { return "files.delete" }
func (MoveFile) Command() string   { return "files.move" }
func (RevertFile) Command() string { return "files.revert" }
func (PlanImport) Command() string { return "files.plan" }
func (Import) Command() string     { return "files.import" }
func (WriteFiles) Command() string { return "files.write" }
func (Export) Command() string     { return "export" }
