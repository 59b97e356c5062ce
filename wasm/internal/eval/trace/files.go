package trace

import (
	"path"
	"strings"
)

// editBudget is how many bytes are copied to follow edits. Past it, edited files
// are unknown, so that many edits to a large file cannot make reading slow.
const editBudget = 256 << 20

// Artifact is a change to a file.
type Artifact struct {
	Path string `json:"path"`
	// Change is written, edited, deleted or touched.
	Change string `json:"change"`
	// Content is the file after the change, where the trace shows enough to know it.
	// Of the edits to one file, only the last has it.
	Content *string `json:"content,omitempty"`
}

const (
	// Deleted is the Change of a file that is gone.
	Deleted = "deleted"
	// Touched is the Change of a file that was made, changed or removed: the trace does not say which.
	Touched = "touched"
)

// Files returns the latest artifact event of each path.
func (t *Trace) Files() map[string]*Event {
	latest := map[string]*Event{}
	for _, e := range t.Of(ArtifactProduced) {
		latest[e.Artifact.Path] = e
	}
	return latest
}

// files follows a run's files through its tool calls.
type files struct {
	directory string
	known     map[string]*string // nil where the content is unknown
	latest    map[string]*Artifact
	copied    int
}

func newFiles(directory string, start map[string]string) *files {
	f := &files{directory: slashed(directory) + "/", known: map[string]*string{}, latest: map[string]*Artifact{}}
	for name, text := range start {
		f.known[name] = &text
	}
	return f
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (f *files) relative(name string) string { return strings.TrimPrefix(slashed(name), f.directory) }

func (f *files) set(name, change string, content *string) *Artifact {
	a := &Artifact{Path: f.relative(name), Change: change}
	if change == "written" {
		a.Content = content
	}
	f.known[a.Path], f.latest[a.Path] = content, a
	return a
}

// edit gives a file's content after a change, or nil if that cannot be known.
func (f *files) edit(name string, change func(string) (string, bool)) *string {
	before := f.known[f.relative(name)]
	if before == nil || f.copied > editBudget {
		return nil
	}
	after, ok := change(*before)
	f.copied += len(*before) + len(after)
	if !ok {
		return nil
	}
	return &after
}

// ChangesFiles reports whether a call of this normalized name is one whose change to the files a trace follows.
func ChangesFiles(normalized string) bool {
	return normalized == "write" || normalized == "edit" || normalized == "delete" || normalized == "move"
}

// apply follows a call that worked.
func (f *files) apply(call *Event) []*Artifact {
	args := call.Args
	if patch, ok := patchIn(call); ok {
		return f.patch(patch)
	}
	if from, ok := args.Text("from", "source"); ok && call.Normalized == "move" {
		to, _ := args.Text("to", "destination")
		content := f.known[f.relative(from)]
		return []*Artifact{f.set(from, Deleted, nil), f.set(to, "written", content)}
	}
	name, ok := args.path()
	if !ok {
		return nil
	}
	switch call.Normalized {
	case "write":
		content, ok := args.Text("content", "file_text", "contents", "text")
		switch {
		case !ok:
			return []*Artifact{f.set(name, "written", nil)}
		case args["append"] == true:
			return []*Artifact{f.set(name, "edited", f.edit(name, func(text string) (string, bool) { return text + content, true }))}
		}
		return []*Artifact{f.set(name, "written", &content)}
	case "edit":
		edits := args.list("edits")
		if edits == nil {
			edits = []Args{args}
		}
		var a *Artifact
		for _, edit := range edits {
			a = f.set(name, "edited", f.edit(name, edit.replaceIn))
		}
		return []*Artifact{a}
	case "delete":
		return []*Artifact{f.set(name, Deleted, nil)}
	}
	return nil
}

func (a Args) path() (string, bool) { return a.Text("path", "file_path", "filePath", "filename") }

func (a Args) replaceIn(text string) (string, bool) {
	old, _ := a.Text("old_string", "old_str", "oldString")
	replacement, _ := a.Text("new_string", "new_str", "newString")
	if old == "" {
		return "", false
	}
	before, after, found := strings.Cut(text, old)
	more := strings.Count(after, old)
	switch {
	case !found || (more > 0 && a["replace_all"] != true) || (1+more)*len(replacement) > editBudget:
		return "", false
	case more > 0:
		after = strings.ReplaceAll(after, old, replacement)
	}
	return before + replacement + after, true
}

// also adds the touched files that the call's arguments do not explain, such as a shell command's.
func (f *files) also(artifacts []*Artifact, touched []string) []*Artifact {
	explained, gone := map[string]bool{}, ""
	for _, a := range artifacts {
		explained[a.Path] = true
		if a.Change == Deleted {
			gone = a.Path + "/"
		}
	}
	for _, name := range touched {
		switch {
		case explained[f.relative(name)]:
		case gone != "" && strings.HasPrefix(name, gone):
			artifacts = append(artifacts, f.set(name, Deleted, nil))
		case gone != "": // it was moved there with its folder
			artifacts = append(artifacts, f.set(name, "edited", nil))
		default:
			artifacts = append(artifacts, f.set(name, Touched, nil))
		}
	}
	return artifacts
}

// publish gives each file's last artifact its content.
func (f *files) publish() {
	for name, a := range f.latest {
		a.Content = f.known[name]
	}
}
