package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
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

	turn    chan struct{} // full while the fields below are in use
	history []string
	moved   bool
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
			report.Lines, report.Path, report.Stale = f.recorder.takeLines(), f.path, stale(f.tree, t.Files.Tree())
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
		if !widened {
			f.recorder.add(refusals...)
			scene.Address = strings.TrimPrefix(scene.Address, root)
			return scene, ctx.Err()
		}
		// What went wrong for want of the host is no longer true.
		f.recorder.takeLines()
		t.history = t.history[:max(len(t.history)-1, 0)]
		t.announce("linking", f.path, "")
		if err := t.load(ctx, f.address); err != nil {
			return scene, err
		}
	}
	t.close(errRedirectLoop)
	return Scene{}, errRedirectLoop
}

// follow goes where a link, a form or a script has asked to go. If it cannot, the page stays, and its console says why.
func (t *tab) follow(ctx context.Context, request Note) error {
	f, address := t.shown.Load(), request.Text
	if request.Kind == "back" {
		if len(t.history) < 2 {
			return nil
		}
		address = t.history[len(t.history)-2]
	}
	name, err := pathOf(t.Files, f.path, address)
	switch {
	case err != nil:
		f.recorder.add(Line{Kind: Notice, Text: "a link to " + clip(address, 200) + " was not followed: it leaves the workspace"})
	case !isFile(t.Files, name):
		f.recorder.add(Line{Kind: Missing, Text: "a link leads to " + noSuchFile(t.Files, name)})
	case !isPage(name):
		f.recorder.add(Line{Kind: Notice, Text: "a link to " + name + " was not followed: it is not a page"})
	default:
		if request.Kind == "back" {
			t.history = t.history[:len(t.history)-2]
		}
		u, _ := url.Parse(address) // pathOf has parsed it
		u.Path, u.RawPath = "/"+name, ""
		return t.load(ctx, u.String())
	}
	return nil
}

func isPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".svg"}, strings.ToLower(path.Ext(name)))
}

// load links the page at an address, and shows it in a new frame.
func (t *tab) load(ctx context.Context, address string) error {
	tree, last := t.Files.Tree(), t.shown.Load()
	name, _ := pathOf(tree, "", address) // only the workspace's addresses come here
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
	f := newFrame(t, address, name, tree, linked)
	if last != nil {
		last.remove()
		f.recorder.inherit(last.recorder.takeLines())
	}
	f.recorder.add(problemLines(linked)...)
	t.shown.Store(f)
	t.history, t.moved = append(t.history, address), true
	t.announce("shown", name, "")
	return f.mount(ctx, last == nil)
}

// ask puts a question to the page, decodes the answer into value, and returns its bytes.
func (t *tab) ask(ctx context.Context, name string, args any, limit time.Duration, value any) ([]byte, error) {
	in, err := bridge.Pack(map[string]any{"workspace": t.Workspace, "name": name, "args": args})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errFrozen)
	defer cancel()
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
