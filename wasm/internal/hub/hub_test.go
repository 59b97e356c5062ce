package hub

import (
	"io/fs"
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
	}
}
