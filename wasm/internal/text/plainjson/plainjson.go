// Package plainjson writes JSON for people and models, to whom \u003c is no <.
package plainjson

import (
	"bytes"
	"encoding/json"
)

// Marshal is json.Marshal that leaves <, > and & as they are.
func Marshal(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Quote writes a JSON string.
func Quote(text string) json.RawMessage {
	quoted, _ := Marshal(text) // a string always encodes
	return quoted
}
