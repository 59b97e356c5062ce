package llm_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
)

func here() llm.Origin { return llm.Origin{Provider: "here", Model: "m"} }

func call(id, name, args string) llm.Part {
	return llm.Part{Type: llm.CallPart, Call: &llm.Call{ID: id, Name: name, Args: json.RawMessage(args)}}
}

func reply(parts ...llm.Part) llm.Message {
	return llm.Message{Role: llm.Assistant, Origin: here(), Parts: parts}
}

func result(id, text string) llm.Message { return llm.Answer(llm.Result{CallID: id, Text: text}) }

// outline writes a history on one line.
func outline(history []llm.Message) string {
	var turns []string
	for _, m := range history {
		turn := string(m.Role) + ":"
		for _, p := range m.Parts {
			switch {
			case p.Call != nil:
				turn += " " + p.Call.Name + string(p.Call.Args)
			case p.Result != nil:
				words, _, _ := strings.Cut(p.Result.Text, ":")
				turn += " [" + words + "]"
			default:
				turn += " " + p.Text + string(p.Replay)
			}
		}
		turns = append(turns, turn)
	}
	return strings.Join(turns, " | ")
}

func TestRepair(t *testing.T) {
	ask, words := llm.Say(llm.User, "Go."), llm.Part{Type: llm.TextPart, Text: "So."}
	thought := llm.Part{Type: llm.ReasoningPart, Text: "Hm.", Replay: json.RawMessage("1")}
	foreign, aborted := reply(thought, words), reply(thought, words, call("a", "read", "{}"))
	foreign.Origin.Model, aborted.Stop = "other", llm.StopAborted
	for want, log := range map[string][]llm.Message{
		"user: Continue.": {llm.Say(llm.User, " "), result("a", "orphan")},
		"user: Go. Go.":   {ask, reply(thought), ask},
		"user: Go. | assistant: Hm.1 So. | user: Go.":        {ask, reply(thought, words, thought), ask},
		"user: Go. | assistant: So. | user: Go.":             {ask, foreign, ask},
		"user: Go. | assistant: So. | user: Continue.":       {ask, aborted},
		"user: Go. | assistant: a_b{} | tool: [(no output)]": {ask, reply(call("a", "a.b", `["x"]`)), result("a", "")},
		"user: Go. | assistant: read{} list{} | tool: [This call has no result] [B] | user: Go.": {
			ask, reply(call("a", "read", "{}"), call("b", "list", "{}")), ask, result("b", "B"),
		},
		"user: Go. | assistant: read{} list{} | tool: [1] [2]": {
			ask, reply(call("a", "read", "{}"), call("a", "list", "{}")), result("a", "1"), result("a", "2"),
		},
		`user: Go. | assistant: write{"a":"<b>\\u003c"} | tool: [ok]`: {
			ask, reply(call("a", "write", `{ "a": "\u003cb\u003e\\u003c" }`)), result("a", "ok"),
		},
	} {
		assert.Equal(t, want, outline(llm.Repair(log, here())))
	}
}

// anyLog is what STOP, crashes, odd servers and changes of vendor might leave.
func anyLog(r *rand.Rand) []llm.Message {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	id := func() string { return pick("a", "b", "", "an id that is far too long for some vendors!") }
	var log []llm.Message
	for range r.IntN(14) {
		m := reply()
		m.Origin.Model, m.Stop = pick("m", "other"), llm.Stop(pick("end", "end", "aborted"))
		for range r.IntN(4) {
			said := llm.Part{Type: llm.PartType(pick("text", "reasoning")), Text: pick("", " ", "words")}
			m.Parts = append(m.Parts, []llm.Part{said, call(id(), pick("read", "", "a b"), pick("{}", "", "[]", `{"a":`))}[r.IntN(2)])
		}
		log = append(log, []llm.Message{m, llm.Say(llm.User, pick("", "Go.")), result(id(), pick("", "ok"))}[r.IntN(3)])
	}
	return log
}

func requireAcceptable(t *testing.T, history []llm.Message) {
	t.Helper()
	require.Equal(t, llm.User, history[0].Role)
	var open, used []string
	for i, m := range history {
		require.NotEmpty(t, m.Parts)
		require.True(t, i == 0 || m.Role != history[i-1].Role, outline(history))
		var answered []string
		for _, p := range m.Parts {
			if p.Result != nil {
				require.NotEmpty(t, p.Result.Text)
				answered = append(answered, p.Result.CallID)
			}
		}
		require.Equal(t, open, answered)
		open = nil
		for _, c := range m.Calls() {
			require.NotContains(t, used, c.ID)
			require.NoError(t, json.Unmarshal(c.Args, &map[string]any{}))
			require.Regexp(t, `^[\w-]+$`, c.Name)
			if m.Origin != here() {
				require.Regexp(t, `^[a-z0-9]{9}$`, c.ID)
			}
			open, used = append(open, c.ID), append(used, c.ID)
		}
	}
	require.NotEqual(t, llm.Assistant, history[len(history)-1].Role)
}

func TestAnyLogBecomesAnAcceptableHistoryAndIsLeftAsItWas(t *testing.T) {
	for seed := range uint64(1000) {
		log := anyLog(rand.New(rand.NewPCG(seed, 0)))
		requireAcceptable(t, llm.Repair(log, here()))
		require.Equal(t, anyLog(rand.New(rand.NewPCG(seed, 0))), log)
	}
}

func TestWhatWasSentIsThePrefixOfWhatIsSentNext(t *testing.T) {
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 1))
		log := anyLog(r)
		grown := slices.Concat(log, []llm.Message{reply(call("a", "read", "{}"))}, anyLog(r))
		sent := llm.Repair(log, here())
		require.Equal(t, sent, llm.Repair(grown, here())[:len(sent)], "seed %d", seed)
	}
}
