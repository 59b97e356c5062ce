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

	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

const (
	// watchTime is how often the server looks at every session. With many, it rests
	// idleShare times as long as a look takes, up to longestWatch.
	watchTime    = 250 * time.Millisecond
	idleShare    = 50
	longestWatch = 5 * time.Second
	// backoffTime is how long it leaves a session alone that could not be run.
	backoffTime = time.Minute
)

// Server sends the messages and runs the cards of all sessions, each session in a goroutine of its own.
type Server struct {
	Home Home
	// Choice serves the sessions that remember none. Its Network, if set, holds for all.
	Choice Choice
	// Client gives the Emit and the Commands for one turn in a session.
	Client func(Session) Client
	// Log takes one line about a session.
	Log func(id, text string)

	// running holds the ids of the sessions that are being run, and backoffs a backoff for some others.
	running, backoffs sync.Map
}

// backoff follows a turn that failed. The session is not tried again for a while, unless another message comes first.
type backoff struct {
	until   time.Time
	message string
}

// watch runs until ctx ends or, if it may end, until no session has work now or later.
func (v *Server) watch(ctx context.Context, mayEnd func() bool) {
	var runs sync.WaitGroup
	defer runs.Wait()
	for {
		began, expected := time.Now(), false
		sessions, _ := v.Home.Sessions() // a home that cannot be read has no work
		for _, s := range sessions {
			_, busy := v.running.Load(s.ID)
			now, later := s.work()
			now = now && !busy && !v.backingOff(s)
			if expected = expected || busy || now || later; !now {
				continue
			}
			if turn, _ := s.TryTurn(); turn != nil {
				v.running.Store(s.ID, true)
				runs.Go(func() { v.runSession(ctx, turn) })
			}
		}
		if !expected && mayEnd() || pause.For(ctx, min(max(watchTime, idleShare*time.Since(began)), longestWatch)) != nil {
			return
		}
	}
}

func (v *Server) backingOff(s Session) bool {
	last, _ := v.backoffs.Load(s.ID)
	t, _ := last.(backoff)
	return time.Now().Before(t.until) && t.message == s.firstMessage()
}

// work reports whether the session needs the server now, and whether it will later.
func (s Session) work() (now, later bool) {
	if s.Format < oneChatFormat || s.Format > inPlaceFormat || s.checkPlace() != nil {
		return false, false
	}
	if queue := s.Waiting(); len(queue) > 0 {
		return isMessage(queue[0]), true
	}
	status := s.Status()
	scheduled := !status.NextDue.IsZero()
	// "working" is left behind by a process that was killed, and what else it wrote may be out of date.
	return scheduled && time.Until(status.NextDue) <= 0 || status.State == protocol.SessionWorking || status.Stamp != s.cardsStamp(), scheduled
}

// firstMessage is the file of the message whose turn is next, or "".
func (s Session) firstMessage() string {
	if queue := s.Waiting(); len(queue) > 0 && isMessage(queue[0]) {
		return queue[0]
	}
	return ""
}

func (v *Server) runSession(ctx context.Context, turn *Turn) {
	defer v.running.Delete(turn.ID)
	var err error
	message := turn.firstMessage()
	if message != "" {
		err = v.sendQueued(ctx, turn, message)
	} else {
		err = v.runCard(ctx, turn)
	}
	if err != nil {
		v.Log(turn.ID, "error: "+err.Error())
		v.backoffs.Store(turn.ID, backoff{until: time.Now().Add(backoffTime), message: message})
	}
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
		ran, err := r.runDue(ctx)
		if !ran {
			return err
		}
		if r.noteEnd(err) != nil {
			v.Log(turn.ID, "the task failed: "+err.Error())
		}
		return nil
	})
}

// sendQueued removes a message only once its line is in the conversation, or has been carried out.
func (v *Server) sendQueued(ctx context.Context, turn *Turn, name string) error {
	var message QueuedMessage
	unread := readJSON(name, &message)
	client := v.Client(turn.Session)
	show, remove := client.Emit, sync.OnceValue(func() error { return unlessMissing(os.Remove(name)) })
	client.Choice, client.Chooses = Choice{Network: v.Choice.Network}.Over(message.Choice), true
	if client.Access = nil; message.Host || message.Yes {
		client.Access = &Access{Host: message.Host, Yes: message.Yes}
		defer client.Access.Close()
	}
	client.Emit = func(e protocol.Event) {
		if status, ok := e.(protocol.Status); ok && status.Step > 0 {
			_ = remove() // a failure is reported below
		}
		show(e)
	}
	err := turn.Run(ctx, client, func(ctx context.Context, r *Running) error {
		if unread != nil {
			return unread
		}
		ctx, cancel := WithTimeout(ctx, message.Timeout)
		defer cancel()
		if _, err := r.Say(ctx, message.Line); err != nil {
			return err
		}
		return remove()
	})
	// If it is the server that is ending, the message waits for the next.
	if err != nil && ctx.Err() == nil && os.Rename(name, name+".undelivered") == nil {
		return fmt.Errorf("%w (the message is kept in %s.undelivered)", err, name)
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
