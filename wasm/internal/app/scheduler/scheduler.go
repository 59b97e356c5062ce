// Package scheduler runs the cards that are due, in every workspace, and lets the user control them.
package scheduler

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/session"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

const (
	// stepLabel is the one undo step that consecutive runs share.
	stepLabel = "the scheduled work"
	// longestWait bounds a wait, because timers stand still while a laptop sleeps, and budgets renew at midnight.
	longestWait = 30 * time.Second
)

// Scheduler is safe for concurrent use.
type Scheduler struct {
	*workspaces.Set
	changed chan struct{} // something that the schedule depends on has changed
	running sync.Map      // the workspaces in which a card runs, or waits for its turn
	// keepsClock is true once Run keeps the schedule. Until then only RunDue runs cards.
	keepsClock atomic.Bool
}

// New makes a scheduler that does nothing until Run or RunDue.
func New(set *workspaces.Set) *Scheduler {
	return &Scheduler{Set: set, changed: make(chan struct{}, 1)}
}

// Wake has the schedule looked at, and drawn, again.
func (s *Scheduler) Wake() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Run keeps the schedule until ctx ends. Each workspace works in a goroutine of its own, so one that waits holds up no other.
func (s *Scheduler) Run(ctx context.Context) {
	s.keepsClock.Store(true)
	for {
		wait := longestWait
		for _, each := range s.Sessions() {
			_, at, ok := each.Ledger.Next()
			switch {
			case !ok || s.lacksModel() || s.Budget.Check(ctx) != nil:
			case time.Until(at) > 0:
				wait = min(wait, time.Until(at))
			default:
				if _, busy := s.running.LoadOrStore(each, true); !busy {
					go s.runInBackground(ctx, each)
				}
			}
		}
		for _, client := range s.Clients.All() {
			client.Send(protocol.Where{}, s.Tasks(client.Where().Workspace))
		}
		select {
		case <-time.After(wait):
		case <-s.changed:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Scheduler) runInBackground(ctx context.Context, in *session.Session) {
	if ran, err := s.runDue(ctx, in); err != nil && !ran {
		// The run could not be put on record, so nothing backs it off.
		s.Chat(ctx, in.Workspace.LastShown()).Fail(err)
		select {
		case <-time.After(longestWait):
		case <-ctx.Done():
		}
	}
	s.running.Delete(in)
	s.Wake()
}

// RunDue runs, in each workspace, the card that is due first. It is for a host that keeps its own clock.
func (s *Scheduler) RunDue(ctx context.Context) (ran bool, err error) {
	for _, each := range s.Sessions() {
		did, failure := s.runDue(ctx, each)
		ran, err = ran || did, errors.Join(err, failure)
	}
	return ran, err
}

// NextDue is when RunDue next has work, which may be past.
func (s *Scheduler) NextDue() (first time.Time, found bool) {
	for _, each := range s.Sessions() {
		if _, at, ok := each.Ledger.Next(); ok && (!found || at.Before(first)) {
			first, found = at, true
		}
	}
	return first, found
}

// runDue waits for the workspace's turn, and only then decides what is due. The card runs in the chat that was last shown.
func (s *Scheduler) runDue(ctx context.Context, in *session.Session) (ran bool, err error) {
	c := s.Chat(ctx, in.Workspace.LastShown())
	err = c.Exclusively(ctx, func(ctx context.Context) error {
		card, at, ok := in.Ledger.Next()
		if !ok || time.Until(at) > 0 || s.Budget.Check(ctx) != nil || s.Opened(c.Log) == nil {
			return nil
		}
		in.Ledger.SetRunning(&card)
		defer in.Ledger.SetRunning(nil)
		start := func(l task.Ledger) task.Ledger {
			return l.Start(card, time.Now()).Locate(card, c.Log.ID(), c.Log.Len())
		}
		if err := in.Ledger.Change(ctx, start); err != nil {
			return err
		}
		ran = true
		return runCard(ctx, c, card)
	})
	return ran, err
}

// runCard wakes the agent with task.md. The ledger already says that the run has begun.
func runCard(ctx context.Context, c *chat.Chat, card task.Card) error {
	opening := llm.Say(llm.User, card.Prompt())
	if text := c.Agent().Task.Text; strings.Contains(text, "{task}") {
		opening = llm.Say(llm.User, strings.ReplaceAll(text, "{task}", card.Prompt()))
	} else if text != "" {
		opening = llm.Say(llm.User, text+"\n\n"+card.Prompt())
	}
	opening.Task = card.Name

	c.Log.Begin(workspace.Checkpoint{Label: stepLabel, Merge: true})
	noteInCard(ctx, c, card, func(card *task.Card) {
		if card.LastStartedAt = time.Now(); card.Live() { // one that the user has run by hand stays paused or finished
			card.Status = task.Working
		}
	})
	_, failure := c.Request(ctx, chat.Job{Opening: opening, Unattended: true})
	noteInCard(ctx, c, card, func(card *task.Card) {
		if card.LastFinishedAt = time.Now(); card.Status != task.Working {
			return // the agent has paused or finished it
		}
		if card.Status = task.Pending; card.Interval == 0 && failure == nil && !card.StartAt.After(card.LastStartedAt) {
			card.Status = task.Finished
		}
	})
	exhausted := errors.Is(failure, agent.ErrMaxSteps) || errors.Is(failure, agent.ErrStuck)
	return errors.Join(failure, c.Ledger.Change(ctx, func(l task.Ledger) task.Ledger {
		switch {
		case errors.Is(failure, chat.ErrStopped) || exhausted && card.Interval == 0: // it has done its work as far as it will
			return l.End(card, time.Now(), nil)
		case exhausted:
			return l.Exhaust(card, time.Now(), failure)
		}
		return l.End(card, time.Now(), failure)
	}))
}

// noteInCard notes a run in the card's file, for its readers. The schedule does not depend on it.
func noteInCard(ctx context.Context, c *chat.Chat, card task.Card, change func(*task.Card)) {
	if err := c.Ledger.Rewrite(context.WithoutCancel(ctx), c.Log, card, change); err != nil {
		c.Fail(err)
	}
}
