package wire

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// FastPath spares the decoding of an event that differs from the one before in its piece of text alone,
// as nearly all of a long reply's events do. Decoding them is most of what a stream costs in wasm.
// The zero value takes no event.
type FastPath struct {
	before, after []byte
	to            *Block
}

// Learn is told of an event whose whole effect was to add text, the string under key, to a block.
func (s *FastPath) Learn(event []byte, key, text string, to *Block) {
	opening := []byte(`"` + key + `":"`)
	start := bytes.Index(event, opening) + len(opening)
	if text == "" || bytes.Count(event, opening) != 1 {
		return
	}
	if found, length := leadingString(event[start:]); found == text {
		s.before, s.after, s.to = append(s.before[:0], event[:start]...), append(s.after[:0], event[start+length:]...), to
	}
}

// Take adds the text of an event that is like the one learned. Any other event ends the fast path.
func (s *FastPath) Take(event []byte) bool {
	if rest, ok := bytes.CutPrefix(event, s.before); ok && s.to != nil {
		if text, length := leadingString(rest); text != "" && bytes.Equal(rest[length:], s.after) {
			s.to.Add(text)
			return true
		}
	}
	s.to = nil
	return false
}

// leadingString decodes a JSON string whose opening quote has been cut off, and says where its closing one is.
// It gives "" for one that is broken.
func leadingString(data []byte) (text string, length int) {
	plain := true
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"' && plain && utf8.Valid(data[:i]):
			return string(data[:i]), i
		case c == '"':
			var unescaped string
			_ = json.Unmarshal(append([]byte{'"'}, data[:i+1]...), &unescaped) // stays "" if it fails
			return unescaped, i
		case c == '\\':
			plain = false
			i++
		case c < ' ':
			return "", 0
		}
	}
	return "", 0
}
