//go:build !js

package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"buttercup/wasm/internal/event"
)

const (
	// watchTime is how often the server looks at every session. With many, it rests
	// idleShare times as long as a look takes, up to longestWatch.
	watchTime    = 250 * time.Millisecond
	idleShare    = 50
	longestWatch = 5 * time.Second
	// troubleTime is how long it leaves a session alone that could not be run.
	troubleTime = time.Minute
)

// Server sends the letters and runs the cards of all sessions, each session in a goroutine of its own.
type Server struct {
	Home Home
	// Choice serves the sessions that remember none. Its Network, if set, holds for all.
	Choice Choice
	// Client gives the Emit and the Commands for one visit to a session.
	Client func(Session) Client
	// Log takes one line about a session.
	Log func(id, text string)

	mu sync.Mutex
	// visits has the sessions that are being run, with a zero time, and those that are left alone until a time.
	visits map[string]time.Time
}

// watch runs until ctx ends or, if it may rest, until no session has work now or later.
func (v *Server) watch(ctx context.Context, mayRest func() bool) {
	var running sync.WaitGroup
	defer running.Wait()
	v.visits = map[string]time.Time{}
	for {
		began, expected := time.Now(), false
		sessions, _ := v.Home.Sessions() // a home that cannot be read has no work
		for _, s := range sessions {
			now, later := s.work()
			busy, resting := v.visiting(s.ID)
			if expected = expected || busy || later || now && !resting; busy || !now || resting && !s.hasLetter() {
				continue
			}
			if turn, _ := s.TryTurn(); turn != nil {
				v.note(s.ID, &time.Time{})
				running.Go(func() { v.visit(ctx, turn) })
			}
		}
		if !expected && mayRest() || sleep(ctx, min(max(watchTime, idleShare*time.Since(began)), longestWatch)) != nil {
			return
		}
	}
}

func (v *Server) visiting(id string) (busy, resting bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	until, found := v.visits[id]
	return found && until.IsZero(), time.Now().Before(until)
}

func (v *Server) note(id string, until *time.Time) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if delete(v.visits, id); until != nil {
		v.visits[id] = *until
	}
}

// work reports whether the session needs the server now, and whether it will later.
func (s Session) work() (now, later bool) {
	if s.Format != format {
		return false, false
	}
	if queue := s.Waiting(); len(queue) > 0 {
		return isLetter(queue[0]), true
	}
	status := s.Status()
	scheduled := !status.NextDue.IsZero()
	// "working" is left behind by a process that was killed, and what else it wrote may be out of date.
	return scheduled && time.Until(status.NextDue) <= 0 || status.State == "working" || status.Stamp != s.cardsStamp(), scheduled
}

func (s Session) hasLetter() bool {
	queue := s.Waiting()
	return len(queue) > 0 && isLetter(queue[0])
}

func (v *Server) visit(ctx context.Context, turn *Turn) {
	var err error
	if queue := turn.Waiting(); len(queue) > 0 && isLetter(queue[0]) {
		err = v.deliver(ctx, turn, queue[0])
	} else {
		err = v.runCard(ctx, turn)
	}
	if err == nil {
		v.note(turn.ID, nil)
		return
	}
	v.Log(turn.ID, "error: "+err.Error())
	v.note(turn.ID, new(time.Now().Add(troubleTime)))
}

// runCard fails only if the session could not be run. A card that fails is backed off by its ledger.
func (v *Server) runCard(ctx context.Context, turn *Turn) error {
	client := v.Client(turn.Session)
	choice, unread := turn.remembered(v.Choice)
	client.Choice = Choice{Network: v.Choice.Network}.Over(choice)
	return turn.Run(ctx, client, func(ctx context.Context, r *Running) error {
		if unread != nil {
			return unread
		}
		ran, err := r.RunDue(ctx)
		if !ran {
			return err
		}
		if r.noteEnd(err) != nil {
			v.Log(turn.ID, "the task failed: "+err.Error())
		}
		return nil
	})
}

// deliver removes a letter once its line is in the conversation, so that a kill before then does not lose it.
func (v *Server) deliver(ctx context.Context, turn *Turn, name string) error {
	var letter Letter
	unread := readJSON(name, &letter)
	client := v.Client(turn.Session)
	show, remove := client.Emit, sync.OnceValue(func() error { return os.Remove(name) })
	client.Choice = Choice{Network: v.Choice.Network}.Over(letter.Choice)
	client.Emit = func(e event.Event) {
		if status, ok := e.(event.Status); ok && status.Step > 0 {
			_ = remove() // a failure is reported below
		}
		show(e)
	}
	err := turn.Run(ctx, client, func(visit context.Context, r *Running) error {
		if unread != nil {
			return unread
		}
		visit, cancel := WithTimeout(visit, letter.Timeout)
		defer cancel()
		length := r.Workspace().Len()
		_, err := r.Say(visit, letter.Line)
		if err != nil {
			v.Log(turn.ID, "error: "+err.Error())
		}
		if err != nil && ctx.Err() != nil && r.Workspace().Len() == length {
			return nil // the server is ending, and the letter waits for the next
		}
		return remove()
	})
	if err != nil && os.Rename(name, name+".undelivered") == nil {
		return fmt.Errorf("%w; the message is kept in %s.undelivered", err, name)
	}
	return err
}

// ErrTimeout is in the cause of a context that WithTimeout has ended.
var ErrTimeout = errors.New("timed out")

// WithTimeout ends a context after some seconds, unless they are 0.
func WithTimeout(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	const century = 100 * 365 * 24 * 60 * 60
	span := time.Duration(min(cmp.Or(seconds, century), century) * float64(time.Second))
	return context.WithTimeoutCause(ctx, span, fmt.Errorf("%w after %v; --timeout gives it longer", ErrTimeout, span))
}
