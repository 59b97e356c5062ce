package toolbox

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/tool"
)

type skillInput struct {
	Skill string `json:"skill"`
	Args  string `json:"args,omitempty"`
}

// Skill returns the skill tool. It reads the files at each call, so a skill works as soon as it is written.
func Skill(w Workspace) tool.Tool {
	return tool.New(tool.Def[skillInput]{
		Name:        "skill",
		Traits:      tool.Reads | tool.LoadsSkills,
		Description: "Load the instructions of a skill from available_skills.",
		Show:        func(in skillInput) (llm.Display, error) { return llm.Display{Title: in.Skill}, nil },
		Run: func(_ context.Context, in skillInput) (tool.Result, error) {
			skills := profile.Load(w.FS).Skills
			s, ok := skill.Find(skills, in.Skill)
			if !ok {
				var names []string
				for _, s := range skills {
					names = append(names, s.Name)
				}
				return tool.Result{}, problem.Unknown("skill", in.Skill, names)
			}
			return tool.Result{Text: beside(w.FS, s.Folder) + s.Instructions(in.Args), Display: llm.Display{Summary: "loaded"}}, nil
		},
	})
}

// beside names a skill's files. It goes first, so that a result that is cut still says where the rest is.
func beside(files fs.FS, folder string) string {
	const most = 50
	if folder == "" {
		return ""
	}
	text, listed := "This skill is in "+folder+"/, and its relative paths start there.\n", 0
	_ = fs.WalkDir(files, folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Dir(file) == folder && strings.EqualFold(entry.Name(), "SKILL.md") {
			return nil
		}
		if listed++; listed > most {
			text += "- and more: use list\n"
			return fs.SkipAll
		}
		text += "- " + file + "\n"
		return nil
	})
	return text + "\n"
}
