package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

// queue holds the user's lines. They run one at a time, each in the workspace that is active when its turn comes.
type queue struct {
	mu      sync.Mutex
	lastID  int
	waiting []*line
	running *line
	joined  []*line // lines that were steered into the running one, and end with it
	history []string
}

// line is one thing that the user sent.
type line struct {
	protocol.Line
	pictures []llm.Image
	done     chan protocol.Done
	// session and cancel are set while the line runs.
	session *session
	cancel  context.CancelCauseFunc
}

func (l *line) message() llm.Message {
	m := llm.Message{Role: llm.User}
	if l.Text != "" {
		m = llm.Say(llm.User, l.Text)
	}
	for _, p := range l.pictures {
		m.Parts = append(m.Parts, llm.Part{Type: llm.ImagePart, Image: &p})
	}
	return m
}

func (a *App) queueRoutes() bridge.Routes {
	type edit struct {
		ID   int
		Text string
	}
	return bridge.Routes{
		"send": bridge.Upload(func(ctx context.Context, in Input, files [][]byte) (protocol.Done, error) {
			in.Pictures = files
			return a.Send(ctx, in), nil
		}),
		"stop": bridge.Action(func(context.Context, none) error { a.Stop(); return nil }),
		"queue.edit": bridge.Action(func(_ context.Context, in edit) error {
			return a.changeWaiting(in.ID, func(l *line) { l.Text = strings.TrimSpace(in.Text) })
		}),
		"queue.steer": bridge.Action(func(_ context.Context, in edit) error {
			return a.changeWaiting(in.ID, func(l *line) { l.Steer = true })
		}),
	}
}

// enqueue waits for a line's turn, and for its end.
func (a *App) enqueue(ctx context.Context, l *line) protocol.Done {
	q := &a.queue
	l.done = make(chan protocol.Done, 1)
	q.mu.Lock()
	q.lastID++
	l.ID = q.lastID
	q.waiting = append(q.waiting, l)
	a.advance(ctx)
	q.mu.Unlock()
	return <-l.done
}

// advance starts the next line if none is running. The caller holds the lock.
func (a *App) advance(ctx context.Context) {
	q := &a.queue
	defer a.showQueue()
	if q.running != nil || len(q.waiting) == 0 {
		return
	}
	l := q.waiting[0]
	q.running, q.waiting = l, q.waiting[1:]
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	l.session, l.cancel = a.active(), cancel
	go func() {
		defer cancel(nil)
		done := a.perform(ctx, l)
		q.mu.Lock()
		defer q.mu.Unlock()
		for _, finished := range append(q.joined, l) {
			finished.done <- done
		}
		q.running, q.joined = nil, nil
		a.advance(ctx)
	}()
}

// takeSteering hands the running request the lines that were sent into it.
func (a *App) takeSteering(s *session) (messages []llm.Message) {
	q := &a.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running == nil || q.running.session != s {
		return nil
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(l *line) bool {
		if !l.Steer || isCommand(l.Text) {
			return false
		}
		m := l.message()
		m.Kind = llm.Steer
		messages, q.joined = append(messages, m), append(q.joined, l)
		return true
	})
	if len(messages) > 0 {
		a.showQueue()
	}
	return messages
}

// changeWaiting edits a waiting line. One that is left empty is removed.
func (a *App) changeWaiting(id int, change func(*line)) error {
	q := &a.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.waiting, func(l *line) bool { return l.ID == id })
	if i < 0 {
		return errors.New("that line is no longer waiting")
	}
	l := q.waiting[i]
	before := l.Text
	if change(l); l.Text == "" && before != "" {
		q.waiting = slices.Delete(q.waiting, i, i+1)
		l.done <- protocol.Done{Text: "Removed from the queue."}
	} else if l.Text != before {
		a.remember(l.Text)
	}
	a.showQueue()
	return nil
}

// clearQueue drops the waiting lines, whose text the arrow keys still recall, and says how many there were.
func (a *App) clearQueue(why string) int {
	q := &a.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	dropped := q.waiting
	q.waiting = nil
	for _, l := range dropped {
		l.done <- protocol.Done{Text: why}
	}
	a.showQueue()
	return len(dropped)
}

// Stop ends the running request and its running tool, and clears the queue.
func (a *App) Stop() {
	if n := a.clearQueue("Stopped before it started."); n > 0 {
		a.active().notify("Took " + count(n, "line") + " off the queue. The up arrow recalls what you typed.")
	}
	a.queue.mu.Lock()
	if l := a.queue.running; l != nil {
		l.cancel(errStopped)
	}
	a.queue.mu.Unlock()
	a.active().stop()
}

// showQueue draws the waiting lines. The caller holds the lock.
func (a *App) showQueue() {
	shown := protocol.Queue{Lines: []protocol.Line{}}
	for _, l := range a.queue.waiting {
		shown.Lines = append(shown.Lines, l.Line)
	}
	a.host.Emit(shown)
}

// queueCommand answers /queue.
func (s *session) queueCommand(_ context.Context, args string) (string, error) {
	if is(args, "clear") {
		return "Took " + count(s.app.clearQueue("Removed from the queue."), "line") + " off the queue.", nil
	}
	if args != "" {
		return "", errUsage
	}
	q := &s.app.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return "The queue is empty.", nil
	}
	var texts []string
	for _, l := range q.waiting {
		texts = append(texts, l.Text)
	}
	return count(len(texts), "line") + " waiting:\n" + lines(texts), nil
}
