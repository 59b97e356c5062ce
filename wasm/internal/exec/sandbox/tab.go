package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	// answerTime is how long a page may take over a question, beyond what the question itself asks for.
	answerTime = 30 * time.Second
	// maxHops is how many pages in a row may each open another before coming to rest.
	maxHops = 8

	keptForTyping = "The host is allowed, and the page can reach it after a reload. That would lose what was typed into it, so it was not done."
)

var (
	errReplaced     = errors.New("another preview took its place")
	errFrozen       = errors.New("the page stopped answering; look for an endless loop")
	errRedirectLoop = errors.New("the page kept reloading or redirecting")
	errLeft         = errors.New("the page navigated in a way that the sandbox blocks; use a link, or set location.href in so many words")
	errCleared      = errors.New("its storage was cleared")
)

// tab is one preview, from its opening to its closing. Like a browser's tab, it
// lasts across links and reloads, each of which gets a new frame.
type tab struct {
	*Preview
	size  Size
	hosts *consent
	calls *allowance
	life  context.Context
	end   context.CancelCauseFunc
	// woken tells watch that the page wants something.
	woken   chan struct{}
	shown   atomic.Pointer[frame]
	session atomic.Pointer[map[string]string] // sessionStorage

	// byHand is set from when the user opens or touches the page until the agent does.
	byHand atomic.Bool
	// resumes is set if the tab takes over from one that showed the same page, and unasked if only a change of the files caused that.
	resumes, unasked bool

	turn     chan struct{} // full while the fields below are in use
	earlier  []visit       // the history that the next frame starts with
	moved    bool
	reported string // the address in the last report
}

func newTab(p *Preview, size Size) *tab {
	t := &tab{Preview: p, size: size, hosts: newConsent(p.Network), calls: p.Relay.open()}
	t.life, t.end = context.WithCancelCause(context.Background())
	t.woken, t.turn = make(chan struct{}, 1), make(chan struct{}, 1)
	return t
}

func (t *tab) announce(state protocol.PreviewState, page, text string) {
	if t.life.Err() == nil {
		t.Emit(protocol.Preview{Path: page, State: state, Text: text})
	}
}

func (t *tab) close(why error) {
	t.announce("closed", "", why.Error())
	t.end(why)
}

func (t *tab) wake() {
	select {
	case t.woken <- struct{}{}:
	default:
	}
}

// watch serves the page between the agent's calls, when it is the user who follows a link.
func (t *tab) watch() {
	tick := time.NewTicker(wantedEvery)
	defer tick.Stop()
	for {
		select {
		case <-t.life.Done():
			return
		case <-tick.C:
			if !t.Wanted() {
				t.close(errors.New("its workspace was off screen and idle"))
			}
		case <-t.woken:
			// A failure here has closed the tab, or is in the console.
			_ = t.inTurn(t.life, func(ctx context.Context) error {
				if f := t.shown.Load(); f == nil || !f.wants.Load() {
					return nil
				}
				_, err := t.settle(ctx)
				return err
			})
		}
	}
}

// inTurn runs fn when nothing else is using the page. Its context ends with the tab.
func (t *tab) inTurn(ctx context.Context, fn func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.life, func() { cancel(nil) })()
	var err error
	select {
	case t.turn <- struct{}{}:
		if err = t.life.Err(); err == nil {
			err = fn(ctx)
		}
		<-t.turn
	case <-ctx.Done():
		err = ctx.Err()
	}
	if why := context.Cause(t.life); err != nil && why != nil {
		return why
	}
	return err
}

// report does some work on the page, waits for it to come to rest, and says what happened.
func (t *tab) report(ctx context.Context, work func(context.Context) error) (report Report, err error) {
	err = t.inTurn(ctx, func(ctx context.Context) error {
		err := work(ctx)
		if err == nil {
			report.Scene, err = t.settle(ctx)
		}
		if f := t.shown.Load(); f != nil {
			report.Lines, report.Path, report.Stale = f.recorder.takeLines(), f.file, stale(f.tree, t.Files.Tree())
			here := f.here()
			report.Scene.Address, report.Rerouted = here.name(f.tree), here.address != t.reported
			t.reported = here.address
		}
		report.Moved, t.moved = t.moved, false
		return err
	})
	report.ModelCalls = t.calls.count()
	t.storage.save(t.Preview)
	return report, err
}

// settle grants what the page wants, another page or another host, until it is at rest.
func (t *tab) settle(ctx context.Context) (Scene, error) {
	for hops := 0; hops <= maxHops; hops++ {
		f := t.shown.Load()
		if f == nil {
			return Scene{}, ErrNoPreview
		}
		f.wants.Store(false)
		var scene Scene
		if f.next.Load() == nil {
			if _, err := t.ask(ctx, "scene", nil, answerTime, &scene); err != nil {
				return scene, err
			}
		}
		if next := f.next.Swap(nil); next != nil {
			if err := t.follow(ctx, *next); err != nil {
				return scene, err
			}
			continue
		}
		widened, refusals := t.hosts.widen(ctx, f.recorder.takeBlocked())
		if widened && f.typedBy("user") {
			refusals, widened = append(refusals, Line{Kind: Notice, Text: keptForTyping}), false
			f.change(func(s *pageState) { s.shown.Notice = keptForTyping })
		}
		if !widened {
			f.recorder.add(refusals...)
			return scene, ctx.Err()
		}
		// What went wrong for want of the host is no longer true.
		f.recorder.takeLines()
		t.announce("linking", f.file, "")
		if f.typedBy("agent") {
			f.recorder.add(Line{Kind: Notice, Text: "a host was allowed, so the page was loaded again; what was typed into it is gone"})
		}
		if err := t.reload(ctx); err != nil {
			return scene, err
		}
	}
	t.close(errRedirectLoop)
	return Scene{}, errRedirectLoop
}

// reload loads the page again, at the address that it has come to.
func (t *tab) reload(ctx context.Context) error {
	f := t.shown.Load()
	if f == nil {
		return ErrNoPreview
	}
	return t.revisit(ctx, slices.Concat(f.earlier, f.history()))
}

// revisit loads the last of some visits, and makes the others its history.
func (t *tab) revisit(ctx context.Context, visits []visit) error {
	last := len(visits) - 1
	t.earlier = visits[max(last-maxRoutes, 0):last]
	return t.load(ctx, visits[last])
}

// follow goes where a link, a form or a script has asked to go. If it cannot, the page stays, and its console says why.
func (t *tab) follow(ctx context.Context, request Note) error {
	f, address := t.shown.Load(), request.Text
	visits := f.earlier
	if request.Kind != "back" {
		visits = slices.Concat(visits, f.history())
	}
	if request.Kind != "back" && address != f.here().address {
		next, err := f.target(address)
		if err != nil {
			f.recorder.add(Line{Kind: Notice, Text: "a link to " + clip(address, 200) + " was not followed: it leaves the workspace"})
			return nil
		}
		visits = append(visits, next)
	}
	if len(visits) == 0 {
		return nil
	}
	switch name := visits[len(visits)-1].file; {
	case !isFile(t.Files, name):
		f.recorder.add(Line{Kind: Missing, Text: "a link leads to " + noSuchFile(t.Files, name)})
	case !isPage(name):
		f.recorder.add(Line{Kind: Notice, Text: "a link to " + name + " was not followed: it is not a page"})
	default:
		return t.revisit(ctx, visits)
	}
	return nil
}

func isPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".svg"}, strings.ToLower(path.Ext(name)))
}

// load links a page, and shows it in a new frame.
func (t *tab) load(ctx context.Context, page visit) error {
	tree, last, name := t.Files.Tree(), t.shown.Load(), page.file
	if last == nil {
		t.announce("linking", name, "")
	}
	linked, err := t.Linker().LinkPage(ctx, tree, name)
	if err != nil {
		if last == nil || ctx.Err() == nil {
			t.close(cmp.Or(context.Cause(ctx), err))
		}
		return err
	}
	f := newFrame(t, page, tree, linked)
	if last != nil {
		last.remove()
		f.recorder.inherit(last.recorder.takeLines())
	}
	t.shown.Store(f)
	t.moved = true
	t.announce("shown", name, "")
	f.recorder.add(problemLines(linked)...)
	return f.mount(ctx, last == nil)
}

// ask is call for whoever has the turn. It waits neither beyond a limit nor for the user.
func (t *tab) ask(ctx context.Context, name string, args any, limit time.Duration, value any) ([]byte, error) {
	f := t.shown.Load()
	if f == nil {
		return nil, ErrNoPreview
	}
	ctx, release := f.unlessAsking(ctx)
	defer release(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errFrozen)
	defer cancel()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	data, err := t.call(ctx, name, args, value)
	if err != nil && errors.Is(context.Cause(ctx), errAsking) {
		err = errAsking
	}
	return data, err
}

// call puts a question to the page, decodes the answer into value, and returns its bytes.
func (t *tab) call(ctx context.Context, name string, args, value any) ([]byte, error) {
	in, err := bridge.Pack(map[string]any{"workspace": t.Workspace, "name": name, "args": args})
	if err != nil {
		return nil, err
	}
	answer, err := t.Page.Call(ctx, "preview.ask", in, nil)
	if errors.Is(context.Cause(ctx), errFrozen) {
		t.close(errFrozen)
	}
	if err == nil && value != nil {
		if err = json.Unmarshal(answer.JSON, value); err != nil {
			err = fmt.Errorf("the page gave a senseless answer: %w", err)
		}
	}
	return answer.Blob(), err
}

// stale lists the files that have changed, but for the agent's own.
func stale(before, now vfs.Tree) (paths []string) {
	differences, _ := vfs.Diff(before, now) // a damaged folder is named where it is read
	for _, d := range differences {
		if !hidden(d.Path) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func hidden(name string) bool { return strings.Contains("/"+name, "/.") }
