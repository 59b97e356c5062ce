package skill_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/storage/vfs"
)

func TestArgumentsTakeTheirPlaces(t *testing.T) {
	for _, c := range [][3]string{
		{"$ARGUMENTS|$ARGUMENTS[1]|$0", `"hello world" second`, `"hello world" second|second|hello world`},
		{"$0|$1|$2|$3|$4", `'a b' --to="c d" “e f” g\ h ''`, "a b|--to=c d|e f|g h|"},
		{"$0|$1|$2|$3", `don't touch Léa's C:\new`, `don't|touch|Léa's|C:\new`},
		{"$0 $2 $ARGUMENTS[2] $10", "a", "a $2 $ARGUMENTS[2] $10"},
		{"$issue on $branch, $issues", "7", "7 on , $issues"},
		{`\$1.00 \$ARGUMENTS \$issue \$HOME \\$1`, "a b", `$1.00 $ARGUMENTS $issue \$HOME \\b`},
		{"$0 $1", "$1 $ARGUMENTS", "$1 $ARGUMENTS"},
		{"Run ${CLAUDE_SKILL_DIR}/a in ${CLAUDE_PROJECT_DIR} for $5", "x", "Run here/a in . for $5\n\nArguments: x"},
		{"awk '{print $1}' $ARGUMENTS", "", "awk '{print $1}' "},
	} {
		s := skill.Skill{Body: c[0], Folder: "here", Arguments: []string{"issue", "branch"}}
		assert.Equal(t, c[2], s.Instructions(c[1]), c[0])
	}
}

func TestFrontMatterForCommands(t *testing.T) {
	skills, problems := skill.Load(vfs.Memory(map[string]string{
		".claude/skills/a/SKILL.md": "---\ndescription: A\narguments: [issue, branch]\nargument-hint: [issue]\nuser-invocable: false\n---\nFix $issue.",
		".claude/skills/b/SKILL.md": "---\ndescription: B\narguments: issue branch\nargument-hint: [issue] [branch]\n---\nOn $branch.",
		".claude/skills/c/SKILL.md": "---\ndescription: C\narguments:\n  - name: issue\n    required: true\n---\nFix $issue.",
	}))
	require.Empty(t, problems)
	assert.Equal(t, []any{"Fix 7.", "[issue]", true}, []any{skills[0].Instructions("7 main"), skills[0].Hint, skills[0].ModelOnly})
	assert.Equal(t, []any{"On main.", "[issue] [branch]", false}, []any{skills[1].Instructions("7 main"), skills[1].Hint, skills[1].ModelOnly})
	assert.Equal(t, "Fix $issue.", skills[2].Instructions(""), "another agent's form of a key is no fault")
}

func TestTheCatalogueHoldsTheLongestDescriptionThatClaudeCodeDoes(t *testing.T) {
	s := skill.Skill{Name: "long", Description: strings.Repeat("d", 1024), WhenToUse: strings.Repeat("w", 512)}
	assert.Contains(t, skill.Catalogue([]skill.Skill{s}), s.WhenToUse+"\n")
}
