package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

// The sizes that a preview may have, in CSS pixels.
const (
	minEdge = 200
	maxEdge = 2560
)

// wantedEvery is how often a preview asks whether anybody still wants it.
const wantedEvery = 10 * time.Second

// ErrNoPreview is the answer to a question about a preview when there is none.
var ErrNoPreview = errors.New("no page is open: call preview first")

// ErrClosedByUser is why a page is gone after CLOSE.
var ErrClosedByUser = errors.New("the user pressed CLOSE")

// Preview shows one workspace's pages, one at a time, and lets the agent see and operate them.
type Preview struct {
	Sandbox
	Workspace string
	Linker    func() Linker
	// Cache keeps the pages' localStorage.
	Cache toolchain.Cache
	Emit  protocol.Sink
	// Wanted reports whether the user or the agent may still look at the page. If not, it is closed.
	Wanted func() bool

	storage storage
	mu      sync.Mutex
	current *tab
	met     *Met
}

// Size is a frame's, in CSS pixels. The zero value leaves it to the pane.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Report is the state of a page once it has come to rest.
type Report struct {
	// Told says what an action did, or why it could not be done, in which case Refused is set.
	Told    string
	Refused bool
	// Lines holds the linker's problems and the console, since the last report.
	Lines []Line
	Scene Scene
	// Path is the page's file, and Moved is set if it was loaded anew since the last report.
	Path  string
	Moved bool
	// Rerouted is set if the same page has changed its address since the last report.
	Rerouted bool
	// Met, unless nil, is what the user met in the page that this one replaced.
	Met *Met
	// Stale lists the files that have changed since the page was loaded.
	Stale []string
	// Stored lists the keys that localStorage held when the page was opened.
	Stored []string
	// Picture is a PNG.
	Picture    []byte
	ModelCalls int
}

// Scene is what a page shows; js/inner/frame/outline.js takes it.
type Scene struct {
	Address, Title, Text                        string
	Width, Height, FullWidth, FullHeight        int
	Controls, Pictures, Canvases, BlankCanvases int
	// Changed is the text that has appeared since the last Scene.
	Changed string
	// Empty is set if a person would see nothing.
	Empty bool
	// Unfilled is the selector of an element that an app is meant to render into, if that holds nothing.
	Unfilled string
	// Loading is set if a request was still open.
	Loading bool
}

// Open shows a page in place of the last one. page is a file or a folder, and may end in a query or a fragment.
func (p *Preview) Open(ctx context.Context, page string, size Size) (Report, error) {
	if size != (Size{}) {
		size = Size{cmp.Or(size.Width, 1024), cmp.Or(size.Height, 768)}
		if min(size.Width, size.Height) < minEdge || max(size.Width, size.Height) > maxEdge {
			return Report{}, fmt.Errorf("width and height must be from %d to %d", minEdge, maxEdge)
		}
	}
	start, err := p.visitOfPage(page)
	if err != nil {
		return Report{}, err
	}
	if p.isAsking() {
		return Report{}, errAsking
	}
	t := newTab(p, size)
	p.begin(t)
	stored := p.storage.keys(ctx, p)
	report, err := t.report(ctx, func(ctx context.Context) error { return t.load(ctx, start) })
	if report.Stored, report.Moved = stored, false; err == nil {
		report.Met = p.TakeMet()
	}
	return report, err
}

// begin puts a tab in place of the last one.
func (p *Preview) begin(t *tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil {
		p.keepFaults()
		p.current.end(errReplaced)
	}
	p.current = t
	go t.watch()
}

func (p *Preview) visitOfPage(page string) (visit, error) {
	address, err := p.addressOfPage(page)
	if err != nil {
		return visit{}, err
	}
	file, err := pathOf(p.Files, "", address)
	return visitTo(p.Files, file, address), err
}

func (p *Preview) addressOfPage(page string) (string, error) {
	name, rest := page, ""
	if at := strings.IndexAny(page, "?#"); at >= 0 && !isFile(p.Files, page) {
		name, rest = page[:at], page[at:]
	}
	if strings.Contains(name, "://") {
		return "", errors.New("preview shows the workspace's own pages: give a path such as index.html")
	}
	if strings.Trim(name, "./") == "" {
		name = "index.html"
	}
	name, err := vfs.Clean(name)
	if err == nil {
		name, err = vfs.Resolve(p.Files, name) // the report names the page that was opened
	}
	if err != nil {
		return "", err
	}
	if name, err = pathOf(p.Files, "", addressOf(name)); err == nil && !isFile(p.Files, name) {
		err = errors.New(noSuchFile(p.Files, name))
	}
	return addressOf(name) + rest, err
}

func (p *Preview) currentTab() (*tab, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		return nil, ErrNoPreview
	}
	if why := context.Cause(p.current.life); why != nil {
		return nil, fmt.Errorf("the preview was closed, because %w; call preview to open it again", why)
	}
	return p.current, nil
}

// open gives the tab and its frame, or no frame if none is on show.
func (p *Preview) open() (*tab, *frame) {
	t, err := p.currentTab()
	if err != nil {
		return nil, nil
	}
	return t, t.shown.Load()
}

// Showing is the file of the page that is open, or "".
func (p *Preview) Showing() string {
	if _, f := p.open(); f != nil {
		return f.file
	}
	return ""
}

// Close takes the page down. why is for the user and the model, and follows "because".
func (p *Preview) Close(why error) {
	if t, err := p.currentTab(); err == nil {
		t.close(why)
	}
}

// ApplyNetworkPolicy closes a page that could reach more than the network setting now allows. A frame's policy cannot be changed.
func (p *Preview) ApplyNetworkPolicy() {
	if t, f := p.open(); f != nil && !f.recorder.policy.within(newFramePolicy(p.Network)) {
		t.close(errors.New("the network setting changed"))
	}
}

// Act does something on the page, and reports what followed.
func (p *Preview) Act(ctx context.Context, action Action) (Report, error) {
	if err := action.check(); err != nil {
		return Report{}, err
	}
	t, err := p.currentTab()
	if err != nil {
		return Report{}, err
	}
	if p.isAsking() {
		return Report{}, errAsking
	}
	t.byHand.Store(false)
	if action.Action == "reload" {
		report, err := t.report(ctx, t.reload)
		report.Told = "Reloaded."
		return report, err
	}
	request := struct {
		Action
		Type string `json:"type"`
	}{action, vfs.MediaType(action.Path)}
	var outcome struct {
		Told    string
		Refused bool
	}
	report, err := t.report(ctx, func(ctx context.Context) error {
		_, err := t.ask(ctx, "act", request, action.duration(), &outcome)
		return err
	})
	report.Told, report.Refused = outcome.Told, outcome.Refused
	return report, err
}

// Capture has the page photograph itself.
func (p *Preview) Capture(ctx context.Context) (Report, error) {
	t, err := p.currentTab()
	if err != nil {
		return Report{}, err
	}
	var picture []byte
	report, err := t.report(ctx, func(ctx context.Context) (err error) {
		if picture, err = t.ask(ctx, "capture", nil, answerTime, nil); err != nil {
			return fmt.Errorf("the page could not be photographed (navigate can still inspect it): %w", err)
		}
		return nil
	})
	report.Picture = picture
	return report, err
}
