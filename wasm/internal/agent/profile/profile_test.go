package profile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

func holding(name, text string) vfs.FS {
	return vfs.Memory(map[string]string{profile.Folder + "/" + name: text})
}

func TestConfigReadsTheSameHoweverItIsTyped(t *testing.T) {
	want := profile.Config{Agent: "owl", Effort: llm.EffortLow, MaxIterations: 12, Duty: profile.Duty{Interval: 60, Description: "Look"}}
	for name, text := range map[string]string{
		"config.yaml": "agent: owl\nthinking_effort: low\nmax_iterations: 12\nduty:\n  interval: 60\n  description: Look\nother: kept\n",
		"Config.YAML": "\ufeff---\r\nAgent: owl\r\nThinking-Effort: LOW\r\nthinking: 'true'\r\nmax_iterations: \"12\"\r\nduty: {interval: '60', description: Look}",
	} {
		got, problems := profile.LoadConfig(holding(name, text))
		assert.Empty(t, problems, name)
		assert.Equal(t, want, got, name)
	}
}

func TestAWrongKeyIsNamedAndTheOthersCount(t *testing.T) {
	got, problems := profile.LoadConfig(holding("config.yaml", "model: m\nmax_iterations: 0\nduty: daily\n"))
	assert.Equal(t, profile.Config{Agent: "agent", Model: profile.Choice{Model: "m"}}, got)
	assert.Regexp(t, `config.yaml:2: max_iterations .*config.yaml:3: `, fmt.Sprint(problems))
}

func TestToolsMdIsAListAsPeopleTypeOne(t *testing.T) {
	names, problems := profile.Tools(holding("tools.md", "# Tools\r\n\r\n- `Read`\r\n1. grep, list # to look\r\nnever use write\r\n"), toolbox.Names())
	assert.Equal(t, []string{"read", "grep", "list"}, names)
	require.Len(t, problems, 1)
	assert.ErrorContains(t, problems[0], "tools.md:5")
}

func TestSetKeyKeepsEveryOtherLine(t *testing.T) {
	got, err := profile.SetKey("c", "# mine\nduty:\n  interval: 5\nunknown: [1]", "duty", "{interval: 9}")
	require.NoError(t, err)
	assert.Equal(t, "# mine\nduty: {interval: 9}\nunknown: [1]\n", got)
	_, err = profile.SetKey("c", "{a: 1}", "duty", "2")
	assert.ErrorContains(t, err, "by hand")
}

func TestEveryBuiltInTemplateMakesASoundSession(t *testing.T) {
	for _, template := range (profile.Templates{}).List() {
		changes, err := template.Session()
		require.NoError(t, err)
		files := vfs.Memory(nil)
		require.NoError(t, files.Apply(t.Context(), changes...))
		agent := profile.Load(files)
		_, unknown := profile.Tools(files, toolbox.Names())
		assert.Empty(t, append(agent.Problems, unknown...))
		assert.Equal(t, template.Name, agent.Agent)
		assert.Contains(t, agent.Task.Text, "{task}")
	}
}

func TestAProjectWithACoreFolderIsNoButterflySession(t *testing.T) {
	_, _, ok := profile.FromButterfly([]vfs.Change{{Path: "app/core/system.md"}, {Path: "app/core/main.js"}})
	assert.False(t, ok)
}
