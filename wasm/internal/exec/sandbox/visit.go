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
	errReplaced = errors.New("another preview took its place")
	errFrozen   = errors.New("the page stopped answering; look for an endless loop")
	errRestless = errors.New("the page kept reloading or redirecting")
	errLeft     = errors.New("the page navigated in a way that the sandbox blocks; use a link, or set location.href in so many words")
	errCleared  = errors.New("its storage was cleared")
)

// visit is one preview, from its opening to its closing. Like a browser's tab, it
// lasts across links and reloads, each of which gets a new frame.
type visit struct {
	*Preview
	size  Size
	hosts *consent
	calls *allowance
	life  context.Context
	end   context.CancelCauseFunc
	// stirred tells watch that the page wants something.
	stirred chan struct{}
	shown   atomic.Pointer[frame]
	session atomic.Pointer[map[string]string] // sessionStorage

	turn    chan struct{} // full while the fields below are in use
	history []string
	moved   bool
}

func newVisit(p *Preview, size Size) *visit {
	v := &visit{Preview: p, size: size, hosts: newConsent(p.Network), calls: p.Relay.open()}
	v.life, v.end = context.WithCancelCause(context.Background())
	v.stirred, v.turn = make(chan struct{}, 1), make(chan struct{}, 1)
	return v
}

func (v *visit) announce(state, page, text string) {
	if v.life.Err() == nil {
		v.Emit(protocol.Preview{Workspace: v.Workspace, Path: page, State: state, Text: text})
	}
}

func (v *visit) close(why error) {
	v.announce("closed", "", why.Error())
	v.end(why)
}

func (v *visit) stir() {
	select {
	case v.stirred <- struct{}{}:
	default:
	}
}

// watch serves the page between the agent's calls, when it is the user who follows a link.
func (v *visit) watch() {
	tick := time.NewTicker(wantedEvery)
	defer tick.Stop()
	for {
		select {
		case <-v.life.Done():
			return
		case <-tick.C:
			if !v.Wanted() {
				v.close(errors.New("its workspace was off screen and idle"))
			}
		case <-v.stirred:
			// A failure here has closed the visit, or is in the console.
			_ = v.inTurn(v.life, func(ctx context.Context) error {
				if f := v.shown.Load(); f == nil || !f.wants.Load() {
					return nil
				}
				_, err := v.settle(ctx)
				return err
			})
		}
	}
}

// inTurn runs fn when nothing else is using the page. Its context ends with the visit.
func (v *visit) inTurn(ctx context.Context, fn func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(v.life, func() { cancel(nil) })()
	var err error
	select {
	case v.turn <- struct{}{}:
		if err = v.life.Err(); err == nil {
			err = fn(ctx)
		}
		<-v.turn
	case <-ctx.Done():
		err = ctx.Err()
	}
	if why := context.Cause(v.life); err != nil && why != nil {
		return why
	}
	return err
}

// report does some work on the page, waits for it to come to rest, and says what happened.
func (v *visit) report(ctx context.Context, work func(context.Context) error) (report Report, err error) {
	err = v.inTurn(ctx, func(ctx context.Context) error {
		err := work(ctx)
		if err == nil {
			report.Scene, err = v.settle(ctx)
		}
		if f := v.shown.Load(); f != nil {
			report.Lines, report.Path, report.Stale = f.witness.takeLines(), f.path, stale(f.tree, v.Files.Tree())
		}
		report.Moved, v.moved = v.moved, false
		return err
	})
	report.ModelCalls = v.calls.count()
	v.storage.save(v.Preview)
	return report, err
}

// settle grants what the page wants, another page or another host, until it is at rest.
func (v *visit) settle(ctx context.Context) (Scene, error) {
	for hops := 0; hops <= maxHops; hops++ {
		f := v.shown.Load()
		if f == nil {
			return Scene{}, ErrNoPreview
		}
		f.wants.Store(false)
		var scene Scene
		if f.next.Load() == nil {
			if _, err := v.ask(ctx, "scene", nil, answerTime, &scene); err != nil {
				return scene, err
			}
		}
		if next := f.next.Swap(nil); next != nil {
			if err := v.follow(ctx, *next); err != nil {
				return scene, err
			}
			continue
		}
		widened, refusals := v.hosts.widen(ctx, f.witness.takeShut())
		if !widened {
			f.witness.add(refusals...)
			scene.Address = strings.TrimPrefix(scene.Address, root)
			return scene, ctx.Err()
		}
		// What went wrong for want of the host is no longer true.
		f.witness.takeLines()
		v.history = v.history[:max(len(v.history)-1, 0)]
		v.announce("linking", f.path, "")
		if err := v.load(ctx, f.address); err != nil {
			return scene, err
		}
	}
	v.close(errRestless)
	return Scene{}, errRestless
}

// follow goes where a link, a form or a script has asked to go. If it cannot, the page stays, and its console says why.
func (v *visit) follow(ctx context.Context, request Note) error {
	f, address := v.shown.Load(), request.Text
	if request.Kind == "back" {
		if len(v.history) < 2 {
			return nil
		}
		address = v.history[len(v.history)-2]
	}
	name, err := pathOf(v.Files, f.path, address)
	switch {
	case err != nil:
		f.witness.add(Line{Kind: Notice, Text: "a link to " + clip(address, 200) + " was not followed: it leaves the workspace"})
	case !isFile(v.Files, name):
		f.witness.add(Line{Kind: Missing, Text: "a link leads to " + noSuchFile(v.Files, name)})
	case !isPage(name):
		f.witness.add(Line{Kind: Notice, Text: "a link to " + name + " was not followed: it is not a page"})
	default:
		if request.Kind == "back" {
			v.history = v.history[:len(v.history)-2]
		}
		u, _ := url.Parse(address) // pathOf has parsed it
		u.Path, u.RawPath = "/"+name, ""
		return v.load(ctx, u.String())
	}
	return nil
}

func isPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".svg"}, strings.ToLower(path.Ext(name)))
}

// load links the page at an address, and shows it in a new frame.
func (v *visit) load(ctx context.Context, address string) error {
	tree, last := v.Files.Tree(), v.shown.Load()
	name, _ := pathOf(tree, "", address) // only the workspace's addresses come here
	if last == nil {
		v.announce("linking", name, "")
	}
	linked, err := v.Linker().LinkPage(ctx, tree, name)
	if err != nil {
		if last == nil || ctx.Err() == nil {
			v.close(cmp.Or(context.Cause(ctx), err))
		}
		return err
	}
	f := newFrame(v, address, name, tree, linked)
	if last != nil {
		last.remove()
		f.witness.inherit(last.witness.takeLines())
	}
	f.witness.add(problemLines(linked)...)
	v.shown.Store(f)
	v.history, v.moved = append(v.history, address), true
	v.announce("shown", name, "")
	return f.mount(ctx, last == nil)
}

// ask puts a question to the page, decodes the answer into value, and returns its bytes.
func (v *visit) ask(ctx context.Context, name string, args any, limit time.Duration, value any) ([]byte, error) {
	in, err := bridge.Pack(map[string]any{"workspace": v.Workspace, "name": name, "args": args})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errFrozen)
	defer cancel()
	answer, err := v.Page.Call(ctx, "preview.ask", in, nil)
	if errors.Is(context.Cause(ctx), errFrozen) {
		v.close(errFrozen)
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
