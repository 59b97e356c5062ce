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
)

// pollTime is how often a lock or a file is looked at while something waits for it.
const pollTime = 50 * time.Millisecond

// The inbox is a session's queue, in the order of its files' names. A letter is a line for the
// server to send. A ticket is the place of a process that waits to send its own, and holds its lock.
const (
	letterSuffix = ".json"
	ticketSuffix = ".ticket"
)

// Letter is a line that waits for the server.
type Letter struct {
	Line string `json:"line"`
	Choice
	// Timeout is in seconds, or 0.
	Timeout float64 `json:"timeout,omitempty"`
}

// held reports whether a process has a lock. A lock ends with its process, however that ends.
func held(name string) bool {
	lock := flock.New(name, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock() // closing the file frees it in any case
	return err == nil && !free
}

func (s Session) place(suffix string) (string, error) {
	name := fmt.Sprintf("%020d-%d%s", time.Now().UnixNano(), os.Getpid(), suffix)
	return s.path(inboxFolder, name), os.MkdirAll(s.path(inboxFolder), 0o700)
}

// Post leaves a letter for the server.
func (s Session) Post(letter Letter) error {
	name, err := s.place(letterSuffix)
	if err != nil {
		return err
	}
	return writeJSON(name, letter)
}

// Waiting lists the files of the letters and of the living tickets, in order.
func (s Session) Waiting() (names []string) {
	entries, _ := os.ReadDir(s.path(inboxFolder)) // no inbox is an empty one
	for _, entry := range entries {
		name := s.path(inboxFolder, entry.Name())
		if isLetter(name) || filepath.Ext(name) == ticketSuffix && held(name) {
			names = append(names, name)
		} else if info, err := entry.Info(); err == nil && filepath.Ext(name) == ticketSuffix && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(name) // its process was killed; a younger one may be about to be locked
		}
	}
	return names
}

func isLetter(name string) bool { return filepath.Ext(name) == letterSuffix }

// Turn is the right to run a session. It ends with Run, or with the process.
type Turn struct {
	Session
	lock *flock.Flock
}

// TryTurn takes the turn if nobody has it and the session is not being stopped. Otherwise it returns nil.
func (s Session) TryTurn() (*Turn, error) {
	if held(s.path(stopLock)) {
		return nil, nil
	}
	lock := flock.New(s.path(runLock))
	if got, err := lock.TryLock(); !got {
		return nil, err
	}
	return &Turn{Session: s, lock: lock}, nil
}

// AwaitTurn takes the turn after all who came before. While it waits it calls
// waiting, which is told whether a letter is ahead, and so a server is needed.
func (s Session) AwaitTurn(ctx context.Context, waiting func(letter bool) error) (*Turn, error) {
	name, err := s.place(ticketSuffix)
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
		if err := errors.Join(waiting(isLetter(queue[0])), sleep(ctx, pollTime)); err != nil {
			return nil, err
		}
	}
}

// Interrupt ends what is running, as STOP does, and takes the turn. It returns the lines of the letters that it drops.
func (s Session) Interrupt(ctx context.Context) (turn *Turn, dropped []string, err error) {
	stop, run := flock.New(s.path(stopLock)), flock.New(s.path(runLock))
	if _, err := stop.TryLockContext(ctx, pollTime); err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, stop.Unlock()) }()
	if _, err := run.TryLockContext(ctx, pollTime); err != nil {
		return nil, nil, err
	}
	return &Turn{Session: s, lock: run}, s.DropLetters(), nil
}

// DropLetters takes the letters off the queue, and returns their lines.
func (s Session) DropLetters() (dropped []string) {
	for _, name := range s.Waiting() {
		var letter Letter
		if isLetter(name) && errors.Join(readJSON(name, &letter), os.Remove(name)) == nil {
			dropped = append(dropped, letter.Line)
		}
	}
	return dropped
}

// Queue words what waits, in order. A ticket's line is known only to its own process.
func (s Session) Queue() (lines []string) {
	for _, name := range s.Waiting() {
		letter := Letter{Line: "(" + name + " cannot be read)"}
		if isLetter(name) {
			_ = readJSON(name, &letter) // the line then says so
		} else {
			_, process, _ := strings.Cut(strings.TrimSuffix(filepath.Base(name), ticketSuffix), "-")
			letter.Line = "(a command that waits in process " + process + ")"
		}
		lines = append(lines, letter.Line)
	}
	return lines
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
