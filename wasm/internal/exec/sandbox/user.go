package sandbox

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

// stuckAfter is how long a page may take to show that it is alive, once the user has pressed STOP.
const stuckAfter = 1500 * time.Millisecond

// Show is Open for the user. What the page says is kept for the agent's next look.
func (p *Preview) Show(ctx context.Context, page string) error {
	start, err := p.visitOfPage(page)
	if err != nil {
		return err
	}
	return p.showUser(ctx, newTab(p, Size{}), start)
}

// Reload loads the open page again for the user, at its route. It does not wait for a page that hangs.
// With ifStale the user has not asked just now, so nothing is done unless a file has changed.
func (p *Preview) Reload(ctx context.Context, ifStale bool) error {
	last, f := p.open()
	if f == nil && !ifStale {
		return errors.New("no page is open: press RUN")
	}
	if f == nil || (ifStale && (p.isAsking() || len(stale(f.tree, p.Files.Tree())) == 0)) {
		return nil
	}
	t, visits := newTab(p, last.size), f.history()
	t.resumes, t.unasked = true, ifStale
	t.session.Store(last.session.Load())
	t.earlier = slices.Concat(f.earlier, visits[:len(visits)-1])
	return p.showUser(ctx, t, visits[len(visits)-1])
}

func (p *Preview) showUser(ctx context.Context, t *tab, start visit) error {
	t.byHand.Store(true)
	p.begin(t)
	err := t.inTurn(ctx, func(ctx context.Context) error { return t.load(ctx, start) })
	if errors.Is(err, errReplaced) || errors.Is(err, ErrClosedByUser) {
		return nil
	}
	return err
}

// CloseIfStuck takes down a page whose thread does not come free.
func (p *Preview) CloseIfStuck() {
	if t, f := p.open(); f != nil {
		ctx, cancel := context.WithTimeoutCause(f.life, stuckAfter, errFrozen)
		defer cancel()
		_, _ = t.call(ctx, "ping", nil, nil) // it closes the tab if the time runs out
	}
}

// Point waits for the user to choose an element of the page, and gives words for it; none if they cancel.
// With cancel it only ends such a wait.
func (p *Preview) Point(ctx context.Context, cancel bool) (string, error) {
	t, f := p.open()
	if f == nil {
		return "", nil
	}
	var chosen struct{ Name, Stack string }
	if _, err := t.call(ctx, "point", cancel, &chosen); err != nil || chosen.Name == "" {
		return "", ctx.Err() // a page that has gone is no fault
	}
	where := f.here().name(t.Files)
	if places := strings.Split(trace(chosen.Stack, f.locate), "\n    at "); len(places) > 1 {
		where = places[1]
	}
	return strings.Join(strings.Fields("The element "+clip(chosen.Name, 400)+" in "+where+":"), " ") + " ", nil
}

// keepFaults saves, from a tab that is being replaced, the faults which only the user has seen. Its caller holds p.mu.
func (p *Preview) keepFaults() {
	if p.current == nil || !p.current.byHand.Load() {
		return
	}
	f := p.current.shown.Load()
	if f == nil {
		return
	}
	if faults := f.recorder.takeFaults(); len(faults) > 0 {
		p.met = &Met{Page: f.here().name(f.tree), Faults: faults, tree: f.tree}
	}
}

// TakeMet gives what went wrong while the user had the page, if the agent has not been told yet.
func (p *Preview) TakeMet() *Met {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.keepFaults()
	met := p.met
	if p.met = nil; met != nil {
		met.Stale = stale(met.tree, p.Files.Tree())
	}
	return met
}

// Retell has TakeMet give all the faults of the page, also those that a model has been told before.
func (p *Preview) Retell() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		return
	}
	if f := p.current.shown.Load(); f != nil {
		f.recorder.takeFaults()
		p.met = &Met{Page: f.here().name(f.tree), Faults: f.recorder.allFaults(), tree: f.tree}
		f.change(func(s *pageState) { p.met.Empty = s.shown.Empty })
	}
}
