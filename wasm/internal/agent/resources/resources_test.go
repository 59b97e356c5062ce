package resources

import (
	"io/fs"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryModeHandsOverToEveryOther(t *testing.T) {
	require.Equal(t, []string{"general", "agent-builder", "data-viz", "game-dev", "slides"}, Modes())
	for _, name := range Modes() {
		text, ok := Mode(name)
		require.True(t, ok)
		assert.Less(t, len(text), 2000, name)
		assert.Contains(t, text, "set_mode first", name)
		for _, other := range Modes() {
			assert.Contains(t, text, other, name)
		}
	}
}

func TestPromptsLeaveRoomForWork(t *testing.T) {
	system, err := fs.ReadFile(Template("agent"), "prompts/system.md")
	require.NoError(t, err)
	env, err := fs.ReadFile(Template("agent"), "prompts/env.md")
	require.NoError(t, err)
	assert.Less(t, len(system)+len(env), 2200)
	assert.LessOrEqual(t, len(Prompt("lean")), 900)
}

func TestUnknownNamesFindNothing(t *testing.T) {
	for _, name := range []string{"", ".", "nope", "../prompts/lean", "agent/prompts"} {
		_, ok := Mode(name)
		assert.False(t, ok, name)
		assert.Nil(t, Template(name), name)
		assert.Nil(t, Scaffold(name), name)
		_, ok = Note(name)
		assert.False(t, ok, name)
	}
}

func TestEveryScaffoldHasAPageAndANote(t *testing.T) {
	require.Equal(t, []string{"blocks-ai", "chart", "esm-sdk", "game", "react", "slides", "vanilla"}, Scaffolds())
	folders, err := scaffolds.ReadDir("scaffolds")
	require.NoError(t, err)
	assert.Len(t, folders, len(Scaffolds()))
	fileName := regexp.MustCompile(`[\w/-]+\.(?:html|css|csv|tsx?|js)\b`)
	packageNames := []string{"pixi.js", "chart.js"}
	for _, name := range Scaffolds() {
		note, _ := Note(name)
		assert.Contains(t, note, "index.html", name)
		for _, file := range fileName.FindAllString(note, -1) {
			held := slices.ContainsFunc(Scaffold(name), func(f File) bool { return f.Path == file })
			assert.True(t, held || slices.Contains(packageNames, file), "the note on %s names %s", name, file)
		}
	}
}

func TestModesNameEveryScaffold(t *testing.T) {
	var all string
	for _, name := range Modes() {
		text, _ := Mode(name)
		assert.Contains(t, text, "Check before you report", name)
		all += text
	}
	for _, name := range Scaffolds() {
		assert.Contains(t, all, "`"+name+"`")
	}
}
