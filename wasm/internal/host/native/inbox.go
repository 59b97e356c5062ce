//go:build !js

package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/platform/pause"
)

// pollTime is how often a lock or a file is looked at while something waits for it.
const pollTime = 50 * time.Millisecond

// The inbox is a session's queue, in the order of its files' names. A message is a line for the
// server to send. A ticket is the place of a process that waits to send its own, and holds its lock.
const (
	messageSuffix = ".json"
	ticketSuffix  = ".ticket"
)

// QueuedMessage is a line that waits for the server.
type QueuedMessage struct {
	Line string `json:"line"`
	Choice
	// Timeout is in seconds, or 0.
	Timeout float64 `json:"timeout,omitempty"`
	// Host and Yes are those of Access. A message with neither gets no bash.
	Host bool `json:"host,omitempty"`
	Yes  bool `json:"yes,omitempty"`
}

// held reports whether a process has a lock. A lock ends with its process, however that ends.
func held(name string) bool {
	lock := flock.New(name, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock() // closing the file frees it in any case
	return err == nil && !free
}

func (s Session) inboxName(suffix string) (string, error) {
	name := fmt.Sprintf("%020d-%d%s", time.Now().UnixNano(), os.Getpid(), suffix)
	return s.path(inboxFolder, name), os.MkdirAll(s.path(inboxFolder), 0o700)
}

// Enqueue leaves a message for the server.
func (s Session) Enqueue(message QueuedMessage) error {
	name, err := s.inboxName(messageSuffix)
	if err != nil {
		return err
	}
	return writeJSON(name, message)
}

// Waiting lists the files of the messages and of the living tickets, in order.
func (s Session) Waiting() (names []string) {
	entries, _ := os.ReadDir(s.path(inboxFolder)) // no inbox is an empty one
	for _, entry := range entries {
		name := s.path(inboxFolder, entry.Name())
		if isMessage(name) || filepath.Ext(name) == ticketSuffix && held(name) {
			names = append(names, name)
		} else if info, err := entry.Info(); err == nil && filepath.Ext(name) == ticketSuffix && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(name) // its process was killed; a younger one may be about to be locked
		}
	}
	return names
}

func isMessage(name string) bool { return filepath.Ext(name) == messageSuffix }

// Turn is the right to run a session. It ends with Run, or with the process.
type Turn struct {
	Session
	lock *flock.Flock
}

// TryTurn takes the turn if nobody works in it and the session is not being stopped. Otherwise it returns nil.
func (s Session) TryTurn() (*Turn, error) {
	if held(s.path(stopLock)) {
		return nil, nil
	}
	lock := flock.New(s.path(runLock))
	got, err := lock.TryLock()
	if !got && err == nil {
		got, err = s.takeFromIdlePage(lock)
	}
	if !got {
		return nil, err
	}
	return &Turn{Session: s, lock: lock}, nil
}

// AwaitTurn takes the turn after all who came before. While it waits it calls
// waiting, which is told whether a message is ahead, and so a server is needed.
func (s Session) AwaitTurn(ctx context.Context, waiting func(message bool) error) (*Turn, error) {
	name, err := s.inboxName(ticketSuffix)
	if err != nil {
		return nil, err
	}
	ticket := flock.New(name)
	if err := ticket.Lock(); err != nil {
		return nil, err
	}
	defer func() { _, _ = ticket.Unlock(), os.Remove(name) }() // one that stays is not held, so it counts for nothing
	for {
		queue := append(s.Waiting(), name)
		if queue[0] >= name {
			if turn, err := s.TryTurn(); turn != nil || err != nil {
				return turn, err
			}
		}
		if err := errors.Join(waiting(isMessage(queue[0])), pause.For(ctx, pollTime)); err != nil {
			return nil, err
		}
	}
}

// Interrupt ends what is running, as STOP does, and takes the turn. It returns the lines of the messages that it drops.
func (s Session) Interrupt(ctx context.Context) (turn *Turn, dropped []string, err error) {
	stop, run := flock.New(s.path(stopLock)), flock.New(s.path(runLock))
	if _, err := stop.TryLockContext(ctx, pollTime); err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, stop.Unlock()) }()
	if _, err := run.TryLockContext(ctx, pollTime); err != nil {
		return nil, nil, err
	}
	return &Turn{Session: s, lock: run}, s.ClearQueue(), nil
}

// ClearQueue takes the messages off the queue, and returns their lines.
func (s Session) ClearQueue() (dropped []string) {
	for _, name := range s.Waiting() {
		var message QueuedMessage
		if isMessage(name) && errors.Join(readJSON(name, &message), os.Remove(name)) == nil {
			dropped = append(dropped, message.Line)
		}
	}
	return dropped
}

// Queue words what waits, in order. A ticket's line is known only to its own process.
func (s Session) Queue() (lines []string) {
	for _, name := range s.Waiting() {
		message := QueuedMessage{Line: "(" + name + " cannot be read)"}
		if isMessage(name) {
			_ = readJSON(name, &message) // the line then says so
		} else {
			_, process, _ := strings.Cut(strings.TrimSuffix(filepath.Base(name), ticketSuffix), "-")
			message.Line = "(a command that waits in process " + process + ")"
		}
		lines = append(lines, message.Line)
	}
	return lines
}
