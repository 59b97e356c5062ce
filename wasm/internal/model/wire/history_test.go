package wire_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire/wiretest"
)

// conversation changes a request in every way that a chat can between two steps.
type conversation struct {
	*rand.Rand
	llm.Request
}

func (c *conversation) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c *conversation) pictures() []llm.Image {
	return [][]llm.Image{nil, nil, {{MediaType: "image/png", Data: []byte(c.pick("", "one", "two"))}}}[c.IntN(3)]
}

func (c *conversation) result(id string) llm.Message {
	return llm.Answer(llm.Result{CallID: id, Text: c.pick("", "ok", "<é>\xff"), IsError: c.IntN(4) == 0, Images: c.pictures()})
}

// spoiled is a reply of the model's own, perhaps as STOP or another model would have left it.
func (c *conversation) spoiled(m llm.Message) llm.Message {
	m.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(llm.Part) bool { return c.IntN(5) == 0 })
	for i, p := range m.Parts {
		if p.Call != nil {
			m.Parts[i].Call = &llm.Call{ID: c.pick("a", "b", "c", ""), Name: c.pick("read", "a b"), Args: json.RawMessage(c.pick(`{"a": "<"}`, "{}", "[]")), Broken: c.pick("", "", "{")}
		}
	}
	m.Origin.Model, m.Stop = c.pick("m", "m", "m", "other"), llm.Stop(c.pick("end", "end", "end", "aborted"))
	return m
}

func (c *conversation) change(reply llm.Message) {
	c.Messages, c.Effort = slices.Clone(c.Messages), llm.Effort(c.pick("", "low"))
	switch at := c.IntN(len(c.Messages) + 1); c.IntN(16) {
	case 0:
		c.Messages = c.Messages[:at]
	case 1:
		c.Messages = c.Messages[at:]
	case 2:
		c.Messages = slices.Insert(c.Messages, at, c.result(c.pick("a", "b")))
	case 3:
		if at < len(c.Messages) && c.Messages[at].Role == llm.Assistant {
			c.Messages[at] = c.spoiled(c.Messages[at])
		} else if at < len(c.Messages) && c.Messages[at].Role == llm.Tool {
			c.Messages[at] = c.result(c.Messages[at].Parts[0].Result.CallID)
		}
	case 4:
		c.System = []string{c.pick("", "Base.", "Other."), c.pick("", "Rules.")}
	case 5:
		spec := llm.ToolSpec{Name: c.pick("read", "list"), Description: c.pick("A.", "B."), Schema: json.RawMessage(c.pick(`{"type": "object"}`, "{}"))}
		c.Tools = slices.Repeat([]llm.ToolSpec{spec}, c.IntN(3))
	case 6, 7:
		m := llm.Say(llm.User, c.pick("", "Go.", "More."))
		for _, image := range c.pictures() {
			m.Parts = append(m.Parts, llm.Part{Type: llm.ImagePart, Image: &image})
		}
		c.Messages = append(c.Messages, m)
	default:
		m := c.spoiled(reply)
		c.Messages = append(c.Messages, m)
		for _, call := range m.Calls() {
			if c.IntN(6) > 0 {
				c.Messages = append(c.Messages, c.result(call.ID))
			}
		}
	}
}

// The digests are of what the clients sent when each encoded every request whole. Change one only with its format.
func TestAClientSendsTheSameBytesWhateverItSentBefore(t *testing.T) {
	digests := map[format]string{
		"anthropic": "8d159ae57852b407",
		"chat":      "e8ec5ab71de98bff",
		"gemini":    "7f52d30814a422db",
		"ollama":    "982ae9e333b224c3",
		"responses": "db304da915c594cd",
	}
	eachFormat(t, func(t *testing.T, f format) {
		all := sha256.New()
		for seed := range uint64(12) {
			server := wiretest.Serve(wiretest.Answer{Body: string(f.sample(t))})
			used, c := f.client(server), conversation{rand.New(rand.NewPCG(seed, 1)), wiretest.Request()}
			for step := range 40 {
				reply, err := used.Stream(t.Context(), c.Request, nil)
				require.NoError(t, err)
				sent := server.Sent("")
				fresh, err := f.client(server).Stream(t.Context(), c.Request, nil)
				require.NoError(t, err)
				require.Equal(t, server.Sent(""), sent, "seed %d, step %d", seed, step)
				require.Equal(t, fresh.Origin, reply.Origin)
				all.Write([]byte(sent + reply.Origin.Prefix))
				c.change(reply)
			}
		}
		require.Equal(t, digests[f], hex.EncodeToString(all.Sum(nil)[:8]))
	})
}
