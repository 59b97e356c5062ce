package scheduler

import (
	"context"
	"slices"

	"buttercup/wasm/internal/app/session"
	"buttercup/wasm/internal/protocol"
)

// Tasks is every workspace with its cards, as a client that subscribes to one of them sees it.
func (s *Scheduler) Tasks(active string) protocol.Tasks {
	shown := protocol.Tasks{Budget: s.Settings.Current().DailyTokens}
	shown.Spent, _ = s.Budget.Add(context.Background(), 0) // a tally that cannot be read stops the work, which says so
	for _, each := range s.Sessions() {
		overview := s.Overview(each)
		overview.Active = overview.ID == active
		shown.Sessions = append(shown.Sessions, overview)
	}
	return shown
}

// Overview is one workspace as the TASKS panel shows it.
func (s *Scheduler) Overview(in *session.Session) protocol.Session {
	own, l, request := in.Agent(), in.Ledger.Read(), in.Request()
	shown := protocol.Session{ID: in.Workspace.ID(), Name: in.Name(), Agent: own.Agent, State: protocol.SessionIdle}
	switch {
	case s.Questions.Waiting(protocol.Where{Workspace: shown.ID}):
		shown.State = protocol.SessionWaiting
	case request != nil || slices.ContainsFunc(own.Cards, in.Ledger.IsRunning):
		shown.State = protocol.SessionWorking
	case l.Asleep:
		shown.State = protocol.SessionAsleep
	}
	for _, c := range own.Cards {
		shown.Cards = append(shown.Cards, s.Card(context.Background(), in, c))
	}
	for _, fault := range own.Faults {
		shown.Problems = append(shown.Problems, fault.Error())
	}
	return shown
}
