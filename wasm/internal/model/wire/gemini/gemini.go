// Package gemini speaks Google's POST /v1beta/models/{model}:streamGenerateContent.
package gemini

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

// Header returns what every request to Gemini needs. The key stays out of the URL, which gets logged.
func Header(key string) map[string]string { return map[string]string{"x-goog-api-key": key} }

// maxContinuations bounds the further requests for one reply, each of which is billed.
const maxContinuations = 8

// Client is an llm.Model behind generateContent.
type Client struct {
	target   wire.Target
	thinking wire.ReasoningFallback[thinkingConfig]
	tools    wire.Tools
	history  wire.History[wire.Items]
}

// New returns a client for the target.
func New(target wire.Target) *Client { return &Client{target: target} }

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply := wire.NewReply(c.target.Origin(), emit)
	d := decoder{reply: reply}
	path := "/models/" + url.PathEscape(strings.TrimPrefix(c.target.Model, "models/")) + ":streamGenerateContent?alt=sse"
	body := c.encode(req)
	err := c.thinking.Try(req.Effort, c.thinkingConfigs(req.Effort), func(config thinkingConfig) error {
		body.Config.Thinking = config
		return c.target.Stream(ctx, path, body.body(), d.handle)
	})
	for n := 0; err == nil && d.continuation != "" && d.continuation != body.continuation && n < maxContinuations; n++ {
		body.continuation = d.resume()
		err = c.target.Stream(ctx, path, body.body(), d.handle)
	}
	if body.continuation != "" && llm.FaultOf(err) == llm.Rejected {
		reply.Stop, err = llm.StopLength, nil // the token was refused, and what came before it stands
	}
	return reply.Finish(err)
}

type chunk struct {
	Candidates []struct {
		Content      content `json:"content"`
		Finish       string  `json:"finishReason"`
		Continuation string  `json:"continuationToken"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage struct {
		Prompt   int `json:"promptTokenCount"`
		Cached   int `json:"cachedContentTokenCount"`
		Output   int `json:"candidatesTokenCount"`
		Thoughts int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
}

// replay is stored with a part.
type replay struct {
	Signature string `json:"signature,omitempty"`
	// HasID is set on a call that the server numbered. Older models number none, and want no id back.
	HasID bool `json:"hasId,omitempty"`
}

type decoder struct {
	reply *wire.Reply
	open  *wire.Block // the unsigned text or thought that the next piece may extend
	// continuation is set when the server has paused the reply, and earlier is the usage up to its last pause.
	continuation string
	earlier      llm.Usage
}

// resume returns the token with which a paused reply goes on.
func (d *decoder) resume() (token string) {
	token, d.continuation = d.continuation, ""
	d.earlier, d.reply.Stop = d.reply.Usage, ""
	return token
}

func (d *decoder) handle(event []byte) error {
	var c chunk
	if err := wire.Decode(event, &c); err != nil {
		return err
	}
	if u := c.Usage; u.Prompt > 0 {
		d.reply.Usage = llm.Usage{Input: u.Prompt, Cached: u.Cached, Output: u.Output + u.Thoughts}
		if d.earlier.Input > 0 { // the prompt counts once, since it measures the context
			d.reply.Usage = d.earlier
			d.reply.Usage.Output += u.Output + u.Thoughts
		}
	}
	if reason := c.Feedback.BlockReason; reason != "" {
		return &llm.Error{Fault: llm.Rejected, Message: "Gemini blocked the prompt (" + reason + ")."}
	}
	if len(c.Candidates) == 0 {
		return nil
	}
	for _, p := range c.Candidates[0].Content.Parts {
		d.add(p)
	}
	return d.finish(c.Candidates[0].Finish, c.Candidates[0].Continuation)
}

// add gives each signed part a block of its own: a signature must go back on the part that it came on.
func (d *decoder) add(p part) {
	kind := llm.TextPart
	if p.Thought {
		kind = llm.ReasoningPart
	}
	switch {
	case p.Call != nil:
		call := d.reply.OpenCall(p.Call.ID, p.Call.Name)
		call.Add(cmp.Or(string(p.Call.Args), "{}")) // calls arrive whole
		call.Replay, d.open = replay{Signature: p.Signature, HasID: p.Call.ID != ""}, nil
	case p.Text == nil: // code that the server ran itself, and the like
	case p.Signature != "":
		signed := d.reply.Open(kind)
		signed.Add(*p.Text)
		signed.Replay, d.open = replay{Signature: p.Signature}, nil
	default:
		if d.open == nil || d.open.Type != kind {
			d.open = d.reply.Open(kind)
		}
		d.open.Add(*p.Text)
	}
}

func (d *decoder) finish(reason, continuation string) error {
	switch reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP": // also after calls
		d.reply.Stop = llm.StopEnd
	case "MAX_TOKENS":
		d.reply.Stop = llm.StopLength
	case "CONTINUATION": // the limit of one request; unless it is resumed, the reply ends here
		d.reply.Stop, d.continuation = llm.StopLength, continuation
	case "SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "LANGUAGE", "IMAGE_SAFETY":
		d.reply.Stop = llm.StopRefusal
	default: // MALFORMED_FUNCTION_CALL and the like: another sample may do better
		return &llm.Error{Fault: llm.Transient, Message: "Gemini gave up on the reply (" + reason + ")."}
	}
	return nil
}
