// Package chat speaks POST /chat/completions, the format that most servers
// copy and no two copy alike.
package chat

import (
	"context"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Quirks is how one server departs from the common format.
type Quirks struct {
	Dialect Dialect
	// NeedsReasoning is for servers that refuse a turn with calls unless it has
	// reasoning_content, even when another model wrote that turn.
	NeedsReasoning bool
	// CacheControlFor is the prefix of the models that cache a prompt only when asked to.
	CacheControlFor string
}

// Client is an llm.Model behind chat completions.
type Client struct {
	target wire.Target
	quirks Quirks
	effort wire.ReasoningFallback[effortFields]
	// learnedNeed is Quirks.NeedsReasoning as learned from a refusal: a gateway can be any server.
	learnedNeed atomic.Bool
}

// New returns a client for the target.
func New(target wire.Target, quirks Quirks) *Client { return &Client{target: target, quirks: quirks} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := newDecoder(reply)
	send := func(fields effortFields) error {
		return c.target.Stream(ctx, "/chat/completions", c.encode(req, fields), d.handle)
	}
	err := c.effort.Try(req.Effort, c.effortSettings(req.Effort), func(fields effortFields) error {
		err := send(fields)
		if wire.Refuses(err, "reasoning_content") && !c.learnedNeed.Swap(true) {
			err = send(fields)
		}
		return err
	})
	d.keepReasoning()
	return reply.Finish(err)
}
