// Package ollama speaks Ollama's own POST /api/chat. Ollama also copies chat
// completions, but only this route can set the context window, and the default
// window drops the start of a long prompt without a word.
//
// Every client has two halves: request.go spells a conversation in the
// vendor's JSON, and this file reads the streamed answer into a wire.Reply.
package ollama

import (
	"context"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Client is an llm.Model served by Ollama.
type Client struct {
	target  wire.Target
	think   wire.ReasoningFallback[any]
	order   wire.TurnOrder
	tools   wire.Tools
	history wire.History[wire.Items]
}

// New returns a client that runs the model with a window of target.Info.Window tokens.
func New(target wire.Target) *Client { return &Client{target: target} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := decoder{reply: reply, reasoning: reply.Open(llm.ReasoningPart), text: reply.Open(llm.TextPart)}
	err := c.think.Try(req.Effort, c.thinkSettings(req.Effort), func(think any) error {
		for {
			if err := c.target.Stream(ctx, "/api/chat", c.encode(req, think), d.handle); !c.order.Learn(err) {
				return err
			}
		}
	})
	if err != nil && d.addInvalidCall(err.Error()) {
		err = nil
	}
	return reply.Finish(err)
}

// chunk is one line of the answer:
//
//	{"message":{"thinking":"A file is wanted."},"done":false}
//	{"message":{"tool_calls":[{"function":{"name":"write","arguments":{"path":"a.js"}}}]},"done":false}
//	{"message":{},"done":true,"done_reason":"stop","prompt_eval_count":812,"eval_count":31}
type chunk struct {
	Message    message `json:"message"`
	Done       bool    `json:"done"`
	DoneReason string  `json:"done_reason"`
	Input      int     `json:"prompt_eval_count"`
	Cached     int     `json:"prompt_eval_cached_count"`
	Output     int     `json:"eval_count"`
}

type decoder struct {
	reply           *wire.Reply
	reasoning, text *wire.Block
}

func (d decoder) handle(event []byte) error {
	var c chunk
	if err := wire.Decode(event, &c); err != nil {
		return err
	}
	d.reasoning.Add(c.Message.Thinking)
	d.text.Add(c.Message.Content)
	for _, call := range c.Message.ToolCalls { // calls arrive whole
		d.reply.OpenCall(call.ID, call.Function.Name).Add(string(call.Function.Arguments))
	}
	if !c.Done {
		return nil
	}
	d.reply.Usage = llm.Usage{Input: c.Input, Cached: c.Cached, Output: c.Output}
	d.reply.Stop = llm.StopEnd
	if c.DoneReason == "length" {
		d.reply.Stop = llm.StopLength
	}
	return wire.ErrDone
}

// addInvalidCall reads the error that Ollama sends in place of a call whose arguments are not JSON:
//
//	llama-server returned invalid tool call arguments for "write": unexpected end of JSON input
//
// As a broken call it gets a result that tells the model what to change. The same request again would not.
func (d decoder) addInvalidCall(message string) bool {
	_, rest, _ := strings.Cut(message, `invalid tool call arguments for "`)
	name, reason, found := strings.Cut(rest, `": `)
	if !found {
		return false
	}
	d.reply.OpenCall("", name).Add("(" + reason + ")")
	d.reply.Stop = llm.StopEnd
	if strings.HasPrefix(reason, "unexpected end") {
		d.reply.Stop = llm.StopLength
	}
	return true
}
