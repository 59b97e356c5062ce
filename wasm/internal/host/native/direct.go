//go:build !js

package native

import (
	"context"
	"fmt"
	"time"

	"buttercup/wasm/internal/app/scheduler"
	"buttercup/wasm/internal/storage/workspace"
)

// This file holds what a host does to its app and the protocol has no command for: it keeps the
// mirror and the scheduler's clock. Whatever a user asks for goes through Running.core.

func (r *Running) workspace() *workspace.Workspace { return r.app.Workspaces.Library.LastShown() }

// lookOutside takes in what other programs have changed in the folder.
func (r *Running) lookOutside(ctx context.Context) error {
	return r.app.Workspaces.Chat(ctx, r.workspace().LastShown()).LookOutside(ctx)
}

// runDue runs the card that is due first, if any is.
func (r *Running) runDue(ctx context.Context) (ran bool, err error) {
	return r.app.Scheduler.RunDue(ctx)
}

// SetDuty gives the session standing work at an interval.
func (r *Running) SetDuty(ctx context.Context, seconds int) error {
	return scheduler.SetDuty(ctx, r.app.Workspaces.Chat(ctx, r.workspace().LastShown()), seconds)
}

// updateStatus reads the session's state and its schedule.
func (r *Running) updateStatus() {
	tasks := r.app.Scheduler.Tasks("")
	own, status := tasks.Sessions[0], &r.status
	status.State, status.Cards, status.Problems, status.Messages = own.State, own.Cards, own.Problems, r.workspace().LastShown().Len()
	if status.NextDue, _ = r.app.Scheduler.NextDue(); !status.NextDue.IsZero() && tasks.Spent >= tasks.Budget {
		year, month, day := time.Now().Date()
		if tomorrow := time.Date(year, month, day+1, 0, 0, 0, 0, time.Local); tomorrow.After(status.NextDue) {
			status.NextDue = tomorrow
		}
		status.Problems = append(status.Problems, fmt.Sprintf("today's %d tokens for unattended work (dailyTokens) are spent", tasks.Budget))
	}
}
