package agent_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent"
)

// nudges has one character for each result: ! if it carries the nudge.
func (h *host) nudges() string {
	var marks strings.Builder
	for _, result := range h.results() {
		marks.WriteString(map[bool]string{false: ".", true: "!"}[strings.Contains(result.Text, "Repeating it will not help")])
	}
	return marks.String()
}

func TestARepeatedCallIsNudgedAtTheThirdAndStoppedAtTheFifth(t *testing.T) {
	h := newHost(calls(`read {"path":"a","limit":1}`), calls(`read { "limit": 1, "path": "a" }`))
	_, err := h.run(t.Context(), t)
	require.ErrorIs(t, err, agent.ErrStuck)
	assert.Equal(t, "..!!!", h.nudges())
	assert.Equal(t, "the same for the 3rd time", h.results()[2].Display.Summary)
}

func TestACycleOfTwoCallsIsNoticed(t *testing.T) {
	h := newHost(calls(`read {}`, `write {}`))
	_, err := h.run(t.Context(), t)
	require.ErrorIs(t, err, agent.ErrStuck)
	assert.Equal(t, ".....!!!!!", h.nudges())
}

func TestAnotherCallOrAnotherResultStartsTheCountAgain(t *testing.T) {
	a := slices.Repeat([]turn{calls(`read {"path":"a"}`)}, 4)
	h := newHost(slices.Concat(a, []turn{calls(`read {"path":"b"}`)}, a, []turn{says("Done.")})...)
	h.finish(t)
	assert.Equal(t, "..!!...!!", h.nudges())

	h = newHost(slices.Concat(a, a, []turn{says("Done.")})...)
	h.onRun = func(string) string { return strconv.Itoa(len(h.ran)) }
	h.finish(t)
	assert.Equal(t, "........", h.nudges())
}

func TestNavigateMayRepeatHoweverItIsCalled(t *testing.T) {
	for _, written := range []string{`navigate {}`, `functions.Navigate {}`, `use_tool {"name":"navigate","arguments":{}}`} {
		h := newHost(append(slices.Repeat([]turn{calls(written)}, 6), says("Won."))...)
		h.step.Tools.Lean = true
		assert.Equal(t, "Won.", h.finish(t), written)
		assert.Len(t, h.ran, 6, written)
		assert.Equal(t, "......", h.nudges(), written)
	}
}

func TestAskingAboutNavigateOverAndOverIsStillARepeat(t *testing.T) {
	h := newHost(calls(`use_tool {"name":"navigate"}`))
	h.step.Tools.Lean = true
	_, err := h.run(t.Context(), t)
	require.ErrorIs(t, err, agent.ErrStuck)
}
