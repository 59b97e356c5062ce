package app

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"buttercup/wasm/internal/protocol"
)

// questions are those that wait for the user. Each blocks only the goroutine that asked.
type questions struct {
	mu      sync.Mutex
	lastID  int
	waiting map[string]question
}

type question struct {
	choices []string
	chosen  chan string
}

// ask shows a question and returns the choice. STOP withdraws it.
func (s *session) ask(ctx context.Context, q protocol.Question) (string, error) {
	a, chosen := s.app, make(chan string, 1)
	if !s.onScreen() {
		q.Title = s.ws.Name() + ": " + q.Title
	}
	a.questions.mu.Lock()
	a.questions.lastID++
	q.ID = "q" + strconv.Itoa(a.questions.lastID)
	if a.questions.waiting == nil {
		a.questions.waiting = map[string]question{}
	}
	a.questions.waiting[q.ID] = question{choices: q.Choices, chosen: chosen}
	a.questions.mu.Unlock()

	a.host.Emit(q)
	s.asking.Add(1)
	a.stir()
	defer func() {
		s.asking.Add(-1)
		a.stir()
		a.questions.mu.Lock()
		delete(a.questions.waiting, q.ID)
		a.questions.mu.Unlock()
		a.host.Emit(protocol.Answered{ID: q.ID})
	}()
	select {
	case choice := <-chosen:
		return choice, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// confirm asks before something that cannot be taken lightly.
func (s *session) confirm(ctx context.Context, title, detail, yes string) bool {
	choice, _ := s.ask(ctx, protocol.Question{Title: title, Detail: detail, Choices: []string{yes, "CANCEL"}})
	return choice == yes
}

func (a *App) answer(_ context.Context, in struct{ ID, Choice string }) error {
	a.questions.mu.Lock()
	defer a.questions.mu.Unlock()
	q, ok := a.questions.waiting[in.ID]
	if !ok {
		return nil // a second click, or one that crossed with STOP
	}
	if !slices.Contains(q.choices, in.Choice) {
		return fmt.Errorf("the choices are %s, not %q", strings.Join(q.choices, ", "), in.Choice)
	}
	delete(a.questions.waiting, in.ID)
	q.chosen <- in.Choice
	return nil
}
