// Package responses speaks OpenAI's POST /v1/responses, the only route on
// which its current models take tools and reason. Nothing is stored at OpenAI:
// reasoning comes back encrypted and is sent again with each request.
package responses

import (
	"context"
	"maps"
	"net/url"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Client is an llm.Model behind the Responses API.
type Client struct {
	target    wire.Target
	quirks    Quirks
	reasoning wire.ReasoningFallback[reasoning]
	tools     wire.Tools
	history   wire.History[wire.Items]
}

// Quirks is where a server departs from OpenAI's own API.
type Quirks struct {
	// NoMaxTokens is set where a request may not cap the reply.
	NoMaxTokens bool
	// CacheHeader also carries the cache key, where requests are routed by a header.
	CacheHeader string
}

// New returns a client for the target.
func New(target wire.Target, quirks Quirks) *Client { return &Client{target: target, quirks: quirks} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := decoder{reply: reply, blocks: map[int]*wire.Block{}}
	body, tail := c.encode(req)
	server := c.target.Server
	if c.quirks.CacheHeader != "" && body.CacheKey != "" {
		server.Header = map[string]string{c.quirks.CacheHeader: url.PathEscape(body.CacheKey)}
		maps.Copy(server.Header, c.target.Header)
	}
	err := c.reasoning.Try(req.Effort, reasoningSettings(req.Effort), func(setting reasoning) error {
		body.Reasoning, body.Include = setting, nil
		if setting != (reasoning{}) { // a model that cannot reason refuses this too
			body.Include = []string{"reasoning.encrypted_content"}
		}
		return server.Stream(ctx, "/responses", wire.Body{Head: body, Tail: tail}, d.handle)
	})
	return reply.Finish(err)
}

type reasoning struct {
	Effort  llm.Effort `json:"effort"`
	Summary string     `json:"summary,omitempty"`
}

// reasoningSettings lists what to try, best first. Summaries need a verified
// organisation, and not every model can stop reasoning.
func reasoningSettings(effort llm.Effort) []reasoning {
	switch effort {
	case "":
		return []reasoning{{}}
	case llm.EffortOff:
		return []reasoning{{Effort: "none"}, {Effort: llm.EffortLow}, {}}
	}
	return []reasoning{{Effort: effort, Summary: "auto"}, {Effort: effort}, {}}
}
