package app

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/model/llm"
)

const (
	// heartbeatLabel is the one undo step that consecutive runs share.
	heartbeatLabel = "the scheduled work"
	// redoGrace is how long after /undo the cards wait.
	redoGrace = 10 * time.Minute
	// longestNap bounds a wait, because timers stand still while a laptop sleeps, and budgets renew at midnight.
	longestNap = 30 * time.Second
)

// heart wakes the sessions whose cards are due.
type heart struct {
	once     sync.Once
	stirred  chan struct{} // something that the schedule depends on has changed
	spending sync.Mutex
}

// stir has the schedule looked at, and drawn, again.
func (a *App) stir() {
	select {
	case a.heart.stirred <- struct{}{}:
	default:
	}
}

// beat runs until ctx ends. Each session works in a goroutine of its own, so one that waits holds up no other.
func (a *App) beat(ctx context.Context) {
	for {
		nap := longestNap
		for _, s := range a.allSessions() {
			_, at, ok := s.nextCard()
			switch {
			case !ok || !a.config.current().Verified || a.checkBudget(ctx) != nil:
			case time.Until(at) > 0:
				nap = min(nap, time.Until(at))
			case s.beating.CompareAndSwap(false, true):
				go s.beat(ctx)
			}
		}
		a.host.Emit(a.Tasks())
		select {
		case <-time.After(nap):
		case <-a.heart.stirred:
		case <-ctx.Done():
			return
		}
	}
}

func (s *session) beat(ctx context.Context) {
	if ran, err := s.runDue(ctx); err != nil && !ran {
		// The run could not be put on record, so nothing backs it off.
		s.fail(err)
		time.Sleep(longestNap)
	}
	s.beating.Store(false)
	s.app.stir()
}

// RunDue runs, in each session, the card that is due first. It is for a host that keeps its own clock.
func (a *App) RunDue(ctx context.Context) (ran bool, err error) {
	for _, s := range a.allSessions() {
		did, failure := s.runDue(ctx)
		ran, err = ran || did, errors.Join(err, failure)
	}
	return ran, err
}

// NextDue is when RunDue next has work, which may be past.
func (a *App) NextDue() (first time.Time, found bool) {
	for _, s := range a.allSessions() {
		if _, at, ok := s.nextCard(); ok && (!found || at.Before(first)) {
			first, found = at, true
		}
	}
	return first, found
}

func (a *App) allSessions() (all []*session) {
	for _, ws := range a.library.List() {
		all = append(all, a.session(ws))
	}
	return all
}

// nextCard finds the card whose turn comes first.
func (s *session) nextCard() (first task.Card, at time.Time, ok bool) {
	ledger, now := s.ledger(), time.Now()
	if ledger.Asleep || len(ledger.Runs) == 0 {
		return first, at, false
	}
	for _, c := range s.kit().cards {
		if next, whyNot := ledger.Next(c, now); whyNot == "" && (!ok || next.Before(at)) {
			first, at, ok = c, next, true
		}
	}
	redoable := s.ws.RedoLabel() != ""
	s.mu.Lock()
	defer s.mu.Unlock()
	if redoable && at.Before(s.heldUntil) {
		at = s.heldUntil
	}
	return first, at, ok
}

func (s *session) holdCards(until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heldUntil = until
}

// runDue waits for the session's turn, and only then decides what is due.
func (s *session) runDue(ctx context.Context) (ran bool, err error) {
	_, err = s.exclusively(ctx, func(ctx context.Context) (string, error) {
		c, at, ok := s.nextCard()
		if !ok || time.Until(at) > 0 || s.app.checkBudget(ctx) != nil {
			return "", nil
		}
		if err := s.changeLedger(ctx, func(l task.Ledger) task.Ledger { return l.Start(c, time.Now()) }); err != nil {
			return "", err
		}
		ran = true
		return "", s.runCard(ctx, c)
	})
	return ran, err
}

// runCard wakes the agent with task.md. The ledger already says that the run has begun.
func (s *session) runCard(ctx context.Context, c task.Card) error {
	r := s.newRequest()
	r.unattended = true
	opening := llm.Say(llm.User, c.Prompt())
	if text := r.brief.agent.Task.Text; strings.Contains(text, "{task}") {
		opening = llm.Say(llm.User, strings.ReplaceAll(text, "{task}", c.Prompt()))
	} else if text != "" {
		opening = llm.Say(llm.User, text+"\n\n"+c.Prompt())
	}
	opening.Task = c.Name

	s.ws.CheckpointMerging(heartbeatLabel)
	s.markCard(ctx, c, func(c *task.Card) { c.Status, c.LastStartedAt = task.Working, time.Now() })
	_, failure := r.run(ctx, opening)
	s.markCard(ctx, c, func(c *task.Card) {
		if c.LastFinishedAt = time.Now(); c.Status != task.Working {
			return // the agent has paused or finished it
		}
		if c.Status = task.Pending; c.Interval == 0 && failure == nil && !c.StartAt.After(c.LastStartedAt) {
			c.Status = task.Finished
		}
	})
	if failure != nil {
		s.fail(failure)
	}
	retry := failure
	// A run that was stopped, or a single one that used up its steps, has done its work as far as it will.
	if errors.Is(failure, errStopped) || c.Interval == 0 && (errors.Is(failure, agent.ErrMaxSteps) || errors.Is(failure, agent.ErrStuck)) {
		retry = nil
	}
	return errors.Join(failure, s.changeLedger(ctx, func(l task.Ledger) task.Ledger { return l.End(c, time.Now(), retry) }))
}

// markCard notes a run in the card's file, for its readers. The schedule does not depend on it.
func (s *session) markCard(ctx context.Context, c task.Card, change func(*task.Card)) {
	if current, ok := s.sameCard(c); ok && c.Path != "" {
		change(&current)
		if err := s.ws.Apply(context.WithoutCancel(ctx), current.Change()); err != nil {
			s.fail(err)
		}
	}
}
