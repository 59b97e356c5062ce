// Package wiretest is a server in memory, and a conversation, for the tests of the wire clients.
package wiretest

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/platform/fetch"
)

// Answer is one response of a Server.
type Answer struct {
	Status int // 0 means 200
	Header map[string]string
	Body   string
}

// Events is the answer that streams these server-sent events.
func Events(events ...string) Answer {
	return Answer{Body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

// Refusal is the answer 400 with this message.
func Refusal(message string) Answer {
	return Answer{Status: 400, Body: `{"error":{"message":` + strconv.Quote(message) + `}}`}
}

// Response is the answer as a fetch.Client returns it.
func (a Answer) Response() *fetch.Response {
	return &fetch.Response{Status: max(a.Status, 200), Header: a.Header, Body: io.NopCloser(strings.NewReader(a.Body))}
}

// Server gives its answers in turn, and the last one from then on.
type Server struct {
	Answers  []Answer
	Requests []fetch.Request
}

// Serve returns a Server with these answers.
func Serve(answers ...Answer) *Server { return &Server{Answers: answers} }

// Do implements fetch.Client.
func (s *Server) Do(_ context.Context, req fetch.Request) (*fetch.Response, error) {
	s.Requests = append(s.Requests, req)
	return s.Answers[min(len(s.Requests), len(s.Answers))-1].Response(), nil
}

// Sent returns the JSON at a path such as "messages.1.content" in the last request, or "" if nothing is there.
func (s *Server) Sent(path string) string { return At(s.Requests[len(s.Requests)-1].Body, path) }

// Each returns the JSON at a path in every request.
func (s *Server) Each(path string) []string {
	var values []string
	for _, req := range s.Requests {
		values = append(values, At(req.Body, path))
	}
	return values
}

// At returns the JSON at a path of names and indexes, or "" if nothing is there.
func At(value json.RawMessage, path string) string {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		var fields map[string]json.RawMessage
		var items []json.RawMessage
		if index, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &items) == nil && index < len(items) {
			value = items[index]
		} else {
			_ = json.Unmarshal(value, &fields) // anything but an object has no fields
			value = fields[step]
		}
	}
	return string(value)
}

// Target is the model "m" behind a client.
func Target(client fetch.Client, info llm.Info) wire.Target {
	return wire.Target{Server: wire.Server{Fetch: client, BaseURL: "https://model.test"}, Provider: "own", Model: "m", Info: info}
}

// Request has two system blocks, one tool, and the user's "Go." followed by these messages.
func Request(then ...llm.Message) llm.Request {
	return llm.Request{
		System:   []string{"Base.", "Rules."},
		Tools:    []llm.ToolSpec{{Name: "read", Description: "Read.", Schema: json.RawMessage(`{"type":"object"}`)}},
		Messages: append([]llm.Message{llm.Say(llm.User, "Go.")}, then...),
	}
}

// Answered returns a reply followed by the result "ok" for each of its calls.
func Answered(reply llm.Message) []llm.Message {
	messages := []llm.Message{reply}
	for _, call := range reply.Calls() {
		messages = append(messages, llm.Answer(llm.Result{CallID: call.ID, Name: call.Name, Text: "ok"}))
	}
	return messages
}
