package prompt

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
)

// MaxRule is how many characters of one rules file go into the prompt.
const MaxRule = 20_000

// RuleFiles are the files that hold the user's standing instructions, in the order they are sent.
func RuleFiles() []string { return []string{"AGENTS.md", ".buttercup/AGENTS.md", "CLAUDE.md"} }

// Rule is one rules file.
type Rule struct {
	Path string
	// Text is what goes into the prompt; it is empty if the file was left out.
	Text       string
	Characters int
	// Problem says why the file was cut or left out.
	Problem string
}

// Rules reads the rules files that exist, whatever the letter case of their names.
func Rules(files fs.FS) []Rule {
	var rules []Rule
	for _, name := range RuleFiles() {
		entries, _ := fs.ReadDir(files, path.Dir(name)) // a folder that is not there has no rules
		for _, entry := range entries {
			if entry.IsDir() || !strings.EqualFold(entry.Name(), path.Base(name)) {
				continue
			}
			rule := readRule(files, path.Join(path.Dir(name), entry.Name()))
			if !slices.ContainsFunc(rules, func(r Rule) bool { return r.Text != "" && r.Text == rule.Text }) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

func readRule(files fs.FS, name string) Rule {
	data, err := fs.ReadFile(files, name)
	var text string
	if err == nil {
		text, err = vfs.Text(data)
	}
	if err != nil {
		return Rule{Path: name, Problem: "left out: " + err.Error()}
	}
	characters := []rune(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
	rule := Rule{Path: name, Text: string(characters), Characters: len(characters)}
	if len(characters) > MaxRule {
		rule.Problem = "cut to its first 20,000 characters"
		rule.Text = fmt.Sprintf("%s\n\n[%s is %s here; read the file for the rest.]", string(characters[:MaxRule]), name, rule.Problem)
	}
	return rule
}
