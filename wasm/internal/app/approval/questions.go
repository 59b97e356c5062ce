// Package approval asks the user: whether a call may run, a host be reached, or a model be used.
// Consent is kept outside the workspace, so no file can give it.
package approval

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/protocol"
)

// The choices that most questions share.
const (
	allow = "ALLOW"
	deny  = "DENY"
)

// Questions are those that wait for the user. Each blocks only the goroutine that asked.
type Questions struct {
	Clients *broadcast.Clients
	// Changed is called when one is asked, and when it is gone.
	Changed func()

	mu      sync.Mutex
	lastID  int
	waiting []*question
}

type question struct {
	protocol.Question
	where    protocol.Where
	answered chan protocol.Answer // takes one
}

// Asker asks on behalf of one chat.
type Asker struct {
	Questions *Questions
	Where     protocol.Where
	// Place names that chat for the user.
	Place func() string
}

// Ask shows a question and returns the answer. Ending ctx withdraws it.
func (a Asker) Ask(ctx context.Context, shown protocol.Question) (protocol.Answer, error) {
	shown.Place = a.Place()
	q := &question{Question: shown, where: a.Where, answered: make(chan protocol.Answer, 1)}
	a.Questions.add(q)
	a.Questions.Changed()
	defer a.Questions.Changed()
	defer a.Questions.remove(q)
	select {
	case answer := <-q.answered:
		if ctx.Err() == nil {
			return answer, nil
		}
	case <-ctx.Done():
	}
	return protocol.Answer{}, context.Cause(ctx)
}

// Confirm asks before something that cannot be taken lightly.
func (a Asker) Confirm(ctx context.Context, title, detail, yes string) bool {
	answer, _ := a.Ask(ctx, protocol.Question{Title: title, Detail: detail, Choices: []string{yes, "CANCEL"}})
	return answer.Choice == yes
}

// Allow asks a question whose choices are ALLOW and DENY.
func (a Asker) Allow(ctx context.Context, title, detail string) (bool, error) {
	answer, err := a.Ask(ctx, protocol.Question{Title: title, Detail: detail, Choices: []string{allow, deny}})
	return answer.Choice == allow, err
}

func (qs *Questions) add(q *question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.lastID++
	q.ID = "q" + strconv.Itoa(qs.lastID)
	qs.waiting = append(qs.waiting, q)
	qs.Clients.Send(q.where, q.Question)
}

func (qs *Questions) remove(q *question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.waiting = slices.DeleteFunc(qs.waiting, func(other *question) bool { return other == q })
	qs.Clients.Send(q.where, protocol.Answered{ID: q.ID})
}

// Answer passes on a choice. One that comes second, or that crossed with STOP, does nothing.
func (qs *Questions) Answer(answer protocol.Answer) error {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.waiting {
		if q.ID != answer.ID {
			continue
		}
		if !slices.Contains(q.Choices, answer.Choice) {
			return fmt.Errorf("the choices are %s, not %q", strings.Join(q.Choices, ", "), answer.Choice)
		}
		q.settle(answer)
	}
	return nil
}

func (q *question) settle(answer protocol.Answer) {
	select {
	case q.answered <- answer:
	default:
	}
}

// Decline answers each question of a chat or, without a chat, of a workspace, with its last choice.
func (qs *Questions) Decline(where protocol.Where) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.waiting {
		if q.isOf(where) {
			q.settle(protocol.Answer{Choice: q.Choices[len(q.Choices)-1]})
		}
	}
}

func (q *question) isOf(where protocol.Where) bool {
	return q.where.Workspace == where.Workspace && (where.Chat == "" || q.where.Chat == where.Chat)
}

// Waiting reports whether a chat or, without a chat, any of a workspace has a question open.
func (qs *Questions) Waiting(where protocol.Where) bool {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	return slices.ContainsFunc(qs.waiting, func(q *question) bool { return q.isOf(where) })
}

// ShowAll sends a client the questions that were asked before it came.
func (qs *Questions) ShowAll(c *broadcast.Client) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.waiting {
		c.Send(q.where, q.Question)
	}
}
