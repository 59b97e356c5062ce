package chat

import "strings"

// Caching is a server's way of being asked to cache the prompt of a Claude model, which caches none unasked.
type Caching int

// The ways of asking for caching.
const (
	CacheUnasked   Caching = iota
	CacheControl           // OpenRouter: "cache_control": {"type": "ephemeral"}
	GatewayCaching         // Vercel: "providerOptions": {"gateway": {"caching": "auto"}}
)

type cacheFields struct {
	CacheControl    map[string]string            `json:"cache_control,omitempty"`
	ProviderOptions map[string]map[string]string `json:"providerOptions,omitempty"`
}

func (c *Client) cacheFields() cacheFields {
	model := strings.TrimPrefix(c.target.Model, "~") // OpenRouter's names for the latest of a family
	switch {
	case !strings.HasPrefix(model, "anthropic/") || c.refusesCaching.Load():
	case c.quirks.Caching == CacheControl:
		return cacheFields{CacheControl: map[string]string{"type": "ephemeral"}}
	case c.quirks.Caching == GatewayCaching:
		return cacheFields{ProviderOptions: map[string]map[string]string{"gateway": {"caching": "auto"}}}
	}
	return cacheFields{}
}
