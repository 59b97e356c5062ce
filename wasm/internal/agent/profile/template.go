package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

const (
	// DefaultAgent is the template that a plain workspace behaves as.
	DefaultAgent = "agent"
	// TemplatesFolder holds the user's templates, a folder each.
	TemplatesFolder = "agenthub"
)

// Templates is every agent template: the built-in ones, and the user's under TemplatesFolder in Own, which may be nil.
type Templates struct{ Own fs.FS }

// Template is an agent that sessions are copied from.
type Template struct {
	Name, Description string
	Problems          []error
	files             fs.FS
}

// List returns every template, the default first. One of the user's replaces a built-in one of its name.
func (ts Templates) List() []Template {
	folders := map[string]fs.FS{}
	for _, name := range resources.Templates() {
		folders[name] = resources.Template(name)
	}
	if ts.Own != nil {
		entries, _ := fs.ReadDir(ts.Own, TemplatesFolder) // a folder that is not there has no templates
		for _, entry := range entries {
			if sub, err := fs.Sub(ts.Own, path.Join(TemplatesFolder, entry.Name())); err == nil && entry.IsDir() {
				folders[entry.Name()] = sub
			}
		}
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(name string) bool { return name == DefaultAgent })
	var all []Template
	for _, name := range append([]string{DefaultAgent}, others...) {
		r := &reader{files: folders[name]}
		text, _ := r.read("config.yaml")
		c := r.parseConfig(path.Join(TemplatesFolder, name, "config.yaml"), text)
		all = append(all, Template{Name: name, Description: c.Description, Problems: r.problems, files: folders[name]})
	}
	return all
}

// Find returns a template by its name in any case.
func (ts Templates) Find(name string) (Template, error) {
	var names []string
	for _, t := range ts.List() {
		if strings.EqualFold(t.Name, name) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Template{}, problem.Unknown("agent", name, names)
}

// Session is the files of a new session: its own copy of the template.
func (t Template) Session() ([]vfs.Change, error) {
	files, err := t.contents()
	if err != nil {
		return nil, err
	}
	// A broken config.yaml is copied as it is; the session then reports it.
	_ = name(files, t.Name)
	return changes(files, func(file string) string { return path.Join(Folder, strings.TrimPrefix(file, "prompts/")) }), nil
}

// New is the files of a new template, copied from another. A blank one has no prompts and no skills, and the usual tools.
func (ts Templates) New(newName, from string, blank bool) ([]vfs.Change, error) {
	if err := CheckName("an agent", newName); err != nil {
		return nil, err
	}
	if t, err := ts.Find(newName); err == nil {
		return nil, fmt.Errorf("there is already an agent called %s", t.Name)
	}
	source, err := ts.Find(from)
	if err != nil {
		return nil, err
	}
	files, err := source.contents()
	if blank {
		files = map[string][]byte{
			"config.yaml": nil, "prompts/system.md": nil, "prompts/env.md": nil, "prompts/task.md": []byte("{task}\n"),
			"tools.md": []byte(defaultText("tools.md")), "skills.md": nil,
		}
	}
	if err := errors.Join(err, name(files, newName)); err != nil {
		return nil, err
	}
	return changes(files, func(file string) string { return path.Join(TemplatesFolder, newName, file) }), nil
}

// CheckName refuses a name that could not be a file's on every system.
func CheckName(of, name string) error {
	if regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_. -]{0,62}[\pL\pM\pN_-])?$`).MatchString(name) {
		return nil
	}
	return fmt.Errorf("the name of %s is up to 64 letters, digits, spaces, dots, - and _, not %.80q", of, name)
}

func (t Template) contents() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(t.files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[file], err = fs.ReadFile(t.files, file)
		}
		return err
	})
	return files, err
}

// name writes an agent's name into its config.yaml.
func name(files map[string][]byte, agent string) error {
	text, err := vfs.Text(files["config.yaml"])
	if !regexp.MustCompile(`^\pL+$`).MatchString(agent) || strings.EqualFold(agent, "null") {
		agent = strconv.Quote(agent)
	}
	if err == nil {
		text, err = SetKey("config.yaml", text, "agent", agent)
	}
	if err == nil {
		files["config.yaml"] = []byte(text)
	}
	return err
}

func changes(files map[string][]byte, place func(string) string) (all []vfs.Change) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		all = append(all, vfs.Change{Path: place(file), Data: files[file]})
	}
	return all
}

// FromButterfly recognises a session folder of the Butterfly runtime, which keeps
// the same files under core/, and returns its name and its files as they lie here.
func FromButterfly(files []vfs.Change) (folder string, session []vfs.Change, ok bool) {
	has := func(file string) bool {
		return slices.ContainsFunc(files, func(c vfs.Change) bool { return c.Path == file })
	}
	for _, c := range files {
		prefix, found := strings.CutSuffix(c.Path, "core/system.md")
		// Many projects have a core/; a session is known by two of its files, with nothing outside its folder.
		if !found || prefix != "" && !strings.HasSuffix(prefix, "/") ||
			!slices.ContainsFunc([]string{"config.yaml", "task.md", "env.md", "memory.md"}, func(f string) bool { return has(prefix + "core/" + f) }) ||
			slices.ContainsFunc(files, func(c vfs.Change) bool { return !strings.HasPrefix(c.Path, prefix) }) {
			continue
		}
		for _, c := range files {
			c.Path = strings.TrimPrefix(c.Path, prefix)
			if rest, core := strings.CutPrefix(c.Path, "core/"); core {
				c.Path = path.Join(Folder, rest)
			}
			session = append(session, c)
		}
		if prefix == "" {
			return "session", session, true
		}
		return path.Base(prefix), session, true
	}
	return "", nil, false
}
