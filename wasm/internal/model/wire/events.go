package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// Limits on what a server may send.
const (
	MaxEvent = 16 << 20 // bytes in one event
	MaxDepth = 200      // levels of JSON
)

// eventReader cuts a body into JSON values. One reader serves server-sent
// events and NDJSON alike, since real streams mix them: an event ends on the
// line where its brackets close, whether or not "data:" came before it.
type eventReader struct {
	in      *bufio.Reader
	line    []byte
	event   []byte
	started bool
}

func newEventReader(body io.Reader) *eventReader {
	return &eventReader{in: bufio.NewReaderSize(body, 32<<10)}
}

// next returns the next event, or io.EOF where the body ends between events.
func (r *eventReader) next() ([]byte, error) {
	var open brackets
	failure := false // the server has labelled this event an error
	r.event = r.event[:0]
	for {
		line, err := r.readLine()
		if err != nil {
			if errors.Is(err, io.EOF) && len(r.event) > 0 {
				err = cutOff()
			}
			return nil, err
		}
		field, value := splitField(line)
		switch string(field) {
		case "event":
			failure = string(value) == "error"
			continue
		case "error":
			failure = true
		case "data", "":
		default:
			continue
		}
		if len(r.event) == 0 && !startsJSON(value) {
			if failure && len(value) > 0 {
				return nil, Reported(value)
			}
			continue // a blank line, or a keep-alive in words
		}
		r.event = append(r.event, value...)
		open.scan(value)
		switch {
		case open.deepest > MaxDepth:
			return nil, nestedTooDeep()
		case open.inString:
			return nil, cutOff()
		case open.depth <= 0 && failure && json.Valid(r.event):
			return nil, Reported(r.event)
		case open.depth <= 0:
			return r.event, nil
		}
	}
}

// arrived is what can be read without waiting. It is valid until the next read.
func (r *eventReader) arrived() []byte {
	data, _ := r.in.Peek(r.in.Buffered()) // so much is there
	return data
}

// skip passes over some of what has arrived.
func (r *eventReader) skip(count int) { _, _ = r.in.Discard(count) }

// readLine returns one line without the blanks around it. A last line needs no line end.
func (r *eventReader) readLine() ([]byte, error) {
	r.line = r.line[:0]
	for {
		piece, err := r.in.ReadSlice('\n')
		r.line = append(r.line, piece...)
		switch {
		case len(r.event)+len(r.line) > MaxEvent:
			return nil, tooLarge()
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF) && len(r.line) == 0:
			return nil, io.EOF
		case err != nil && !errors.Is(err, io.EOF):
			return nil, cutOff()
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(r.line, []byte("\uFEFF")))
		if !r.started && bytes.HasPrefix(line, []byte("<")) {
			return nil, notAnAPI()
		}
		r.started = r.started || len(line) > 0
		return line, nil
	}
}

// splitField parts "data: x" into its name and value. A line of bare JSON has
// no name, and a comment is named ":".
func splitField(line []byte) (field, value []byte) {
	if len(line) > 0 && line[0] == ':' {
		return line[:1], nil
	}
	field, value, found := bytes.Cut(line, []byte(":"))
	if !found || field[0] < 'a' || field[0] > 'z' {
		return nil, line
	}
	return field, bytes.TrimSpace(value)
}

func startsJSON(value []byte) bool { return len(value) > 0 && (value[0] == '{' || value[0] == '[') }

// brackets follows the nesting of JSON text without parsing it.
type brackets struct {
	depth, deepest int
	inString       bool
}

func (b *brackets) scan(text []byte) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			b.inString = !b.inString
		case b.inString:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			b.depth++
			b.deepest = max(b.deepest, b.depth)
		case c == '}' || c == ']':
			b.depth--
		}
	}
}

func tooDeep(text []byte) bool {
	var b brackets
	b.scan(text)
	return b.deepest > MaxDepth
}
