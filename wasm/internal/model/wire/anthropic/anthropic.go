// Package anthropic speaks Anthropic's POST /v1/messages, with prompt caching
// and signed thinking.
package anthropic

import (
	"context"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Header returns what every request to Anthropic needs.
func Header(key string) map[string]string {
	return map[string]string{
		"x-api-key":         key,
		"anthropic-version": "2023-06-01",
		"anthropic-dangerous-direct-browser-access": "true",
	}
}

// Client is an llm.Model behind the Messages API.
type Client struct {
	target   wire.Target
	thinking wire.ReasoningFallback[thinkingMode]
	tools    wire.Tools
	history  wire.History[turn]
}

// New returns a client for the target.
func New(target wire.Target) *Client { return &Client{target: target} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := decoder{reply: reply, blocks: map[int]*wire.Block{}}
	err := c.thinking.Try(req.Effort, c.thinkingModes(req.Effort), func(mode thinkingMode) error {
		body, prefix := c.encode(req, mode)
		reply.Origin.Prefix = prefix
		return c.target.Stream(ctx, "/messages", body, d.handle)
	})
	return reply.Finish(err)
}
