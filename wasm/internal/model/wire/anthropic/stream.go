package anthropic

import (
	"cmp"
	"encoding/json"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
)

type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Block   piece  `json:"content_block"`
	Delta   piece  `json:"delta"`
	Usage   usage  `json:"usage"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
}

// piece is the start of a block, or a delta to a block or to the message.
type piece struct {
	Type        string          `json:"type"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
	signed
}

// signed is what a thinking block must go back with: a signature, or all of it encrypted.
type signed struct {
	Signature string `json:"signature,omitempty"`
	Data      string `json:"data,omitempty"`
}

type usage struct {
	Fresh      int `json:"input_tokens"` // unlike other vendors', without the cached part
	Cached     int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

type decoder struct {
	reply  *wire.Reply
	blocks map[int]*wire.Block
	usage  usage
}

func (d *decoder) handle(data []byte) error {
	if string(data) == "[DONE]" { // gateways add it
		return wire.ErrDone
	}
	var e event
	if err := wire.Decode(data, &e); err != nil {
		return err
	}
	switch e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.open(e.Index, e.Block)
		d.add(e.Index, e.Block)
	case "content_block_delta":
		d.add(e.Index, e.Delta)
	case "message_delta":
		d.count(e.Usage)
		d.reply.Stop = cmp.Or(stopOf(e.Delta.StopReason), d.reply.Stop)
	case "message_stop":
		d.reply.Stop = cmp.Or(d.reply.Stop, llm.StopEnd)
		return wire.ErrDone
	}
	return nil
}

// open passes over other types of block, such as the tools that the server runs itself.
func (d *decoder) open(index int, start piece) {
	switch start.Type {
	case "text":
		d.blocks[index] = d.reply.Open(llm.TextPart)
	case "thinking", "redacted_thinking":
		d.blocks[index] = d.reply.Open(llm.ReasoningPart)
	case "tool_use":
		d.blocks[index] = d.reply.OpenCall(start.ID, start.Name)
		var whole map[string]json.RawMessage // Anthropic starts with {}; a gateway may send it all here
		if json.Unmarshal(start.Input, &whole) == nil && len(whole) > 0 {
			d.blocks[index].Add(string(start.Input))
		}
	default:
		delete(d.blocks, index)
	}
}

func (d *decoder) add(index int, p piece) {
	block := d.blocks[index]
	if block == nil {
		return
	}
	block.Add(cmp.Or(p.Text, p.Thinking, p.PartialJSON))
	if p.signed != (signed{}) && block.Type == llm.ReasoningPart {
		before, _ := block.Replay.(signed)
		block.Replay = signed{Signature: before.Signature + p.Signature, Data: before.Data + p.Data}
	}
}

// count keeps earlier figures where a later event leaves them out.
func (d *decoder) count(u usage) {
	d.usage.Fresh = cmp.Or(u.Fresh, d.usage.Fresh)
	d.usage.Cached = cmp.Or(u.Cached, d.usage.Cached)
	d.usage.CacheWrite = cmp.Or(u.CacheWrite, d.usage.CacheWrite)
	d.reply.Usage = llm.Usage{
		Input:      d.usage.Fresh + d.usage.Cached + d.usage.CacheWrite,
		Cached:     d.usage.Cached,
		CacheWrite: d.usage.CacheWrite,
		Output:     cmp.Or(u.Output, d.reply.Usage.Output),
	}
}

func stopOf(reason string) llm.Stop {
	switch reason {
	case "":
		return ""
	case "max_tokens", "model_context_window_exceeded":
		return llm.StopLength
	case "refusal":
		return llm.StopRefusal
	}
	return llm.StopEnd
}
