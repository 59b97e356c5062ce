package responses

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

type event struct {
	Type         string   `json:"type"`
	Index        int      `json:"output_index"`
	SummaryIndex int      `json:"summary_index"`
	Delta        string   `json:"delta"`
	Item         output   `json:"item"`
	Response     response `json:"response"`
}

// output is one item of a reply: a message, a piece of reasoning or a call.
type output struct {
	replay
	Type      string `json:"type"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// replay is what is stored of an item, beside its part.
type replay struct {
	ID        string `json:"id,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Encrypted string `json:"encrypted_content,omitempty"`
	Summary   []part `json:"summary,omitempty"`
	Content   []part `json:"content,omitempty"`
}

type response struct {
	Output     []output        `json:"output"`
	Error      json.RawMessage `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached     int `json:"cached_tokens"`
			CacheWrite int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

type decoder struct {
	reply   *wire.Reply
	blocks  map[int]*wire.Block
	refused bool
}

func (d *decoder) handle(data []byte) error {
	if string(data) == "[DONE]" { // gateways add it
		return wire.ErrDone
	}
	var e event
	if err := wire.Decode(data, &e); err != nil {
		return err
	}
	switch strings.TrimPrefix(e.Type, "response.") {
	case "output_item.added":
		d.open(e.Index, e.Item)
	case "output_text.delta", "refusal.delta":
		d.open(e.Index, output{Type: "message"}).Add(e.Delta)
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		d.open(e.Index, output{Type: "reasoning"}).Add(e.Delta)
	case "reasoning_summary_part.added":
		if e.SummaryIndex > 0 {
			d.open(e.Index, output{Type: "reasoning"}).Add("\n\n")
		}
	case "function_call_arguments.delta":
		d.open(e.Index, output{Type: "function_call"}).Add(e.Delta)
	case "output_item.done":
		d.close(e.Index, e.Item)
	case "completed":
		return d.finish(e.Response, llm.StopEnd)
	case "incomplete":
		return d.finish(e.Response, llm.StopLength)
	case "failed":
		return wire.Reported(e.Response.Error)
	}
	return nil
}

// open returns the block of an item, starting it if need be. It is nil for the tools that the server runs itself.
func (d *decoder) open(index int, item output) *wire.Block {
	if d.blocks[index] == nil {
		switch item.Type {
		case "message":
			d.blocks[index] = d.reply.Open(llm.TextPart)
		case "reasoning":
			d.blocks[index] = d.reply.Open(llm.ReasoningPart)
		case "function_call":
			d.blocks[index] = d.reply.OpenCall(item.CallID, item.Name)
		}
	}
	return d.blocks[index]
}

// close takes the finished item as the truth: the encrypted reasoning in the
// opening event is not the one to send back, and some servers stream no deltas.
func (d *decoder) close(index int, item output) {
	block := d.open(index, item)
	if block == nil {
		return
	}
	whole := item.Arguments
	for _, p := range slices.Concat(item.Summary, item.Content) {
		whole += p.Text + p.Refusal
		d.refused = d.refused || p.Refusal != ""
	}
	if rest, ok := strings.CutPrefix(whole, block.Text()); ok {
		block.Add(rest)
	}
	block.ID, block.Name = cmp.Or(item.CallID, block.ID), cmp.Or(item.Name, block.Name)
	if block.Type != llm.ReasoningPart {
		item.Content = nil // the part holds it
	}
	block.Replay = item.replay
}

func (d *decoder) finish(r response, stop llm.Stop) error {
	if len(d.blocks) == 0 { // a server that sends only the end
		for index, item := range r.Output {
			d.close(index, item)
		}
	}
	if d.refused || r.Incomplete.Reason == "content_filter" {
		stop = llm.StopRefusal
	}
	u := r.Usage
	d.reply.Usage = llm.Usage{Input: u.Input, Cached: u.Details.Cached, CacheWrite: u.Details.CacheWrite, Output: u.Output}
	d.reply.Stop = stop
	return wire.ErrDone
}
