package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

// ledgerRecord holds a session's task.Ledger, outside undo and backups.
const ledgerRecord = "tasks"

func (s *session) ledger() (l task.Ledger) {
	_, _ = s.ws.Record(ledgerRecord, &l) // one that cannot be read arms no card
	return l
}

func (s *session) changeLedger(ctx context.Context, change func(task.Ledger) task.Ledger) error {
	defer s.app.stir()
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	return s.ws.SetRecord(context.WithoutCancel(ctx), ledgerRecord, change(s.ledger()).Prune(s.kit().cards))
}

// sameCard returns a card as its file now reads.
func (s *session) sameCard(c task.Card) (task.Card, bool) { return withPath(s.kit().cards, c.Path) }

func withPath(cards []task.Card, path string) (task.Card, bool) {
	if i := slices.IndexFunc(cards, func(c task.Card) bool { return c.Path == path }); i >= 0 {
		return cards[i], true
	}
	return task.Card{}, false
}

// cardsChanged lets judge amend the ledger for each card, beside what it was in an earlier tree.
func (s *session) cardsChanged(ctx context.Context, before vfs.Tree, judge func(l task.Ledger, was *task.Card, now task.Card) task.Ledger) {
	if kitVersion(before) == kitVersion(s.ws.Tree()) || len(s.kit().cards) == 0 {
		return
	}
	config, _ := profile.LoadConfig(before)
	earlier, _ := cardsIn(before, config)
	err := s.changeLedger(ctx, func(l task.Ledger) task.Ledger {
		for _, c := range s.kit().cards {
			if was, ok := withPath(earlier, c.Path); ok {
				l = judge(l, &was, c)
			} else if i := slices.IndexFunc(earlier, c.SameWork); i >= 0 && !l.Armed(earlier[i]) { // it was moved or copied
				l = l.Disarm(c)
			} else {
				l = judge(l, nil, c)
			}
		}
		return l
	})
	if err != nil {
		s.fail(err)
	}
}

// armWritten arms the cards that the agent or the editor has just written. A card that
// was waiting goes on waiting, and the duty needs the user's word whoever wrote it.
func (s *session) armWritten(ctx context.Context, before vfs.Tree) {
	s.cardsChanged(ctx, before, func(l task.Ledger, was *task.Card, now task.Card) task.Ledger {
		switch {
		case now.Path == "" || l.Of(now).Held || l.Armed(now):
		case was == nil: // an earlier card of its name may have run
			return l.Again(now).Arm(now, time.Now())
		case l.Armed(*was):
			return l.Arm(now, time.Now())
		}
		return l
	})
}

// disarmRevived makes a card wait for the user if undo, redo or an import has reworded it or brought it to life.
func (s *session) disarmRevived(ctx context.Context, before vfs.Tree) {
	s.cardsChanged(ctx, before, func(l task.Ledger, was *task.Card, now task.Card) task.Ledger {
		if !l.Armed(now) || now.Live() && (was == nil || !was.Live()) {
			return l.Disarm(now)
		}
		return l
	})
}

// Cards implements toolbox.Schedule.
func (s *session) Cards() []task.Card { return s.kit().cards }

// Outlook implements toolbox.Schedule.
func (s *session) Outlook(c task.Card) string {
	ledger := s.ledger()
	next, whyNot := ledger.Next(c, time.Now())
	switch {
	case whyNot != "":
		return "will not run: " + whyNot
	case ledger.Asleep:
		return "will not run: the session is asleep"
	}
	return "next run " + next.Format(time.RFC3339)
}

// SetStatus implements toolbox.Schedule. It arms nothing, because the tools that call it pass no gate.
func (s *session) SetStatus(ctx context.Context, c task.Card, status task.Status) error {
	return s.setCardStatus(ctx, c, status, !s.isUnattended()) // or a card that resumes itself would run without a pause
}

// setCardStatus saves a card's status. With afresh, a card that becomes pending may run again.
func (s *session) setCardStatus(ctx context.Context, c task.Card, status task.Status, afresh bool) error {
	if c.Path == "" && status == task.Pending {
		return errors.New("only the user can start the duty: /tasks arm duty")
	}
	if c.Path == "" { // the duty has no status of its own
		return s.changeLedger(ctx, func(l task.Ledger) task.Ledger { return l.Disarm(c) })
	}
	c.Status = status
	if err := s.ws.Apply(ctx, c.Change()); err != nil || status != task.Pending || !afresh {
		return err
	}
	return s.changeLedger(ctx, func(l task.Ledger) task.Ledger { return l.Again(c) })
}

func (s *session) arm(ctx context.Context, cards ...task.Card) error {
	return s.changeLedger(ctx, func(l task.Ledger) task.Ledger {
		for _, c := range cards {
			l = l.Arm(c, time.Now())
		}
		return l
	})
}

// ArmAll lets every card of the active workspace run.
func (a *App) ArmAll(ctx context.Context) error {
	s := a.active()
	return s.arm(ctx, s.kit().cards...)
}

// SetDuty gives the active workspace standing work at an interval, with the user's consent to it.
func (a *App) SetDuty(ctx context.Context, seconds int) error {
	if _, err := task.Seconds(float64(seconds)); err != nil || seconds == 0 {
		return fmt.Errorf("a heartbeat is from 1 second to 30 years, not %d", seconds)
	}
	s := a.active()
	file, description := profile.Path(s.ws, "config.yaml"), s.kit().agent.Duty.Description
	if description == "" {
		description = "Review your tasks and your memory, and do what needs doing."
	}
	text, err := problem.ReadText(s.ws, file)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		text, err = profile.SetKey(file, text, "duty", fmt.Sprintf("{interval: %d, description: %q}", seconds, description))
	}
	if err == nil {
		s.ws.Checkpoint("the heartbeat setting")
		err = s.ws.Apply(ctx, vfs.Change{Path: file, Data: []byte(text)})
	}
	if err != nil {
		return err
	}
	return s.arm(ctx, task.Duty(float64(seconds), description))
}

// setAsleep stops or starts a session's cards. Sleep also ends the one that is running.
func (s *session) setAsleep(ctx context.Context, asleep bool) error {
	err := s.changeLedger(ctx, func(l task.Ledger) task.Ledger { l.Asleep = asleep; return l })
	if asleep && s.isUnattended() {
		s.stop()
	}
	return err
}
