// Package profile reads what makes an agent itself: the plain files under a
// session's .buttercup/, each of which falls back to the built-in default.
package profile

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/text/problem"
)

// Folder holds a session's own files.
const Folder = ".buttercup"

// Profile is an agent as its files describe it.
type Profile struct {
	Config
	System, Env, Task Text
	Memory            Text
	Layers, Notices   []Text
	Skills            []skill.Skill
	// Problems says what was left out, and why.
	Problems []error
}

// Text is one file's text.
type Text struct {
	// Name is the file's name without its folder and .md.
	Name string
	Text string
	// Custom is true of a prompt that differs from the built-in one.
	Custom bool
}

// reader collects the problems of the files that it reads.
type reader struct {
	files    fs.FS
	problems []error
}

// Load reads a session's profile. It never fails: see Problems.
func Load(files fs.FS) Profile {
	r := &reader{files: files}
	p := Profile{
		Config: r.config(),
		System: r.prompt("system"), Env: r.prompt("env"), Task: r.prompt("task"),
		Layers: r.folder("memory"), Notices: r.folder("apps"),
	}
	memory, _ := r.own("memory.md")
	p.Memory = Text{Name: "memory", Text: strings.TrimSpace(memory)}
	p.Skills = r.skills(p.inline)
	p.Problems = r.problems
	return p
}

// Tools lists the built-in tools that a session has enabled, among the known ones.
func Tools(files fs.FS, known []string) ([]string, []error) {
	r := &reader{files: files}
	names := r.names("tools.md", "tool", known)
	return names, r.problems
}

// Path is where a session keeps one of its files, spelt as it is there.
func Path(files fs.FS, name string) string {
	folder := path.Join(Folder, path.Dir(name))
	entries, _ := fs.ReadDir(files, folder) // a folder that is not there has no other spelling
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), path.Base(name)) {
			return path.Join(folder, entry.Name())
		}
	}
	return path.Join(Folder, name)
}

func (r *reader) own(name string) (string, bool) { return r.read(Path(r.files, name)) }

func (r *reader) read(file string) (string, bool) {
	text, err := problem.ReadText(r.files, file)
	if !errors.Is(err, fs.ErrNotExist) {
		r.note(err)
	}
	return text, err == nil
}

func (r *reader) note(err error) {
	if err != nil {
		r.problems = append(r.problems, err)
	}
}

func defaultText(name string) string {
	text, _ := fs.ReadFile(resources.Template(DefaultAgent), name) // embedded, so always there
	return string(text)
}

func (r *reader) prompt(name string) Text {
	usual := strings.TrimSpace(defaultText("prompts/" + name + ".md"))
	text, ok := r.own(name + ".md")
	if !ok {
		text = usual
	}
	text = strings.TrimSpace(text)
	return Text{Name: name, Text: text, Custom: text != usual}
}

// folder reads the Markdown files of one folder, by name.
func (r *reader) folder(name string) (texts []Text) {
	folder := Path(r.files, name)
	entries, _ := fs.ReadDir(r.files, folder)
	for _, entry := range entries {
		file, extension := path.Join(folder, entry.Name()), path.Ext(entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if entry.IsDir() || !strings.EqualFold(extension, ".md") {
			r.note(problem.At(file, 1, "left out of the prompt: only the .md files in %s/ are read", folder))
		} else if text, ok := r.read(file); ok {
			texts = append(texts, Text{Name: strings.TrimSuffix(entry.Name(), extension), Text: strings.TrimSpace(text)})
		}
	}
	return texts
}

// names reads a list of names as people type one: in any case, with bullets, commas, backticks and # comments.
func (r *reader) names(name, noun string, known []string) (names []string) {
	text, ok := r.own(name)
	if !ok {
		return strings.Fields(defaultText(name))
	}
	marks := regexp.MustCompile("^\\s*([-*+]|\\d+\\.)\\s|[`,;]|#.*")
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(marks.ReplaceAllString(strings.ToLower(line), " "))
		// Every word must be a name, or the line "never use write" would switch write on.
		if unknown := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(known, word) }); unknown >= 0 {
			r.note(problem.At(Path(r.files, name), i+1, "there is no built-in %s %q, so this line was left out; there are %s",
				noun, words[unknown], strings.Join(known, ", ")))
		} else {
			names = append(names, words...)
		}
	}
	return names
}

// skills lists the inline skills, the workspace's, and the enabled built-in ones that those do not replace.
func (r *reader) skills(inline []skill.Skill) []skill.Skill {
	own, problems := skill.Load(r.files)
	r.problems = append(r.problems, problems...)
	all, builtIn := slices.Concat(inline, own), skill.BuiltIn()
	var known []string
	for _, s := range builtIn {
		known = append(known, s.Name)
	}
	enabled := r.names("skills.md", "skill", known)
	for _, s := range builtIn {
		if _, replaced := skill.Find(all, s.Name); !replaced && slices.Contains(enabled, s.Name) {
			all = append(all, s)
		}
	}
	return all
}

// WithoutCatalogue is the profile for a model that has no tool to load a skill with.
func (p Profile) WithoutCatalogue() Profile {
	p.Skills = slices.DeleteFunc(slices.Clone(p.Skills), func(s skill.Skill) bool { return !s.Inline })
	return p
}
