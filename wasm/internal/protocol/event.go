// Package protocol lists what the core tells its host. All events pass through one
// Sink, in order; a host draws them and decides nothing.
package protocol

import (
	"encoding/json"
	"fmt"
)

// Event is one thing to draw. Its JSON form is its fields, with Type as "type".
type Event interface{ Type() string }

// Sink receives events in order. It must not call back into the core.
type Sink func(Event)

// Marshal encodes an event as one flat JSON object.
func Marshal(e Event) ([]byte, error) {
	fields, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, `{"type":%q`, e.Type())
	if len(fields) > len("{}") {
		out = append(out, ',')
	}
	return append(out, fields[1:]...), nil
}
