// Package wire holds what the five wire clients below it share: sending a
// request, cutting the answer into events, classing failures and putting a
// reply together. A client adds only its vendor's JSON. Read wire/ollama first;
// it is the shortest, and the others have the same two halves.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/text/phrase"
)

// Server is an endpoint and its credentials.
type Server struct {
	Fetch   fetch.Client
	BaseURL string // no closing slash
	// Header goes with every request. Keep it small: one name that the server
	// has not listed fails a browser's preflight.
	Header map[string]string
	// Key is the secret inside Header, known here to keep it out of errors and redirects.
	Key string
}

// Target is one model on a Server.
type Target struct {
	Server
	Provider string
	Model    string
	Info     llm.Info
}

// Origin is the mark that the target's replies carry.
func (t Target) Origin() llm.Origin { return llm.Origin{Provider: t.Provider, Model: t.Model} }

// Bearer returns the usual header for a key, and none for no key.
func Bearer(key string) map[string]string {
	if key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + key}
}

// Stream posts body, which may be a Body, as JSON and passes each event of the answer to handle,
// until the answer ends, reports an error, or handle returns one. The bytes of
// an event are valid only during the call.
func (s Server) Stream(ctx context.Context, path string, body any, handle func(event []byte) error) error {
	return s.StreamFast(ctx, path, body, handle, nil)
}

// StreamFast is Stream for a handler that teaches a FastPath, which then takes what it can without the handler.
func (s Server) StreamFast(ctx context.Context, path string, body any, handle func(event []byte) error, fast *FastPath) error {
	answer, err := s.open(ctx, path, body)
	if err != nil {
		return s.explain(ctx, err)
	}
	defer answer.close()
	events := newEventReader(answer)
	for err == nil && ctx.Err() == nil {
		var event []byte
		if event, err = events.next(); err == nil {
			err = handle(event)
			if reported := reportedIn(event); reported != nil {
				err = reported
			}
		}
		if err == nil && fast != nil && fast.to != nil {
			events.skip(fast.takeLines(ctx, events.arrived()))
		}
	}
	if errors.Is(err, ErrDone) || errors.Is(err, io.EOF) && ctx.Err() == nil {
		return nil
	}
	return s.explain(ctx, err)
}

// ErrDone is what a handler returns at its format's end marker. A server may
// hold the connection open after it.
var ErrDone = errors.New("end of the reply")

// JSON decodes a whole answer into v. It posts body, or gets if body is nil.
func (s Server) JSON(ctx context.Context, path string, body, v any) error {
	answer, err := s.open(ctx, path, body)
	if err != nil {
		return s.explain(ctx, err)
	}
	defer answer.close()
	data, err := io.ReadAll(io.LimitReader(answer, MaxEvent+1))
	switch {
	case err != nil:
		err = cutOff()
	case len(data) > MaxEvent:
		err = tooLarge()
	case tooDeep(data):
		err = nestedTooDeep()
	case Decode(data, v) != nil:
		err = notAnAPI()
	default:
		err = reportedIn(data)
	}
	if err != nil {
		return s.explain(ctx, err)
	}
	return nil
}

// errorBodyTime is the wait for the body of an error. The status is enough if the rest never comes.
const errorBodyTime = 3 * time.Second

// openBody is the body of an answer that may still be arriving.
type openBody struct {
	io.ReadCloser
	cancel context.CancelFunc // ends its request, and with it a read that waits
}

func (b *openBody) close() {
	_ = b.Close() // nothing is left to lose
	b.cancel()
}

// open returns the body of a successful answer.
func (s Server) open(ctx context.Context, path string, body any) (*openBody, error) {
	req := fetch.Request{URL: s.BaseURL + path, Header: map[string]string{}, NoRedirect: s.Key != ""}
	maps.Copy(req.Header, s.Header)
	if body != nil {
		data, err := marshal(body)
		if err != nil {
			return nil, fmt.Errorf("the request could not be encoded: %w", err)
		}
		req.Method, req.Body, req.Header["Content-Type"] = "POST", data, "application/json"
	}
	ctx, cancel := context.WithCancel(ctx)
	resp, err := s.Fetch.Do(ctx, req)
	if err != nil {
		cancel()
		if llm.FaultOf(err) != "" { // from a client that signs requests, and knows the cause
			return nil, err
		}
		return nil, &llm.Error{Fault: llm.Unreachable, Message: "No answer from " + s.BaseURL + "."}
	}
	answer := &openBody{resp.Body, cancel}
	if resp.Status/100 == 2 {
		return answer, nil
	}
	defer answer.close()
	defer time.AfterFunc(errorBodyTime, cancel).Stop()
	text, _ := io.ReadAll(io.LimitReader(answer, 64<<10)) // a part of it is better than none
	return nil, refusal(resp, text, len(req.Body))
}

// explain is the one exit for failures, so that each is the context's own
// error or an *llm.Error that is short and holds no key.
func (s Server) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	e, ok := errors.AsType[*llm.Error](err)
	if !ok {
		e = &llm.Error{Fault: llm.Rejected, Message: err.Error()}
	}
	e.Message = phrase.ClipBytes(strings.ToValidUTF8(redactKey(e.Message, s.Key), ""), 1000)
	return e
}

// Decode is json.Unmarshal for a vendor's JSON: a field of an unexpected type
// is left unset, because servers that copy a format each depart from it somewhere.
func Decode(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); err == nil || wrongType {
		return nil
	}
	return notJSON()
}
