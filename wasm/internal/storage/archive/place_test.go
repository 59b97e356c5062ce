package archive_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

func TestWhereAnImportGoes(t *testing.T) {
	const pdf, unnamed = "---\nname: pdf\ndescription: Reads PDFs.\n---\nDo it.", "---\ndescription: Helps.\n---\nDo it."
	skill := texts{"SKILL.md": pdf, "scripts/run.js": "", "examples/SKILL.md": ""}
	const installed = ".buttercup/skills/pdf/SKILL.md .buttercup/skills/pdf/examples/SKILL.md .buttercup/skills/pdf/scripts/run.js"
	project := texts{"AGENTS.md": "", ".claude/skills/pdf/SKILL.md": pdf}
	zipOf := func(all texts) string { return string(zipped(t, all)) }
	busy := texts{"mine.txt": ""}
	for name, c := range map[string]struct {
		have, dropped         texts
		paths, said, liftable string
	}{
		"a project folder": {
			have: texts{".buttercup/memory.md": ""}, dropped: project.under("app/"),
			paths: ".claude/skills/pdf/SKILL.md AGENTS.md", said: "the files of app/ are at its root, where the agent reads AGENTS.md and .claude/skills.",
		},
		"a project in a folder in a ZIP": {dropped: texts{"a.zip": zipOf(texts{"x/app/claude.md": "", "__MACOSX/x": ""})}, paths: "claude.md", said: "files of x/app/ are"},
		"a project beside other work": {
			have: busy, dropped: project.under("app/"), liftable: "app",
			paths: "app/.claude/skills/pdf/SKILL.md app/AGENTS.md", said: "only at the root of the workspace, and not in app/.",
		},
		"a project that is also a skill": {dropped: texts{"app/AGENTS.md": "", "app/SKILL.md": pdf}, paths: "AGENTS.md SKILL.md", said: "at its root"},
		"a project with no folder":       {dropped: project, paths: ".claude/skills/pdf/SKILL.md AGENTS.md"},
		"the agent's own folder":         {dropped: texts{".buttercup/AGENTS.md": ""}, paths: ".buttercup/AGENTS.md"},
		"a plain folder":                 {dropped: texts{"img/a.png": ""}, paths: "img/a.png"},
		"two projects": {
			dropped: texts{"a/AGENTS.md": "", "b/AGENTS.md": ""}, paths: "a/AGENTS.md b/AGENTS.md", said: "reads AGENTS.md only at the root of the workspace, and not in a/.",
		},

		"a skill's folder":  {dropped: skill.under("pdf-main/"), paths: installed, said: "Installed the skill pdf in .buttercup/skills/pdf/."},
		"a skill's ZIP":     {have: busy, dropped: texts{"x.zip": zipOf(skill)}, paths: installed, said: "Installed the skill pdf"},
		"a .skill":          {dropped: texts{"x.skill": zipOf(skill.under("pdf/"))}, paths: installed, said: "Installed the skill pdf"},
		"a bare file":       {dropped: texts{"skill.md": "\ufeff" + strings.ReplaceAll(pdf, "\n", "\r\n")}, paths: ".buttercup/skills/pdf/skill.md", said: "Installed the skill pdf"},
		"a name with paths": {dropped: texts{"SKILL.md": strings.Replace(pdf, "pdf", "../../x", 1)}, paths: ".buttercup/skills/x/SKILL.md", said: ".buttercup/skills/x/"},
		"two .skill files": {
			dropped: texts{"a.skill": zipOf(texts{"SKILL.md": unnamed}), "b.SKILL": zipOf(texts{"SKILL.md": unnamed})},
			paths:   ".buttercup/skills/a/SKILL.md .buttercup/skills/b/SKILL.md", said: "skills/a/. Installed the skill b",
		},
		"a broken skill": {dropped: texts{"mine/SKILL.md": "Do it."}, paths: ".buttercup/skills/mine/SKILL.md", said: "cannot be used yet. .buttercup/skills/mine/SKILL.md:1: the front matter"},
		"a skill that is there under another name": {
			have: texts{".buttercup/skills/a/SKILL.md": pdf}, dropped: texts{"SKILL.md": pdf}, paths: ".buttercup/skills/pdf/SKILL.md", said: "another of the same name",
		},
		"two skills of one name":    {dropped: texts{"a/SKILL.md": pdf, "b/SKILL.md": pdf}, paths: "a/SKILL.md b/SKILL.md", said: "a/SKILL.md is not read"},
		"a skill among other files": {dropped: texts{"pdf/SKILL.md": pdf, "a.txt": ""}, paths: "a.txt pdf/SKILL.md", said: "move its folder into .buttercup/skills/."},
		"a skill being worked on":   {have: texts{"SKILL.md": ""}, dropped: texts{"SKILL.md": pdf}, paths: "SKILL.md", said: "SKILL.md is not read as a skill there"},
	} {
		t.Run(name, func(t *testing.T) {
			in, err := drop(c.dropped)
			require.NoError(t, err)
			workspace := vfs.Memory(c.have)
			p := archive.Place(in.Files, workspace)
			require.NoError(t, workspace.Apply(t.Context(), p.Files...))
			assert.Equal(t, strings.Fields(c.paths), slices.Sorted(maps.Keys(textsOf(p.Files))))
			assert.Equal(t, c.liftable, p.Liftable)
			said := strings.Join(p.Remarks(workspace), " ")
			assert.Contains(t, said, c.said)
			assert.Equal(t, c.said == "", said == "", said)
		})
	}
}
