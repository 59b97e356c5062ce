// Package prompt puts the system prompt together. It holds no clock and no file
// list: a server can reuse its cache only while these bytes stay the same.
package prompt

import (
	"io/fs"
	"strings"

	"buttercup/wasm/internal/hub"
)

// leanWindow is the largest window, in tokens, that gets the lean prompt and tools.
const leanWindow = 16 << 10

// Lean reports whether a window is small enough for the lean form. A window of 0 is unknown.
func Lean(window int) bool { return window > 0 && window <= leanWindow }

// Section is one named part of the system prompt.
type Section struct {
	Name string
	Text string
}

// Prompt is the system prompt in two blocks, which are cached apart.
type Prompt struct {
	// Base changes only with the mode; Rest comes from the workspace's files.
	Base, Rest []Section
}

// Build assembles the prompt for a mode.
func Build(mode string, lean bool, rules []Rule) Prompt {
	var p Prompt
	modeText, _ := hub.Mode(mode)
	switch {
	case !lean:
		p.Base = []Section{builtIn("system.md"), {Name: "mode: " + mode, Text: modeText}, builtIn("env.md")}
	case mode == hub.DefaultMode:
		p.Base = []Section{{Name: "system.md (lean)", Text: hub.Prompt("lean")}}
	default:
		p.Base = []Section{{Name: "system.md (lean)", Text: hub.Prompt("lean")}, {Name: "mode: " + mode, Text: modeText}}
	}
	for _, rule := range rules {
		if rule.Text != "" {
			p.Rest = append(p.Rest, Section{Name: rule.Path, Text: "# The user's rules, from " + rule.Path + "\n\n" + rule.Text})
		}
	}
	return p
}

func builtIn(name string) Section {
	text, _ := fs.ReadFile(hub.Template("agent"), "prompts/"+name) // embedded, so always there
	return Section{Name: name, Text: string(text)}
}

// Blocks is the prompt as llm.Request.System takes it.
func (p Prompt) Blocks() []string {
	var blocks []string
	for _, sections := range [][]Section{p.Base, p.Rest} {
		var texts []string
		for _, s := range sections {
			texts = append(texts, strings.TrimSpace(s.Text))
		}
		if len(texts) > 0 {
			blocks = append(blocks, strings.Join(texts, "\n\n"))
		}
	}
	return blocks
}
