// Package llm is the vendor-neutral vocabulary of a conversation: messages,
// requests, streamed pieces and classed errors. Each wire client translates
// between these types and one vendor's format; nothing else knows a vendor.
package llm

import (
	"cmp"
	"encoding/json"
)

// Role says who a message is from.
type Role string

// A Tool message holds only results; the system prompt is part of the Request.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Kind marks a User message that does not open a request of the user's.
type Kind string

// The kinds of User message.
const (
	Steer   Kind = "steer"   // typed by the user into a running request
	Note    Kind = "note"    // written by the harness for the model
	Summary Kind = "summary" // stands in for the messages that a compaction removed
)

// Message is one entry of a conversation's log. Its JSON form is stored, so a
// field may be added but never renamed.
type Message struct {
	Role  Role   `json:"role"`
	Kind  Kind   `json:"kind,omitempty"`
	Parts []Part `json:"parts"`
	// Time and Took are Unix milliseconds and milliseconds. They never reach a model.
	Time int64 `json:"time,omitempty"`
	Took int64 `json:"took,omitempty"`

	// Origin, Usage and Stop are set on Assistant messages.
	Origin Origin `json:"origin,omitzero"`
	Usage  Usage  `json:"usage,omitzero"`
	Stop   Stop   `json:"stop,omitempty"`
	// Sent identifies the system prompt and the tools of the call that gave this reply.
	Sent Sent `json:"sent,omitzero"`
	// Exchanges is what guidance asked the model in order to make this reply. Usage is then their sum.
	Exchanges []Exchange `json:"exchanges,omitempty"`

	// Task names the card whose turn opened a request, where the user did not.
	Task string `json:"task,omitempty"`
	// Keep is set on a Summary: the log index of the first message kept word for word.
	Keep int `json:"keep,omitempty"`
	// Files is what this message did to the workspace; on a Summary, all that it stands for.
	Files Files `json:"files,omitzero"`
}

// Exchange is one question of guidance's, with the model's answer.
type Exchange struct {
	// After is how many earlier exchanges the model was sent with it. Fewer than there were means that guidance went back.
	After    int    `json:"after"`
	Question string `json:"question"`
	Answer   string `json:"answer"`
	// Apart marks a question that was asked by itself, and that no later one extends.
	Apart bool `json:"apart,omitempty"`
	// Shown has the hash of each file, by path, whose text the model knows from this exchange.
	Shown map[string]string `json:"shown,omitempty"`
	Usage Usage             `json:"usage,omitzero"`
}

// Files lists workspace paths by what happened to them. It never reaches a model.
type Files struct {
	Read    []string `json:"read,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// Edited are the files that the user changed by hand and the model has not read since.
	Edited []string `json:"edited,omitempty"`
}

// Origin records what produced a reply, so that a client replays opaque data
// only to the model that can read it.
type Origin struct {
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// Prefix is a client's own digest of everything it sent before this reply.
	Prefix string `json:"prefix,omitempty"`
}

// Usage counts the tokens of one model call, the same way for every vendor.
type Usage struct {
	Input      int `json:"input,omitempty"`      // the whole prompt, cached part included
	Cached     int `json:"cached,omitempty"`     // the part of Input read from a cache
	CacheWrite int `json:"cacheWrite,omitempty"` // the part of Input written to a cache
	Output     int `json:"output,omitempty"`     // reasoning included
	// Dollars is what the vendor says that it charged, or 0 if it does not say.
	Dollars float64 `json:"dollars,omitempty"`
}

// Plus adds two counts.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Cached + other.Cached, u.CacheWrite + other.CacheWrite, u.Output + other.Output, u.Dollars + other.Dollars}
}

// Stop says why a reply ended. Calls run because they exist, whatever it says.
type Stop string

// The ways in which a reply ends.
const (
	StopEnd     Stop = "end"
	StopLength  Stop = "length"  // the output limit or the window was reached
	StopRefusal Stop = "refusal" // the model or a filter declined
	StopAborted Stop = "aborted" // STOP or a fault ended it halfway
	// StopRepeated is for a reply that was ended because it repeated itself. It holds what came before, and no call.
	StopRepeated Stop = "repeated"
)

// PartType says which field of a Part is set.
type PartType string

// The types of Part.
const (
	TextPart      PartType = "text"
	ReasoningPart PartType = "reasoning"
	ImagePart     PartType = "image"
	CallPart      PartType = "call"
	ResultPart    PartType = "result"
)

// Part is one piece of a message.
type Part struct {
	Type   PartType `json:"type"`
	Text   string   `json:"text,omitempty"`
	Image  *Image   `json:"image,omitempty"`
	Call   *Call    `json:"call,omitempty"`
	Result *Result  `json:"result,omitempty"`
	// Replay is what the vendor wants back with this part: a signature, an
	// encrypted item. Only the client that wrote it reads it.
	Replay json.RawMessage `json:"replay,omitempty"`
}

// Image is a picture for a model to look at.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data,omitempty"`
}

// Call is a model's request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is always a JSON object, so that it is safe to replay.
	Args json.RawMessage `json:"args"`
	// Broken holds arguments that were no JSON object; Args is then {}. Such a call never runs.
	Broken string `json:"broken,omitempty"`
}

// Result answers one Call.
type Result struct {
	CallID  string  `json:"callId"`
	Name    string  `json:"name"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitempty"`
	IsError bool    `json:"isError,omitempty"`
	Display Display `json:"display,omitzero"`
}

// Display is what the user is shown of a call. It never reaches a model.
type Display struct {
	Title   string `json:"title,omitempty"`   // what the call is about: a path, a pattern
	Summary string `json:"summary,omitempty"` // a few words on the outcome: "+3 −1", "12 matches"
	Diff    string `json:"diff,omitempty"`    // a unified diff
	Code    string `json:"code,omitempty"`    // code that runs
	// Steps is a sub-agent's own conversation.
	Steps []Message `json:"steps,omitempty"`
}

// Or fills the empty fields of d from another display.
func (d Display) Or(other Display) Display {
	d.Title = cmp.Or(d.Title, other.Title)
	d.Summary = cmp.Or(d.Summary, other.Summary)
	d.Diff = cmp.Or(d.Diff, other.Diff)
	d.Code = cmp.Or(d.Code, other.Code)
	return d
}

// NewNote returns a Note: the harness speaking to the model.
func NewNote(text string) Message {
	m := Say(User, text)
	m.Kind = Note
	return m
}

// Say returns a message of one text part.
func Say(role Role, text string) Message {
	return Message{Role: role, Parts: []Part{{Type: TextPart, Text: text}}}
}

// Answer returns the message that carries one result.
func Answer(result Result) Message {
	return Message{Role: Tool, Parts: []Part{{Type: ResultPart, Result: &result}}}
}

// Text joins the message's text parts.
func (m Message) Text() string { return m.join(TextPart) }

// Reasoning joins the message's reasoning parts.
func (m Message) Reasoning() string { return m.join(ReasoningPart) }

func (m Message) join(want PartType) string {
	text := "" // nearly always one part, which is then not copied
	for _, p := range m.Parts {
		if p.Type == want {
			text += p.Text
		}
	}
	return text
}

// Calls lists the message's tool calls in order.
func (m Message) Calls() []Call {
	var calls []Call
	for _, p := range m.Parts {
		if p.Type == CallPart {
			calls = append(calls, *p.Call)
		}
	}
	return calls
}

// OpensRequest reports whether the user started a request with this message.
func (m Message) OpensRequest() bool { return m.Role == User && m.Kind == "" }
