// Package app wires the core together: it makes the parts, hands each what it needs of the others, and routes
// each command of the protocol to the part that answers it. It decides nothing itself.
package app

import (
	"context"
	"sync"

	"buttercup/wasm/internal/app/approval"
	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/command"
	"buttercup/wasm/internal/app/connection"
	"buttercup/wasm/internal/app/cost"
	"buttercup/wasm/internal/app/lastchat"
	"buttercup/wasm/internal/app/link"
	"buttercup/wasm/internal/app/maintenance"
	"buttercup/wasm/internal/app/scheduler"
	"buttercup/wasm/internal/app/scheduler/budget"
	"buttercup/wasm/internal/app/session"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/app/tabmodel"
	"buttercup/wasm/internal/app/transfer"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

// Host is the world that the core runs in.
type Host = session.Host

// App is one running ButterCup. A client reaches it through Connect; the parts are for the host that runs it.
type App struct {
	Workspaces *workspaces.Set
	Scheduler  *scheduler.Scheduler
	Commands   *command.Commands

	history *chat.History
	links   *link.Links
	routes  routes
	// The work in the background starts with the first client that draws, and ends with the context that the app was opened in.
	background sync.Once
	lifetime   context.Context
}

// Open loads what was saved. It contacts nothing.
func Open(ctx context.Context, host Host) (*App, error) {
	library, err := workspace.Open(ctx, host.Store)
	if err != nil {
		return nil, err
	}
	if host.Spend == nil {
		host.Spend = budget.InLibrary(library)
	}
	if host.KeepCosts == nil {
		host.KeepCosts = cost.InLibrary(library)
	}
	a := &App{Commands: &command.Commands{}, lifetime: ctx}
	changed := func() {
		a.Workspaces.Summarise()
		a.Scheduler.Wake()
	}
	settingsChanged := func() { a.Workspaces.ShowSettings() }

	s := &session.Services{Host: host, Clients: &broadcast.Clients{}, Changed: changed}
	if s.Settings, err = settings.Open(library, settingsChanged); err != nil {
		return nil, err
	}
	s.Host.Servers = host.Servers.Ready(s.Settings)
	if a.history, err = chat.OpenHistory(library, s.Clients); err != nil {
		return nil, err
	}
	s.Connections = &connection.Checker{Settings: s.Settings, Fetch: host.Fetch, SignedIn: host.SignedIn, Page: host.Page, Changed: settingsChanged}
	if host.Page != nil {
		s.Connections.Tab = tabmodel.New(tabmodel.Host{
			Page: host.Page, Store: host.Store, Settings: s.Settings, Clients: s.Clients, Changed: s.Connections.RecheckTab,
		})
	}
	s.Questions = &approval.Questions{Clients: s.Clients, Changed: changed}
	s.Budget = budget.Daily{Settings: s.Settings, Spend: host.Spend}

	a.Workspaces = workspaces.New(s, library, &chat.Options{Commands: a.Commands, History: a.history, ExportZip: transfer.ExportZip})
	a.links = link.New(ctx, a.Workspaces)
	s.Folders = a.links
	a.Scheduler = scheduler.New(a.Workspaces)
	a.Commands.Workspaces, a.Commands.Scheduler = a.Workspaces, a.Scheduler
	a.routes = a.route()
	s.Host.Servers.Pool.Watch(a.Workspaces.ShowTools)
	return a, nil
}

// start sends a client everything that there is to draw, and checks the saved endpoint if it has answered before.
func (a *App) start(ctx context.Context, client *broadcast.Client, log *workspace.Chat) protocol.Where {
	all := a.Workspaces
	if client.EventsOnly() {
		return all.Subscribe(ctx, client, log).Where
	}
	client.Send(protocol.Where{}, all.Settings.Event(all.Connections.Models()))
	client.Send(protocol.Where{}, a.history.Event())
	c := all.Subscribe(ctx, client, log)
	all.Questions.ShowAll(client)
	a.links.Show(client)
	maintenance.Store{Set: all}.Warn(c)
	transfer.Transfer{Set: all}.OfferLegacy(ctx, c)
	all.Connections.Recheck(ctx)
	a.background.Do(func() {
		go a.Scheduler.Run(a.lifetime)
		go a.links.Run()
		go c.Servers.Warm(a.lifetime)
		go maintenance.Store{Set: all}.Watch(a.lifetime)
		if all.Host.Store.InPage() {
			go lastchat.Keep(a.lifetime, all)
		}
	})
	a.Scheduler.Wake()
	return c.Where
}
