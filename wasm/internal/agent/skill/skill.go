// Package skill reads skills in the SKILL.md convention: instructions that cost
// the prompt one line each until the model asks for them.
package skill

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/problem"
)

//go:embed builtin
var builtIn embed.FS

// Skill is one set of instructions.
type Skill struct {
	Name, Description, WhenToUse string
	Body                         string
	// Folder holds its SKILL.md in the workspace. It is empty for a built-in or an inline skill.
	Folder string
	// Inline skills have no file behind them, and go into the prompt whole.
	Inline bool
	// Unlisted skills are left out of the catalogue, and load only when the user names them.
	Unlisted bool
	// ModelOnly skills are no slash command.
	ModelOnly bool
	// Arguments names the arguments by position, and Hint shows the user what to type.
	Arguments []string
	Hint      string
}

// Command is the name by which the user runs the skill, after a slash.
func (s Skill) Command() string { return strings.Join(strings.Fields(s.Name), "-") }

// Folders are where a workspace keeps skills. Of two with one name, the earlier folder's counts.
func Folders() []string { return []string{".buttercup/skills", ".claude/skills", ".agents/skills"} }

// BuiltIn lists the skills that ship with ButterCup.
func BuiltIn() []Skill {
	skills, _ := readFolder(builtIn, "builtin") // a test holds that they have no problem
	for i := range skills {
		skills[i].Folder = ""
	}
	return skills
}

// Load reads a workspace's skills, and says what is wrong with those that it leaves out.
func Load(files fs.FS) (skills []Skill, problems []error) {
	for _, folder := range Folders() {
		found, wrong := readFolder(files, folder)
		problems = append(problems, wrong...)
		for _, s := range found {
			first, taken := Find(skills, s.Name)
			if !taken {
				skills = append(skills, s)
			} else if first.Body != s.Body { // projects often keep one copy for each agent
				problems = append(problems, problem.At(s.Folder+"/SKILL.md", 1, "left out, because %s has the same name", first.Folder))
			}
		}
	}
	return skills, problems
}

// Find looks a skill up by name, in any case, with or without a leading slash.
func Find(skills []Skill, name string) (Skill, bool) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "/")
	if i := slices.IndexFunc(skills, func(s Skill) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return skills[i], true
	}
	return Skill{}, false
}

func readFolder(files fs.FS, folder string) (skills []Skill, problems []error) {
	entries, _ := fs.ReadDir(files, folder) // a folder that is not there has no skills
	for _, entry := range entries {
		if !entry.IsDir() && (path.Ext(entry.Name()) != ".md" || strings.EqualFold(entry.Name(), "README.md")) {
			continue
		}
		if s, err := read(files, path.Join(folder, entry.Name())); err != nil {
			problems = append(problems, err)
		} else {
			skills = append(skills, s)
		}
	}
	return skills, problems
}

func read(files fs.FS, folder string) (Skill, error) {
	entries, _ := fs.ReadDir(files, folder)
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") })
	if i < 0 {
		return Skill{}, problem.At(folder, 1, "a skill is a folder with a SKILL.md in it")
	}
	file := path.Join(folder, entries[i].Name())
	text, err := problem.ReadText(files, file)
	if err != nil {
		return Skill{}, err
	}
	fields, body, err := frontMatter(file, text)
	if err != nil {
		return Skill{}, err
	}
	s, err := FromFields(fields)
	s.Name, s.Body, s.Folder = cmp.Or(s.Name, path.Base(folder)), body, folder
	if err == nil && s.Description == "" {
		err = problem.At(file, 1, "the front matter, between two lines of ---, needs a description")
	}
	return s, err
}

// FromFields reads the keys that it knows. Other agents' keys are no fault.
func FromFields(fields []problem.Field) (s Skill, err error) {
	texts := map[string]*string{"name": &s.Name, "description": &s.Description, "when_to_use": &s.WhenToUse, "body": &s.Body}
	for _, f := range fields {
		switch text := texts[f.Key]; {
		case text != nil:
			err = cmp.Or(err, f.Decode(text, "text"))
			*text = strings.TrimSpace(*text)
		case f.Key == "disable_model_invocation":
			err = cmp.Or(err, f.Decode(&s.Unlisted, "true or false"))
		case f.Key == "user_invocable":
			var invocable bool
			s.ModelOnly = f.Decode(&invocable, "") == nil && !invocable
		case f.Key == "arguments":
			s.Arguments = append(strings.Fields(f.Value.Value), items(f)...)
		case f.Key == "argument_hint":
			if s.Hint = f.Value.Value; len(items(f)) > 0 { // YAML reads [file] as a list
				s.Hint = "[" + strings.Join(items(f), ", ") + "]"
			}
		}
	}
	return s, err
}

func items(f problem.Field) (texts []string) {
	for _, item := range f.Value.Content {
		texts = append(texts, item.Value)
	}
	return texts
}

func frontMatter(file, text string) (fields []problem.Field, body string, err error) {
	lines := strings.Split(text, "\n")
	rule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !rule(lines[start]) {
		return nil, "", nil
	}
	head := lines[start+1:]
	end := slices.IndexFunc(head, rule)
	if end < 0 {
		return nil, "", problem.At(file, start+1, "the front matter that starts here is not closed by a line of ---")
	}
	yaml := strings.Join(head[:end], "\n")
	if fields, err = problem.YAML(file, yaml, start+2); err != nil {
		fields, err = problem.YAML(file, quoteProse(yaml), start+2)
	}
	return fields, strings.TrimSpace(strings.Join(head[end+1:], "\n")), err
}

// quoteProse repairs the two mistakes that other agents let pass, so that their skills
// load here too: a colon inside a description, and a hint such as [file] [format].
func quoteProse(yaml string) string {
	mistake := regexp.MustCompile(`(?m)^((?:description|when[-_]to[-_]use): +[^\s"'\[{|>].*: .*|argument-hint: +\[.*)$`)
	return mistake.ReplaceAllStringFunc(yaml, func(line string) string {
		key, value, _ := strings.Cut(line, ": ")
		return key + ": " + strconv.Quote(value)
	})
}

// Catalogue is the prompt's list of the skills that can be loaded, or "" if there is none.
func Catalogue(skills []Skill) string {
	const longest = 64 + 1536 + len(":  ") // a name, and as much about it as Claude Code shows
	var b strings.Builder
	for _, s := range skills {
		if !s.Inline && !s.Unlisted {
			line := strings.Join(strings.Fields(s.Name+": "+s.Description+" "+s.WhenToUse), " ")
			fmt.Fprintf(&b, "- %.*s\n", longest, strings.ReplaceAll(line, "</", "< /"))
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return "When a skill fits the work, load it first with the skill tool.\n<available_skills>\n" + b.String() + "</available_skills>"
}
