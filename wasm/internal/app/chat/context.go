package chat

import (
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
)

// Share is one thing that takes room in the window, in tokens.
type Share struct {
	Name   string
	Tokens int
}

// Filling is what the next request would put in the model's window.
type Filling struct {
	// Tokens is the status bar's figure. Window is 0 if it is unknown, and CompactAt if nothing is compacted by itself.
	Tokens, Window, CompactAt int
	// Shares are estimates that add up to about Tokens. Results are the tools' results among them, one by one.
	Shares, Results []Share
}

// Filling measures the context.
func (c *Chat) Filling() (Filling, error) {
	sent, err := compact.Load(c.Log)
	f := Filling{Window: c.Window()}
	overhead := 0
	for _, part := range c.Prompt().Parts {
		f.add(part.Name, part.Tokens)
		overhead += part.Tokens
	}
	if f.Tokens = sent.Tokens(overhead); c.isGuided(c.Connection()) {
		f.Tokens = max(overhead, lastExchange(sent.Messages))
		f.add("guidance's questions", f.Tokens-overhead)
		return f, err
	}
	if current := c.Settings.Current(); current.AutoCompact {
		f.CompactAt = compact.Threshold(current.CompactAt, f.Window)
	}
	for _, m := range sent.Messages {
		f.add(shareOf(m), compact.Estimate(m))
		if m.Role == llm.Tool && len(m.Parts) > 0 && m.Parts[0].Result != nil {
			result := m.Parts[0].Result
			f.Results = append(f.Results, Share{result.Name + " " + result.Display.Title, compact.Estimate(m)})
		}
	}
	f.scale(overhead + compact.Estimate(sent.Messages...))
	return f, err
}

// lastExchange is the size of the conversation of its own that guidance last sent.
func lastExchange(messages []llm.Message) (tokens int) {
	for _, m := range messages {
		for _, e := range m.Exchanges {
			if e.Apart {
				continue
			}
			tokens = e.Usage.Input + e.Usage.Output
		}
	}
	return tokens
}

func shareOf(m llm.Message) string {
	switch {
	case m.Kind == llm.Summary:
		return "summary"
	case m.Kind == llm.Note:
		return "mentions and notes"
	case m.Role == llm.User:
		return "your messages"
	case m.Role == llm.Tool:
		return "tools' results"
	}
	return "replies and calls"
}

func (f *Filling) add(name string, tokens int) {
	for i := range f.Shares {
		if f.Shares[i].Name == name {
			f.Shares[i].Tokens += tokens
			return
		}
	}
	if tokens > 0 {
		f.Shares = append(f.Shares, Share{name, tokens})
	}
}

// scale brings estimates with a given sum into line with the server's count.
func (f *Filling) scale(estimated int) {
	for _, shares := range [][]Share{f.Shares, f.Results} {
		for i := range shares {
			shares[i].Tokens = shares[i].Tokens * f.Tokens / max(estimated, 1)
		}
	}
}
