package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
)

const smallWindow = 8192

var errCompactionOff = errors.New("automatic compaction is off")

// smallHost compacts for real, and its model refuses what does not fit smallWindow.
type smallHost struct {
	*host
	autoCompact bool
	accepted    []string // the requests of the loop, as JSON
	refused     int
}

func newSmallHost(window int, autoCompact bool, log ...llm.Message) *smallHost {
	h := &smallHost{host: newHost(says("Fine.")), autoCompact: autoCompact}
	h.log, h.step.Model, h.step.Window = slices.Clone(log), h, window
	h.step.Request.System = []string{strings.Repeat("rule ", 800)}
	return h
}

func (h *smallHost) Len() int { return len(h.log) }
func (h *smallHost) Messages(from, to int) ([]llm.Message, error) {
	return slices.Clone(h.log[from:to]), nil
}

func (h *smallHost) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if compact.Overhead(req)+compact.Estimate(req.Messages...) > smallWindow {
		h.refused++
		return llm.Message{}, &llm.Error{Fault: llm.TooLong, Message: "too long"}
	}
	if len(req.System) == 1 && req.System[0] == "Summarise." {
		return llm.Say(llm.Assistant, "The gist."), nil
	}
	sent, err := json.Marshal(llm.Repair(req.Messages, llm.Origin{}))
	if err != nil {
		return llm.Message{}, err
	}
	h.accepted = append(h.accepted, string(sent))
	return h.host.Stream(ctx, req, emit)
}

func (h *smallHost) Prepare(context.Context) (agent.Step, error) {
	c, err := compact.Load(h)
	h.step.Request.Messages = c.Messages
	return h.step, err
}

func (h *smallHost) Shrink(ctx context.Context) error {
	if !h.autoCompact {
		return errCompactionOff
	}
	outcome, err := compact.Job{
		Log: h, Limit: compact.Threshold(120_000, h.step.Window), Window: h.step.Window, Instructions: "Summarise.",
		Complete: func(ctx context.Context, req llm.Request) (llm.Message, error) { return h.Stream(ctx, req, nil) },
	}.Run(ctx)
	if err == nil {
		h.log = append(h.log, outcome.Summary)
	}
	return err
}

func (h *smallHost) send(t *testing.T, line string) error {
	h.log = append(h.log, llm.Say(llm.User, line))
	_, err := agent.Run(t.Context(), h, 5)
	return err
}

func (h *smallHost) last() string { return h.accepted[len(h.accepted)-1] }

func eachSetting(t *testing.T, test func(t *testing.T, window int, autoCompact bool)) {
	for _, window := range []int{smallWindow, 0, 200_000} { // known, unknown and wrong
		for _, autoCompact := range []bool{true, false} {
			t.Run(fmt.Sprint("window ", window, ", autoCompact ", autoCompact), func(t *testing.T) { test(t, window, autoCompact) })
		}
	}
}

func paste(bytes int) string { return "START " + strings.Repeat("é line ", bytes/8) + " END" }

func TestAMessageThatIsTooLongFailsAloneAndSaysWhy(t *testing.T) {
	eachSetting(t, func(t *testing.T, window int, autoCompact bool) {
		h := newSmallHost(window, autoCompact)
		require.NoError(t, h.send(t, "Hello."))
		for range 2 {
			err := h.send(t, paste(40_000))
			require.ErrorIs(t, err, agent.ErrMessageTooLong)
			assert.Equal(t, llm.TooLong, llm.FaultOf(err))
		}
		assert.Len(t, h.accepted, 1, "the model must not act on a part of what it was just asked")
		for _, line := range []string{"Never mind.", "And now?"} {
			require.NoError(t, h.send(t, line))
			assert.Contains(t, h.last(), line)
		}
	})
}

func TestNoStoredMessageBlocksAChat(t *testing.T) {
	user, reply := func(text string) llm.Message { return llm.Say(llm.User, text) }, llm.Say(llm.Assistant, "Yes.")
	kind := func(kind llm.Kind, m llm.Message) llm.Message { m.Kind = kind; return m }
	huge, write := paste(40_000), calling(`write {"content":"`+paste(40_000)+`"}`)
	write.Role = llm.Assistant
	read := calling("read {}")
	read.Role = llm.Assistant
	picture := llm.Part{Type: llm.ImagePart, Image: &llm.Image{Data: []byte{1}}}
	summary := kind(llm.Summary, user("The gist. "+huge))
	summary.Keep = 1
	for name, log := range map[string][]llm.Message{
		"a first paste":             {user(huge)},
		"and the lines that failed": {user(huge), user("Hello?"), user("Continue.")},
		"a paste of 4 MB":           {user("Hi."), reply, user(paste(4_000_000))},
		"ten pastes":                slices.Repeat([]llm.Message{user(huge)}, 10),
		"pastes that fit alone":     {user(paste(15_000)), user(paste(15_100)), user(paste(15_200))},
		"one for a larger model":    {user(huge), reply},
		"one inside a summary":      {user(huge), summary},
		"steering":                  {user("Hi."), reply, kind(llm.Steer, user(huge))},
		"pictures":                  {{Role: llm.User, Parts: slices.Repeat([]llm.Part{picture}, 8)}},
		"a reply":                   {user("Hi."), llm.Say(llm.Assistant, huge)},
		"a call":                    {user("Hi."), write, llm.Answer(llm.Result{CallID: "c0", Text: "ok"}), reply},
		"a result":                  {user("Hi."), read, llm.Answer(llm.Result{CallID: "c0", Text: huge})},
	} {
		t.Run(name, func(t *testing.T) {
			size := compact.Estimate(log...)
			eachSetting(t, func(t *testing.T, window int, autoCompact bool) {
				h := newSmallHost(window, autoCompact, log...)
				for _, line := range []string{"Next.", "And the next."} {
					require.NoError(t, h.send(t, line))
					assert.Contains(t, h.last(), line)
					assert.Regexp(t, `too long for the context window|The gist`, h.last())
				}
				assert.Equal(t, size, compact.Estimate(h.log[:len(log)]...), "the log keeps it whole")
			})
		})
	}
}

func TestAShortenedMessageKeepsItsEndsAndItsBytesAndTheUserIsTold(t *testing.T) {
	for window, refused := range map[int]int{smallWindow: 0, 0: 1} {
		h := newSmallHost(window, false, llm.Say(llm.User, paste(40_000)))
		h.script = []turn{calls("read {}"), says("Fine.")}
		require.NoError(t, h.send(t, "Next."))
		assert.Regexp(t, `START .*left out here.* END`, h.accepted[0])
		assert.True(t, strings.HasPrefix(h.accepted[1], strings.TrimSuffix(h.accepted[0], "]")), "the prompt cache holds")
		assert.Equal(t, refused, h.refused)
		notices := slices.DeleteFunc(h.events, func(e agent.Event) bool {
			piece, _ := e.(agent.Streamed)
			return piece.Type != llm.NoticeDelta
		})
		assert.Len(t, notices, 1)
	}
}

func TestAMessageThatFitsIsSentWhole(t *testing.T) {
	eachSetting(t, func(t *testing.T, window int, autoCompact bool) {
		h := newSmallHost(window, autoCompact)
		require.NoError(t, h.send(t, paste(18_000)))
		require.NoError(t, h.send(t, "Now sort it."))
		assert.Contains(t, h.last(), paste(18_000))
	})
}

func TestAChatThatIsMerelyLongIsLeftToCompaction(t *testing.T) {
	exchange := []llm.Message{llm.Say(llm.User, paste(3000)), llm.Say(llm.Assistant, paste(3000))}
	h := newSmallHost(smallWindow, false, slices.Repeat(exchange, 5)...)
	require.ErrorIs(t, h.send(t, "Next."), errCompactionOff)
	assert.Equal(t, 1, h.refused)
}
