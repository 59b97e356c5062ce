package compact

import (
	"slices"

	"buttercup/wasm/internal/model/llm"
)

const (
	// bytesPerToken is on the low side for prose and about right for code, so estimates err towards fitting.
	bytesPerToken = 3
	// pictureTokens is what vendors charge for a picture of the largest size we send.
	pictureTokens = 1600
	messageTokens = 8
)

// TextTokens estimates the tokens of some text.
func TextTokens(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

// Overhead estimates the tokens that every request spends before its first message.
func Overhead(req llm.Request) int {
	size := 0
	for _, block := range req.System {
		size += len(block)
	}
	for _, t := range req.Tools {
		size += len(t.Name) + len(t.Description) + len(t.Schema)
	}
	return size / bytesPerToken
}

// Estimate guesses the tokens of messages.
func Estimate(messages ...llm.Message) int {
	tokens := 0
	for i := range messages {
		tokens += messageTokens
		for _, p := range messages[i].Parts {
			tokens += TextTokens(p.Text)
			switch p.Type {
			case llm.ImagePart:
				tokens += pictureTokens
			case llm.CallPart:
				tokens += messageTokens + len(p.Call.Args)/bytesPerToken
			case llm.ResultPart:
				tokens += TextTokens(p.Result.Text) + pictureTokens*len(p.Result.Images)
			}
		}
	}
	return tokens
}

// Tokens is the size of the next request: the server's own count up to its last
// reply, and an estimate of what came after.
func (c Context) Tokens(overhead int) int {
	guess := overhead + Estimate(c.Messages...)
	for i, m := range slices.Backward(c.Messages[c.fresh:]) {
		if n := len(m.Exchanges); n > 0 {
			return m.Exchanges[n-1].Usage.Input + m.Exchanges[n-1].Usage.Output // guidance sends the model a conversation of its own
		}
		if m.Usage.Input > 0 {
			counted := m.Usage.Input + m.Usage.Output + Estimate(c.Messages[c.fresh+i+1:]...)
			// Some servers leave their cached tokens out; no real count is under half the guess.
			return max(counted, guess/2)
		}
	}
	return guess
}

// Threshold is the size at which to compact: the user's setting, but low enough
// to leave room in the window for a reply. A window of 0 is unknown.
func Threshold(setting, window int) int {
	if window == 0 {
		return setting
	}
	return min(setting, window-min(window/4, 32_000))
}
