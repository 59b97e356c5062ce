package trace

import (
	"fmt"
	"slices"

	"buttercup/wasm/internal/model/llm"
)

// Message is one message of a chat, for the formats that are made of them.
type Message struct {
	// Role is system, user, assistant or tool. A message with any other is reported.
	Role  string
	Text  string
	Calls []Call
	// Model and Usage belong to an assistant's message; CallID and Failed to a tool's.
	Model  string
	Usage  *Usage
	CallID string
	Failed bool
}

// Call is a tool call in a Message.
type Call struct {
	ID, Name string
	Args     Args
}

// Say records the next message of a conversation. The first system message is the system prompt.
func (r *Recorder) Say(m Message) {
	switch m.Role {
	case "user":
		r.User(m.Text)
	case "assistant":
		r.Reply(m.Model, m.Text, m.Usage)
		for _, call := range m.Calls {
			r.Call(call.ID, call.Name, call.Args)
		}
	case "tool":
		r.Return(m.CallID, m.Text, m.Failed)
	case "system":
		if r.thread.system.Hash == "" && len(r.thread.history) == 0 {
			r.System(llm.DigestOf(m.Text))
		} else {
			r.Context(m.Text)
		}
	default:
		r.Skip(fmt.Sprintf("has the role %.40q, which is none of user, assistant, tool and system", m.Role))
	}
}

// Prompt records all that the next Reply was sent, for formats that repeat the
// history with each call. Only what the user has newly said becomes an event.
// No messages means that the trace does not record them.
func (r *Recorder) Prompt(messages []Message) {
	t := r.thread
	if t.unrecorded = len(messages) == 0; t.unrecorded {
		return
	}
	var system []string
	for ; len(messages) > 0 && messages[0].Role == "system"; messages = messages[1:] {
		system = append(system, messages[0].Text)
	}
	r.System(llm.DigestOf(system...))

	pieces := make([]Piece, len(messages))
	for i, m := range messages {
		texts := []string{m.Text}
		for _, call := range m.Calls {
			texts = append(texts, call.Name, call.Args.String())
		}
		pieces[i] = piece(m.Role, texts...)
	}
	t.replace(pieces)
	t.recorded = true

	fresh := t.same
	for i, m := range slices.Backward(messages[fresh:]) {
		if m.Role == "assistant" {
			fresh += i + 1
			break
		}
	}
	for _, m := range messages[fresh:] {
		if m.Role == "user" {
			r.add(&Event{Type: UserMessage, Text: m.Text})
		}
	}
}
