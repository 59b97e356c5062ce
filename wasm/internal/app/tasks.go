package app

import (
	"context"
	"fmt"
	"strings"
	"time"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

// taskRoutes are the TASKS panel's controls. They act at once, on any session.
func (a *App) taskRoutes() bridge.Routes {
	routes := bridge.Routes{}
	for _, verb := range []string{"arm", "pause", "resume"} {
		routes["tasks."+verb] = bridge.Action(func(ctx context.Context, in struct{ Session, Name string }) error {
			ws, err := a.findWorkspace(in.Session)
			if err == nil {
				_, err = a.session(ws).controlCard(ctx, verb, in.Name)
			}
			return err
		})
	}
	for name, asleep := range map[string]bool{"session.start": false, "session.stop": true} {
		routes[name] = bridge.Action(func(ctx context.Context, in struct{ ID string }) error {
			ws, err := a.findWorkspace(in.ID)
			if err != nil {
				return err
			}
			return a.session(ws).setAsleep(ctx, asleep)
		})
	}
	return routes
}

// controlCard arms, pauses or resumes a card for the user.
func (s *session) controlCard(ctx context.Context, verb, name string) (string, error) {
	c, err := task.Find(s.kit().cards, name)
	if err != nil {
		return "", err
	}
	s.holdCards(time.Time{})
	if !s.working() { // in a request, the change joins that request's step of undo
		s.ws.Checkpoint("/tasks " + verb)
	}
	switch {
	case verb == "pause":
		err = s.SetStatus(ctx, c, task.Paused)
	case verb == "resume" && c.Path != "":
		if err = s.setCardStatus(ctx, c, task.Pending, true); err != nil {
			return "", err
		}
		fallthrough
	default:
		err = s.arm(ctx, c)
	}
	s.app.showWorkspaces()
	c, _ = s.sameCard(c)
	return c.Name + ": " + s.Outlook(c) + ".", err
}

// overview is a session as the TASKS panel shows it.
func (s *session) overview() protocol.Session {
	k, ledger := s.kit(), s.ledger()
	shown := protocol.Session{ID: s.ws.ID(), Name: s.name(), Agent: k.agent.Agent, State: "idle", Active: s.onScreen()}
	switch {
	case s.asking.Load() > 0:
		shown.State = "waiting"
	case s.working():
		shown.State = "working"
	case ledger.Asleep:
		shown.State = "asleep"
	}
	for _, c := range k.cards {
		shown.Cards = append(shown.Cards, cardOverview(c, ledger, s.isUnattended()))
	}
	for _, problem := range k.problems {
		shown.Problems = append(shown.Problems, problem.Error())
	}
	return shown
}

func cardOverview(c task.Card, ledger task.Ledger, beating bool) protocol.Task {
	run := ledger.Of(c)
	next, whyNot := ledger.Next(c, time.Now())
	shown := protocol.Task{Name: c.Name, Description: c.Description, Status: string(c.Status), Interval: c.Interval.Seconds(), Armed: ledger.Armed(c)}
	if !run.Started.IsZero() {
		shown.Last = run.Started.UnixMilli()
	}
	switch {
	case beating && run.Ended.Before(run.Started):
		shown.Status = string(task.Working)
	case whyNot != "" && c.Live():
		shown.Note, shown.Stalled = "It "+whyNot+".", shown.Armed
	case whyNot == "":
		shown.Next = next.UnixMilli()
	}
	if run.Failure != "" {
		shown.Note = fmt.Sprintf("Failed %s in a row: %s", count(run.Failures, "time"), run.Failure)
	}
	return shown
}

// Tasks is every session with its cards.
func (a *App) Tasks() protocol.Tasks {
	shown := protocol.Tasks{Budget: a.config.current().DailyTokens}
	shown.Spent, _ = a.spendToday(context.Background(), 0) // a tally that cannot be read stops the work, which says so
	for _, s := range a.allSessions() {
		shown.Sessions = append(shown.Sessions, s.overview())
	}
	return shown
}

// tasksCommand answers /tasks.
func (s *session) tasksCommand(ctx context.Context, args string) (string, error) {
	if verb, name := firstWord(args); verb != "" {
		if verb = strings.ToLower(verb); name == "" || oneOf("", verb, "arm", "pause", "resume") != nil {
			return "", errUsage
		}
		return s.controlCard(ctx, verb, name)
	}
	var rows []string
	for _, c := range s.kit().cards {
		row := fmt.Sprintf("%s (%s, %s): %s; %s", c.Name, c.Rhythm(), c.Status, excerpt(c.Description), s.Outlook(c))
		if failure := s.ledger().Of(c).Failure; failure != "" {
			row += "; the last run failed: " + failure
		}
		rows = append(rows, row)
	}
	answer := "There are no task cards."
	if len(rows) > 0 {
		answer = count(len(rows), "task card") + ":\n" + lines(rows)
	}
	if err := s.app.checkBudget(ctx); err != nil {
		answer += "\n" + sentence(err) + "."
	}
	return answer + s.problemLines(), nil
}

func (s *session) taskOptions() (options []string) {
	for _, verb := range []string{"arm ", "pause ", "resume "} {
		for _, c := range s.kit().cards {
			options = append(options, verb+c.Name)
		}
	}
	return options
}

// waitingCards says which cards wait to be armed, or is empty.
func (s *session) waitingCards() string {
	var names []string
	for _, c := range s.kit().cards {
		if c.Live() && !s.ledger().Armed(c) {
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "\nThese tasks do not run until you arm them (/tasks arm NAME): " + some(names) + "."
}

// start answers /start.
func (s *session) start(ctx context.Context, _ string) (string, error) {
	return s.name() + " is awake: its tasks run when they are due." + s.waitingCards(), s.setAsleep(ctx, false)
}

// sleep answers /stop.
func (s *session) sleep(ctx context.Context, _ string) (string, error) {
	return s.name() + " is asleep: none of its tasks runs until /start.", s.setAsleep(ctx, true)
}
