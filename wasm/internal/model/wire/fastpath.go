package wire

import (
	"bytes"
	"context"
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
	if found, length := appendString(nil, event[start:]); string(found) == text {
		s.before, s.after, s.to = append(s.before[:0], event[:start]...), append(s.after[:0], event[start+length:]...), to
	}
}

// Take adds the text of an event that is like the one learned. Any other event ends the fast path.
func (s *FastPath) Take(event []byte) bool {
	if text, rest := s.appendText(nil, event); text != nil && len(rest) == 0 {
		s.to.Add(string(text))
		return true
	}
	s.to = nil
	return false
}

// joinedBytes is how much text is passed on as one piece where many events have arrived together.
// More would hide from package recovery that a reply is being streamed.
const joinedBytes = 48

// takeLines takes such events, each on a line of its own, from the start of what has arrived, and says how many bytes they fill.
func (s *FastPath) takeLines(ctx context.Context, arrived []byte) (taken int) {
	joined := make([]byte, 0, 2*joinedBytes)
	for ctx.Err() == nil {
		for joined = joined[:0]; len(joined) < joinedBytes; {
			line := arrived[taken:]
			for len(line) > 0 && (line[0] == '\n' || line[0] == '\r') {
				line = line[1:]
			}
			text, rest := s.appendText(joined, bytes.TrimPrefix(line, []byte("data: ")))
			if text == nil || len(rest) == 0 || rest[0] != '\n' && rest[0] != '\r' {
				break
			}
			joined, taken = text, len(arrived)-len(rest)
		}
		if len(joined) == 0 {
			break
		}
		s.to.Add(string(joined))
	}
	return taken
}

// appendText appends the text of the event that data starts with, and gives what follows that event. It gives nil if the event is not like the one learned.
func (s *FastPath) appendText(to, data []byte) (text, rest []byte) {
	rest, ok := bytes.CutPrefix(data, s.before)
	if !ok || s.to == nil {
		return nil, nil
	}
	text, length := appendString(to, rest)
	if rest, ok = bytes.CutPrefix(rest[length:], s.after); !ok || len(text) == len(to) {
		return nil, nil
	}
	return text, rest
}

// appendString decodes a JSON string whose opening quote has been cut off, and says where its closing one is.
// It appends nothing of one that is broken.
func appendString(to, data []byte) (text []byte, length int) {
	text, simple := to, true
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"' && simple && utf8.Valid(text[len(to):]):
			return text, i
		case c == '"':
			var unescaped string
			_ = json.Unmarshal(append([]byte{'"'}, data[:i+1]...), &unescaped) // stays "" if it fails
			return append(to, unescaped...), i
		case c == '\\':
			i++
			text, simple = append(text, '\n'), simple && i < len(data) && data[i] == 'n'
		case c < ' ':
			return to, 0
		default:
			text = append(text, c)
		}
	}
	return to, 0
}
