package wire

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

// Reply puts a message together from streamed pieces, passing each on as it comes.
type Reply struct {
	// Usage is overwritten, never added to: vendors send running totals.
	Usage llm.Usage
	// Stop is set once the server has said that the reply is whole. A stream that ends without it was cut off.
	Stop   llm.Stop
	Origin llm.Origin

	emit   func(llm.Delta)
	blocks []*Block
	calls  int
}

// Block is a part of a Reply that is still growing.
type Block struct {
	Type llm.PartType
	// ID and Name belong to a call.
	ID, Name string
	// Replay, if not nil, is stored as JSON with the finished part.
	Replay any

	reply *Reply
	call  int
	text  strings.Builder
}

// NewReply starts an empty reply. A nil emit drops the pieces.
func NewReply(origin llm.Origin, emit func(llm.Delta)) *Reply {
	if emit == nil {
		emit = func(llm.Delta) {}
	}
	return &Reply{Origin: origin, emit: emit}
}

// Open adds a block of text or reasoning. One that stays empty leaves no part.
func (r *Reply) Open(kind llm.PartType) *Block {
	b := &Block{Type: kind, reply: r}
	r.blocks = append(r.blocks, b)
	return b
}

// OpenCall adds a call and announces it. Its arguments follow through Add.
func (r *Reply) OpenCall(id, name string) *Block {
	b := r.Open(llm.CallPart)
	b.ID, b.Name, b.call = id, name, r.calls
	r.calls++
	r.emit(llm.Delta{Type: llm.CallDelta, Call: b.call, Name: name})
	return b
}

// Add appends a piece of the block's text, or of a call's arguments.
func (b *Block) Add(piece string) {
	if piece == "" {
		return
	}
	b.text.WriteString(piece)
	switch b.Type {
	case llm.CallPart:
		b.reply.emit(llm.Delta{Type: llm.CallDelta, Text: piece, Call: b.call, Name: b.Name})
	case llm.ReasoningPart:
		b.reply.emit(llm.Delta{Type: llm.ReasoningDelta, Text: piece})
	default:
		b.reply.emit(llm.Delta{Type: llm.TextDelta, Text: piece})
	}
}

// Text returns what has been added so far.
func (b *Block) Text() string { return b.text.String() }

// Finish returns the message, given how the stream ended. A failed reply keeps
// its words but no call and no Replay, so nothing half-sent can run or go back.
func (r *Reply) Finish(err error) (llm.Message, error) {
	switch {
	case r.Stop == "" && err == nil:
		err = cutOff()
	case r.Stop != "" && llm.FaultOf(err) == llm.CutOff:
		err = nil // only the token counts were lost
	}
	m := llm.Message{Role: llm.Assistant, Origin: r.Origin, Usage: r.Usage, Stop: r.Stop}
	if err != nil {
		m.Stop = llm.StopAborted
	}
	taken := map[string]bool{}
	for _, b := range r.blocks {
		part := llm.Part{Type: b.Type}
		if b.Replay != nil && err == nil {
			part.Replay, _ = json.Marshal(b.Replay) // it was decoded from JSON
		}
		if b.Type != llm.CallPart {
			part.Text = b.Text()
		} else if err == nil {
			part.Call = b.finishCall(taken)
		}
		if part.Text != "" || part.Call != nil || part.Replay != nil {
			m.Parts = append(m.Parts, part)
		}
	}
	return m, err
}

func (b *Block) finishCall(taken map[string]bool) *llm.Call {
	call := &llm.Call{ID: b.ID, Name: b.Name, Args: json.RawMessage("{}")}
	for call.ID == "" || taken[call.ID] {
		call.ID = fmt.Sprintf("c%08x", rand.Uint32())
	}
	taken[call.ID] = true
	args := []byte(strings.ToValidUTF8(strings.TrimSpace(b.Text()), "\uFFFD"))
	switch {
	case len(args) == 0 && b.reply.Stop != llm.StopEnd && b.call == b.reply.calls-1:
		call.Broken = "(cut off before the first argument)"
	case len(args) == 0, string(args) == "null": // a tool that takes no arguments
	case args[0] == '{' && !tooDeep(args) && json.Valid(args):
		call.Args = args
	default:
		call.Broken = b.Text()
	}
	return call
}
