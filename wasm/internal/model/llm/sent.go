package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Sent is what a log keeps of the parts of a request that are not messages, so
// that a trace can tell when they changed. It never reaches a model.
type Sent struct {
	System Digest `json:"system"`
	Tools  Digest `json:"tools"`
}

// Digest stands for a text that is not kept. The zero value is an unknown text.
type Digest struct {
	Hash  string `json:"hash"`
	Bytes int    `json:"bytes"`
}

// DigestOf digests some texts, in order.
func DigestOf(texts ...string) Digest {
	sum, size := sha256.New(), 0
	for _, text := range texts {
		_, _ = io.WriteString(sum, text) // a hash takes every write
		sum.Write([]byte{0})
		size += len(text)
	}
	return Digest{Hash: hex.EncodeToString(sum.Sum(nil)[:6]), Bytes: size}
}

// Sent digests the request's system prompt and tools.
func (r Request) Sent() Sent {
	var tools []string
	for _, t := range r.Tools {
		tools = append(tools, t.Name, t.Description, string(t.Schema))
	}
	return Sent{System: DigestOf(r.System...), Tools: DigestOf(tools...)}
}
