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
	Caching        Caching
	Sampling       Sampling
}

// Client is an llm.Model behind chat completions.
type Client struct {
	target  wire.Target
	quirks  Quirks
	effort  wire.ReasoningFallback[effortFields]
	tools   wire.Tools
	history wire.History[wire.Items]
	// A gateway can be any server, so these are learned from its refusals.
	order                                          wire.TurnOrder
	needsReasoning, refusesCaching, refusesChoices atomic.Bool
}

// New returns a client for the target.
func New(target wire.Target, quirks Quirks) *Client { return &Client{target: target, quirks: quirks} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := newDecoder(reply)
	err := c.effort.Try(req.Effort, c.effortSettings(req.Effort), func(fields effortFields) error {
		for {
			if err := c.target.StreamFast(ctx, "/chat/completions", c.encode(req, fields), d.handle, &d.fastPath); !c.learn(err) {
				return err
			}
		}
	})
	d.keepReasoning()
	return reply.Finish(err)
}

// learn reports whether err is a refusal, not met before, that the next request will avoid.
func (c *Client) learn(err error) bool {
	return c.order.Learn(err) ||
		wire.Refuses(err, "reasoning_content") && !c.needsReasoning.Swap(true) ||
		wire.Refuses(err, "provideroptions", "cache_control") && !c.refusesCaching.Swap(true) ||
		wire.Refuses(err, "grammar", "structured_outputs", "structured output") && !c.refusesChoices.Swap(true)
}
