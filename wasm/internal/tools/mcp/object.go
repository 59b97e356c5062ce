package mcp

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"buttercup/wasm/internal/text/plainjson"
)

// object is one level of a JSON object, with its keys in the order in which they were written.
type object struct {
	keys   []string
	values map[string]json.RawMessage
}

// objectOf gives an object without values for anything else.
func objectOf(raw json.RawMessage) (o object) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return o
	}
	o.values = map[string]json.RawMessage{}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		o.set(key.(string), value)
	}
	return o
}

func (o *object) set(key string, value json.RawMessage) {
	if o.values == nil {
		o.values = map[string]json.RawMessage{}
	}
	if o.values[key] == nil {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
}

func (o object) has(key string) bool { return o.values[key] != nil && string(o.values[key]) != "null" }

func (o object) object(key string) object { return objectOf(o.values[key]) }

func (o object) text(key string) string { return textOf(o.values[key]) }

func (o object) list(key string) (items []json.RawMessage) {
	_ = json.Unmarshal(o.values[key], &items) // anything else is no list
	return items
}

func (o object) texts(key string) (texts []string) {
	for _, item := range o.list(key) {
		texts = append(texts, textOf(item))
	}
	return texts
}

// textOf gives a string's text, "" for null, and any other value as it is written.
func textOf(raw json.RawMessage) (text string) {
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func encode(value any) json.RawMessage {
	data, _ := plainjson.Marshal(value) // it is given only what has been decoded
	return data
}

// Digest stands for some values in a record of the user's consent.
func Digest(values ...any) string { return fmt.Sprintf("%.16x", sha256.Sum256(encode(values))) }
