package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

func TestCallsRunInOrderUntilTheModelAnswers(t *testing.T) {
	h := newHost(calls(`read {"path":"a"}`, `write {"path":"b"}`), calls(`navigate {}`), says("Done."))
	assert.Equal(t, "Done.", h.finish(t))
	assert.Equal(t, []string{"read {a 0}", "write {b 0}", "navigate { 0}"}, h.ran)
	assert.Equal(t, []string{"write", "navigate"}, h.approved)
}

func TestTheStepLimitEndsARequest(t *testing.T) {
	h := newHost(calls(`read {}`))
	h.onRun = func(string) string { return strconv.Itoa(len(h.ran)) }
	_, err := h.run(t.Context(), t)
	require.ErrorIs(t, err, agent.ErrMaxSteps)
	assert.Len(t, h.ran, 20)
}

func TestAMessageThatArrivesDuringTheLastReplyIsAnswered(t *testing.T) {
	h := newHost(says("Done."), says("That too."))
	h.steering = []llm.Message{llm.Say(llm.User, "Also this.")}
	assert.Equal(t, "That too.", h.finish(t))
	assert.Equal(t, "Also this.", h.log[1].Text())
}

func TestACallThatCannotRunGetsAResultThatSaysWhy(t *testing.T) {
	broken := calling(`write {}`)
	broken.Parts[0].Call.Broken = `{"path": "a`
	long := calling(`write {}`)
	long.Parts[0].Call.Broken = `{"content": "` + strings.Repeat("a", 3000)
	for why, reply := range map[string]llm.Message{
		`there is no tool "launch"`: calling(`launch {}`),
		"limit":                     calling(`read {"limit":"many"}`),
		"in double quotes":          broken,
		"in parts with append":      long,
		"the user said no":          calling(`write {}`),
	} {
		h := newHost(replies(reply, nil), says("I see."))
		h.denial = errors.New("the user said no")
		h.finish(t)
		assert.Empty(t, h.ran, why)
		assert.True(t, h.results()[0].IsError, why)
		assert.Contains(t, h.results()[0].Text, why)
	}
}

func TestANearMissPassesTheSameGateUnlessStrict(t *testing.T) {
	for _, written := range []string{
		`Write {"file_path":"a","limit":"5"}`,
		`use_tool {"name":"write_file","arguments":"{\"path\":\"a\",\"limit\":5}"}`,
	} {
		h := newHost(calls(written), says("Done."))
		h.step.Tools.Lean = true
		h.finish(t)
		assert.Equal(t, [][]string{{"write"}, {"write {a 5}"}}, [][]string{h.approved, h.ran}, written)

		h = newHost(calls(written), says("Done."))
		h.step.Tools.Lean, h.step.Tools.Strict = true, true
		h.finish(t)
		assert.Empty(t, h.ran, written)
	}
}

func TestTheCallThatTheOutputLimitCutIsNotRun(t *testing.T) {
	reply := calling(`write {"path":"whole"}`, `write {"path":"looks whole"}`)
	reply.Stop = llm.StopLength
	h := newHost(replies(reply, nil), says("Done."))
	h.finish(t)
	assert.Equal(t, []string{"write {whole 0}"}, h.ran)
	assert.Regexp(t, "cut off by the output limit.*append", h.results()[1].Text)
}

func TestAToolThatPanicsFailsOnlyItsCall(t *testing.T) {
	h := newHost(calls(`read {}`), says("Done."))
	h.onRun = func(string) string { panic("boom") }
	assert.Equal(t, "Done.", h.finish(t))
	assert.Contains(t, h.results()[0].Text, "boom")
}

func TestAResultIsCutToTheWindowAndSaysSo(t *testing.T) {
	h := newHost(calls(`read {}`), says("Done."))
	h.step.Limit = tool.LimitFor(8192)
	h.onRun = func(string) string { return strings.Repeat("a line\n", 1000) }
	h.finish(t)
	assert.LessOrEqual(t, len(h.results()[0].Text), 4096)
	assert.Regexp(t, `a line\n\[Cut: this is \d+ of 7000 bytes`, h.results()[0].Text)
}

func TestStopAnswersTheRunningCallAndThoseBehindIt(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	pressed := errors.New("STOP")
	h := newHost(calls(`read {}`, `write {}`))
	h.onRun = func(string) string { stop(pressed); return "" }
	_, err := h.run(ctx, t)
	require.ErrorIs(t, err, pressed)
	assert.Len(t, h.ran, 1)
	for _, result := range h.results() {
		assert.Contains(t, result.Text, "stopped")
	}
}

func TestACallThatItsValidatorRefusesIsNotPutToTheUser(t *testing.T) {
	h := newHost(calls(`write {"limit":0}`), says("Done."))
	for i := range h.step.Tools.Tools {
		h.step.Tools.Tools[i].Validator = func(context.Context, *tool.Schema, json.RawMessage) error { return errors.New("limit is too low") }
	}
	h.finish(t)
	assert.Contains(t, h.results()[0].Text, "limit is too low. Expected arguments: {")
	assert.Empty(t, h.approved)
	assert.Empty(t, h.ran)
}
