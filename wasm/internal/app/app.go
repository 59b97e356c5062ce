// Package app is ButterCup as a host sees it: commands go in, events come out.
// It joins the loop to settings, workspaces and the user, one concern to a file.
package app

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// Host is the world that the app runs in.
type Host struct {
	Store *store.Store
	Fetch fetch.Client
	Emit  protocol.Sink
	// Page is nil where there is none; what needs one is then not offered.
	Page bridge.Page
	// Toolchain and Runner, where they are set, take the place of the page's workers and frames.
	Toolchain toolchain.Transport
	Runner    func(files vfs.FS) sandbox.Runner
	// Commands, by name, take the place of slash commands that the host answers itself.
	Commands map[string]func(ctx context.Context, args string) (string, error)
	// Name, where it is set, is what the user calls the host's only workspace.
	Name string
	// Spend counts unattended tokens for a host whose sessions have a store each. It may be nil.
	Spend Spend
	// Yield is called now and then by long work, so that a host with one thread can hear STOP. It may be nil.
	Yield func()
}

// App is one running ButterCup.
type App struct {
	host    Host
	library *workspace.Library

	config    config
	endpoint  endpoint
	queue     queue
	questions questions
	heart     heart
	lastItem  atomic.Int64

	mu       sync.Mutex
	sessions map[string]*session
	named    map[target]*connection // the models that config.yaml files name
}

// Open loads what was saved. It contacts nothing.
func Open(ctx context.Context, host Host) (*App, error) {
	library, err := workspace.Open(ctx, host.Store)
	if err != nil {
		return nil, err
	}
	a := &App{host: host, library: library, sessions: map[string]*session{}, named: map[target]*connection{}}
	a.heart.stirred = make(chan struct{}, 1)
	if host.Spend == nil {
		a.host.Spend = a.spendInStore
	}
	if err := a.config.load(library); err != nil {
		return nil, fmt.Errorf("the saved settings cannot be read: %w", err)
	}
	return a, a.loadHistory()
}

// Routes is every command that a host can send.
func (a *App) Routes() bridge.Routes {
	routes := bridge.Routes{
		"start":     bridge.Action(func(ctx context.Context, _ none) error { a.Start(ctx); return nil }),
		"configure": bridge.Query(func(ctx context.Context, p Patch) (protocol.Done, error) { return a.Configure(ctx, p), nil }),
		"set":       bridge.Action(a.setOption),
		"answer":    bridge.Action(a.answer),
		"complete":  bridge.Query(a.complete),
	}
	for _, more := range []bridge.Routes{
		a.queueRoutes(), a.workspaceRoutes(), a.viewRoutes(), a.toolRoutes(), a.changeRoutes(), a.fileRoutes(), a.sandboxRoutes(),
		a.traceRoutes(), a.taskRoutes(), a.promptRoutes(),
	} {
		maps.Copy(routes, more)
	}
	return routes
}

// none is the arguments of a command that takes none.
type none struct{}

// Start draws everything, checks the saved endpoint if it has answered before, and in a page starts the heartbeat.
func (a *App) Start(ctx context.Context) {
	a.showSettings()
	a.showLamp()
	a.showHistory()
	a.active().show()
	a.greetStorage(ctx)
	if a.config.current().Verified {
		a.startCheck(ctx)
	}
	if a.host.Page != nil {
		a.heart.once.Do(func() { go a.beat(context.WithoutCancel(ctx)) })
	}
}

// item makes a transcript entry that is not part of the conversation.
func (a *App) item(kind, text string, actions ...protocol.Action) protocol.Item {
	return protocol.Item{ID: fmt.Sprintf("n%d", a.lastItem.Add(1)), Kind: kind, Text: text, Actions: actions}
}

// count writes a number with its noun: "1 file", "2 files".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
