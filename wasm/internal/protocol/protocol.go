// Package protocol is all that passes between the core and a client: the page, the terminal or a test.
// A client sends commands and draws events, and decides nothing. The page's TypeScript
// declarations are generated from these types.
package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
)

// Where names a workspace and one of its chats. In an event both are ids. In a command each may also be a name or a
// position; without a chat it means the one last shown there, and without either, the one that the client subscribes to.
type Where struct {
	Workspace string `json:"workspace,omitempty"`
	Chat      string `json:"chat,omitempty"`
	// ByID says that Workspace is an id, also if another workspace has that for its name.
	ByID bool `json:"byId,omitempty"`
}

// Target returns w, so that a command which embeds Where says what it acts on.
func (w Where) Target() Where { return w }

// Event is one thing to draw.
type Event interface{ Type() string }

// Sink receives events in order. It must not call back into the core.
type Sink func(Event)

// Envelope is an event as a client gets it. Its JSON form is one flat object, with the event's Type as "type".
type Envelope struct {
	// Seq counts a client's events from 1. One that finds a gap subscribes again.
	Seq int
	// Where is empty for an event about no workspace, such as the settings.
	Where
	Event Event
}

// MarshalJSON implements json.Marshaler.
func (e Envelope) MarshalJSON() ([]byte, error) {
	fields, err := json.Marshal(e.Event)
	if err != nil {
		return nil, err
	}
	out := strconv.AppendInt(fmt.Appendf(nil, `{"type":%q,"seq":`, e.Event.Type()), int64(e.Seq), 10)
	if e.Workspace != "" {
		out = fmt.Appendf(out, `,"workspace":%q,"chat":%q`, e.Workspace, e.Chat) // ids are plain ASCII
	}
	if len(fields) > len("{}") {
		out = append(out, ',')
	}
	return append(out, fields[1:]...), nil
}

// Command is one thing that a client asks for. Its JSON form is its arguments.
type Command interface {
	// Command is its name on the wire.
	Command() string
	Target() Where
}

// Returns is embedded in a command to declare the type of its answer.
type Returns[T any] struct{}

func (Returns[T]) answer(T) {}

// Nothing is the answer of a command that only succeeds or fails.
type Nothing struct{}

// Query is a command whose answer is a T.
type Query[T any] interface {
	Command
	answer(T)
}

// Blobs is embedded in a command or an answer whose bytes travel beside its JSON, and so never pass through base64.
type Blobs struct {
	Data [][]byte `json:"-"`
}

// SetBlobs is for whoever decodes a command.
func (b *Blobs) SetBlobs(data [][]byte) { b.Data = data }

// Core is what a client sends commands to.
type Core interface {
	// Handle returns when the command is done, and after the events that it caused.
	Handle(ctx context.Context, c Command) (any, error)
}

// Do sends a command and returns its answer.
func Do[T any](ctx context.Context, core Core, q Query[T]) (T, error) {
	answer, err := core.Handle(ctx, q)
	typed, _ := answer.(T) // there is none beside an error
	return typed, err
}
