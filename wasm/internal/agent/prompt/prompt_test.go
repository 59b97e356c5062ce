package prompt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/prompt"
)

func TestLongMemoryKeepsItsNewestLines(t *testing.T) {
	var facts []string
	for i := range 70 {
		facts = append(facts, fmt.Sprintf("fact %d", i+1))
	}
	rest := prompt.Build("", false, profile.Profile{
		Memory: profile.Text{Text: "first\n" + strings.Repeat("é", prompt.MaxRule) + "\nnewest"},
		Layers: []profile.Text{{Name: "tea", Text: strings.Join(facts, "\n")}, {Name: "whole", Text: strings.Join(facts[:60], "\n")}},
	}, nil).Rest
	assert.NotContains(t, rest[0].Text, "first")
	assert.True(t, strings.HasSuffix(rest[0].Text, "é\nnewest"))
	assert.Equal(t, "# Memory: tea\n\n[The oldest part is left out. For all 70 lines, call memory_recall with the name \"tea\".]\n"+strings.Join(facts[10:], "\n"), rest[1].Text)
	assert.Equal(t, "# Memory: whole\n\n"+strings.Join(facts[:60], "\n"), rest[2].Text)
}
