package ledger

import (
	"context"
	"slices"
	"time"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app/agentfiles"
	"buttercup/wasm/internal/storage/vfs"
)

// Arm lets cards run as they now read, on the user's word.
func (k *Keeper) Arm(ctx context.Context, cards ...task.Card) error {
	return k.Change(ctx, func(l task.Ledger) task.Ledger {
		for _, c := range cards {
			l = l.Arm(c, time.Now())
		}
		return l
	})
}

// ArmWritten arms the cards that the agent or the editor has written since a tree. A card that
// was waiting goes on waiting, and the duty needs the user's word whoever wrote it.
func (k *Keeper) ArmWritten(ctx context.Context, before vfs.Tree) error {
	return k.review(ctx, before, func(l task.Ledger, was *task.Card, now task.Card) task.Ledger {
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

// DisarmRevived makes a card wait for the user if undo, redo or an import has reworded it or brought it to life since a tree.
func (k *Keeper) DisarmRevived(ctx context.Context, before vfs.Tree) error {
	return k.review(ctx, before, func(l task.Ledger, was *task.Card, now task.Card) task.Ledger {
		if !l.Armed(now) || now.Live() && (was == nil || !was.Live()) {
			return l.Disarm(now)
		}
		return l
	})
}

// review lets judge amend the ledger for each card, beside what it was in an earlier tree.
func (k *Keeper) review(ctx context.Context, before vfs.Tree, judge func(l task.Ledger, was *task.Card, now task.Card) task.Ledger) error {
	if agentfiles.Version(before) == agentfiles.Version(k.Workspace.Tree()) || len(k.Cards()) == 0 {
		return nil
	}
	config, _ := profile.LoadConfig(before) // what was wrong then no longer matters
	earlier, _ := agentfiles.Cards(before, config)
	return k.Change(ctx, func(l task.Ledger) task.Ledger {
		for _, c := range k.Cards() {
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
}
