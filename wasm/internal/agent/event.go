package agent

import (
	"time"

	"buttercup/wasm/internal/model/llm"
)

// Event is a moment of the loop's progress: one of the types below.
type Event interface{ event() }

// Asking starts an attempt at a reply. Whatever an earlier attempt streamed is void.
type Asking struct{ Step int }

// Streamed is one piece of the reply.
type Streamed llm.Delta

// Retrying says that an attempt failed and another follows.
type Retrying struct {
	Cause      error
	Wait       time.Duration
	Try, OutOf int
}

// Running says that the next unanswered call has passed the gate.
type Running struct{ Display llm.Display }

func (Asking) event()   {}
func (Streamed) event() {}
func (Retrying) event() {}
func (Running) event()  {}
