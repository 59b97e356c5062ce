package llm

import (
	"errors"
	"fmt"
	"time"
)

// Fault is the class of a failed model call. A client decides it once; callers
// test the class and never the text.
type Fault string

// The classes of Fault.
const (
	Transient       Fault = "transient"   // overload, a rate limit, a 5xx
	CutOff          Fault = "cut off"     // the stream ended before the reply did
	Unreachable     Fault = "unreachable" // no answer at all: down, blocked or refused by CORS
	BadKey          Fault = "key"
	TooLong         Fault = "too long"          // the prompt does not fit the window
	NoTools         Fault = "no tools"          // the model or server takes no tool definitions
	NoVision        Fault = "no vision"         // the model takes no pictures
	TooManyPictures Fault = "too many pictures" // more than one request may hold
	BadOrder        Fault = "order"             // the model's chat template refuses the order of the turns
	OutOfMemory     Fault = "out of memory"     // the model and its window do not fit the server
	Rejected        Fault = "rejected"          // anything else that a second try would not cure
)

// Error is a failed model call. Its text never holds a key.
type Error struct {
	Fault   Fault
	Status  int // HTTP status, or 0
	Message string
	// RetryAfter is the wait that the server asked for, or 0.
	RetryAfter time.Duration
	// Limit is the number of pictures that the server takes, if a TooManyPictures names it.
	Limit int
}

func (e *Error) Error() string { return e.Message }

// Retryable reports whether the same request may succeed later.
func (e *Error) Retryable() bool {
	return e.Fault == Transient || e.Fault == CutOff || e.Fault == Unreachable
}

// FaultOf returns the class of err, or "" if it is no *Error.
func FaultOf(err error) Fault {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Fault
	}
	return ""
}

// Refuse makes an error that no retry can mend.
func Refuse(format string, args ...any) error {
	return &Error{Fault: Rejected, Message: fmt.Sprintf(format, args...)}
}
