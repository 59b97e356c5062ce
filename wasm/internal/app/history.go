package app

import (
	"context"
	"slices"

	"buttercup/wasm/internal/protocol"
)

// The history that is saved is small, because it is part of the record that every save rewrites.
const (
	savedHistoryBytes = 4 << 10
	historyLines      = 200
)

func (a *App) loadHistory() error {
	_, err := a.library.Record("history", &a.queue.history)
	return err
}

// remember adds a line to what the arrow keys recall. The caller holds the queue's lock.
func (a *App) remember(text string) {
	q := &a.queue
	if text == "" || (len(q.history) > 0 && q.history[len(q.history)-1] == text) {
		return
	}
	q.history = append(slices.Clone(q.history[max(len(q.history)+1-historyLines, 0):]), text)
	a.host.Emit(protocol.History{Lines: q.history})
}

// saveHistory keeps the newest lines across a reload. It is a convenience, so a failure is not reported.
func (a *App) saveHistory(ctx context.Context) {
	var kept []string
	room := savedHistoryBytes
	for _, text := range slices.Backward(a.history()) {
		if len(text) <= room {
			kept, room = append(kept, text), room-len(text)
		}
	}
	slices.Reverse(kept)
	_ = a.library.SetRecord(context.WithoutCancel(ctx), "history", kept)
}

func (a *App) history() []string {
	a.queue.mu.Lock()
	defer a.queue.mu.Unlock()
	return a.queue.history
}

func (a *App) showHistory() { a.host.Emit(protocol.History{Lines: append([]string{}, a.history()...)}) }
