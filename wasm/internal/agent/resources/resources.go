// Package resources holds what a model is told and given: prompts, modes, agent
// templates, scaffolds and framework notes. They are real files, embedded, so
// that changing one needs no Go.
package resources

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed agenthub modes notes prompts
var files embed.FS

// scaffolds stands apart so that it is linked only where Scaffold is called: in the toolchain, and not in the core.
//
//go:embed scaffolds shared
var scaffolds embed.FS

// DefaultMode is the mode of a new workspace.
const DefaultMode = "general"

// Modes lists the modes, the default first.
func Modes() []string {
	others := slices.DeleteFunc(names("modes"), func(name string) bool { return name == DefaultMode })
	return append([]string{DefaultMode}, others...)
}

// Mode returns the part of the system prompt that a mode adds.
func Mode(name string) (string, bool) { return page("modes", name) }

// Prompt returns prompts/<name>.md. It panics if there is none, which is a fault of the program.
func Prompt(name string) string {
	text, ok := page("prompts", name)
	if !ok {
		panic("resources: no prompt " + name)
	}
	return text
}

// Templates lists the built-in agent templates.
func Templates() []string { return names("agenthub") }

// Template returns an agent template's files, or nil if there is none of that name.
func Template(name string) fs.FS { return folder(files, "agenthub", name, Templates()) }

// Scaffolds lists the scaffolds, by their notes.
func Scaffolds() []string {
	return slices.DeleteFunc(Notes(), func(name string) bool { return name == "harness" })
}

// A File is one of a scaffold's.
type File struct {
	Path string
	Data []byte
	// Optional is set where the scaffold runs as well with a file that is there already.
	Optional bool
}

// shared names the files of shared/ that a scaffold takes, each as SOURCE:PATH.
var shared = map[string]string{
	"vanilla":   "chat.css:style.css chat-index.html:index.html chat-tools.js:tools.js",
	"esm-sdk":   "chat.css:style.css chat-index.html:index.html chat-tools.js:tools.js",
	"blocks-ai": "chat.css:style.css",
}

// Scaffold returns a scaffold's files, or nil if there is none of that name.
// One without a package.json of its own gets one that only starts a server, for use outside ButterCup.
func Scaffold(name string) (all []File) {
	own := folder(scaffolds, "scaffolds", name, Scaffolds())
	if own == nil {
		return nil
	}
	add := func(source, path string, optional bool) {
		data, err := scaffolds.ReadFile(source)
		if err != nil {
			panic(err) // a fault of the program
		}
		all = append(all, File{path, data, optional})
	}
	_ = fs.WalkDir(own, ".", func(file string, entry fs.DirEntry, _ error) error { // embedded folders can always be read
		if !entry.IsDir() {
			add("scaffolds/"+name+"/"+file, file, false)
		}
		return nil
	})
	for _, pair := range strings.Fields(shared[name]) {
		source, file, _ := strings.Cut(pair, ":")
		add("shared/"+source, file, false)
	}
	if _, err := fs.Stat(own, "package.json"); err != nil {
		add("shared/package.json", "package.json", true)
	}
	return all
}

// Notes lists the framework notes: one for each scaffold, and harness, about the sandbox.
func Notes() []string { return names("notes") }

// Note returns a framework note. Its first line sums it up.
func Note(name string) (string, bool) { return page("notes", name) }

// names lists a folder's entries without their extensions, in order.
func names(dir string) []string {
	entries, _ := files.ReadDir(dir) // go:embed has checked that it exists
	var list []string
	for _, entry := range entries {
		list = append(list, strings.TrimSuffix(entry.Name(), path.Ext(entry.Name())))
	}
	return list
}

func page(dir, name string) (string, bool) {
	data, err := files.ReadFile(dir + "/" + name + ".md")
	return strings.TrimSpace(string(data)), err == nil
}

func folder(in embed.FS, dir, name string, known []string) fs.FS {
	sub, err := fs.Sub(in, dir+"/"+name)
	if err != nil || !slices.Contains(known, name) {
		return nil
	}
	return sub
}
