package toolbox

import (
	"context"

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
			return tool.Result{Text: s.Prompt(w.FS, in.Args), Long: true, Display: llm.Display{Summary: "loaded"}}, nil
		},
	})
}
