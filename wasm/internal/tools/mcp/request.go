package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/text/phrase"
)

// signInTime is how long the user may take at a server's sign-in page.
const signInTime = 5 * time.Minute

// ErrDeclined is in the error of whatever the user has said no to.
var ErrDeclined = errors.New("you declined")

// User answers what a server asks while they wait for it.
type User interface {
	Elicit(ctx context.Context, e Elicitation) (json.RawMessage, error)
	Permit(ctx context.Context, url string) error
	SignIn(ctx context.Context, url string) error
}

// Request is one use of a server.
type Request struct {
	Method string
	Params any
	// Silence is how long the server may go without an answer or a report of progress.
	Silence  time.Duration
	User     User
	Progress func(Progress)
	Fit      picture.Fitter
}

// Do sends a request to a server that is ready. Neither the content nor the error holds its keys.
func (l *Link) Do(ctx context.Context, r Request) (Content, error) {
	l.mu.Lock()
	a, route, status := l.current, l.route, l.status
	l.mu.Unlock()
	if !status.Ready {
		return Content{}, cmp.Or(status.Err, errClosed)
	}
	w := l.join(ctx, r.User, r.Silence, fmt.Errorf("it gave no answer and no sign of progress for %v, so the request was cancelled", r.Silence))
	defer l.leave(w)
	raw, err := a.conn.Request(w.ctx, r.Method, encode(r.Params), func(p Progress) {
		w.clock.restart(0)
		if p.Message = route.hide(phrase.ClipBytes(p.Message, 200)); r.Progress != nil && w.ctx.Err() == nil {
			r.Progress(p)
		}
	})
	if err != nil {
		return Content{}, errors.New(phrase.ClipBytes(route.hide(cmp.Or(context.Cause(w.ctx), err).Error()), maxDescription))
	}
	c, err := ReadContent(ctx, raw, r.Fit)
	c.Text = route.hide(c.Text)
	return c, err
}

func (r Route) hide(text string) string { return r.Server.Hide(text, r.Secrets...) }

// String is the report as the user reads it: "2 of 5: indexing".
func (p Progress) String() string {
	text := fmt.Sprintf("%g", p.Progress)
	if p.Total > 0 {
		text += fmt.Sprintf(" of %g", p.Total)
	}
	if p.Message != "" {
		text += ": " + p.Message
	}
	return text
}

// waiter is someone who waits for the server. Its context ends when they have waited long enough.
type waiter struct {
	ctx   context.Context
	end   context.CancelCauseFunc
	user  User
	clock *clock
}

type waiterKey struct{}

func (l *Link) join(ctx context.Context, user User, patience time.Duration, tooLong error) *waiter {
	w := &waiter{user: user}
	w.ctx, w.end = context.WithCancelCause(context.WithValue(ctx, waiterKey{}, w))
	w.clock = newClock(patience, func() { w.end(tooLong) })
	l.mu.Lock()
	defer l.mu.Unlock()
	if user != nil {
		l.waiters = append(l.waiters, w)
	}
	return w
}

func (l *Link) leave(w *waiter) {
	w.clock.stop()
	w.end(nil)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiters = slices.DeleteFunc(l.waiters, func(other *waiter) bool { return other == w })
}

// ask puts a question to the user whose request led to it or, as a server need not say which that is, to the latest.
// No time runs out while it is open, nor during grace after it. It reports whether anyone was there.
func (l *Link) ask(ctx context.Context, a *attempt, grace time.Duration, question func(context.Context, User) error) (asked bool, _ error) {
	w, _ := ctx.Value(waiterKey{}).(*waiter)
	l.mu.Lock()
	if !slices.Contains(l.waiters, w) {
		if w = nil; len(l.waiters) > 0 {
			w = l.waiters[len(l.waiters)-1]
		}
	}
	l.mu.Unlock()
	if w == nil {
		return false, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.ctx, cancel)()
	defer w.clock.pause()(grace)
	defer a.clock.pause()(grace)
	return true, question(ctx, w.user)
}

func (l *Link) hooks(a *attempt, route Route) Hooks {
	attended := func(ctx context.Context, grace time.Duration, question func(context.Context, User) error) error {
		if asked, err := l.ask(ctx, a, grace, question); asked {
			return err
		}
		return errors.New("it wants you to sign in: /mcp connect " + route.Server.Name)
	}
	return Hooks{
		Tokens: route.Tokens, SaveTokens: route.SaveTokens,
		Closed: func(cause error) { go l.release(l.detach(a, cmp.Or(cause, errClosed))) },
		ListChanged: func(list string) {
			l.mu.Lock()
			defer l.mu.Unlock()
			a.stale[list] = true
			l.refresh(a)
		},
		Elicit: func(ctx context.Context, params json.RawMessage) (json.RawMessage, error) {
			answer := json.RawMessage(`{"action":"cancel"}`)
			_, err := l.ask(ctx, a, 0, func(ctx context.Context, u User) (err error) {
				answer, err = u.Elicit(ctx, ReadElicitation(params))
				return err
			})
			return answer, err
		},
		Permit: func(ctx context.Context, url string) error {
			return attended(ctx, 0, func(ctx context.Context, u User) error { return u.Permit(ctx, url) })
		},
		SignIn: func(ctx context.Context, url string) error {
			return attended(ctx, signInTime, func(ctx context.Context, u User) error { return u.SignIn(ctx, url) })
		},
	}
}

// clock calls a function when a limit has passed, and stands still while the user is asked something.
type clock struct {
	limit time.Duration

	mu     sync.Mutex
	timer  *time.Timer
	pauses int
}

func newClock(limit time.Duration, passed func()) *clock {
	return &clock{limit: limit, timer: time.AfterFunc(limit, passed)}
}

func (c *clock) restart(extra time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses == 0 {
		c.timer.Reset(c.limit + extra)
	}
}

func (c *clock) pause() (resume func(extra time.Duration)) {
	c.stop()
	return func(extra time.Duration) {
		c.mu.Lock()
		c.pauses--
		c.mu.Unlock()
		c.restart(extra)
	}
}

// stop is a pause that never ends.
func (c *clock) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pauses++
	c.timer.Stop()
}
