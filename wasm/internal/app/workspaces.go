package app

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// workspaceRoutes are the FILES panel's controls. Each is the slash command it
// stands for, so it waits for a running request and answers in the transcript.
func (a *App) workspaceRoutes() bridge.Routes {
	type args struct{ ID, Name, Agent string }
	as := func(text func(args) string) bridge.Route {
		return bridge.Query(func(ctx context.Context, in args) (protocol.Done, error) {
			return a.enqueue(ctx, &line{Line: protocol.Line{Text: text(in)}}), nil
		})
	}
	return bridge.Routes{
		"workspace.new": as(func(in args) string {
			if in.Agent == "" || in.Agent == profile.DefaultAgent && a.templates() == nil {
				return "/workspace new " + in.Name
			}
			return "/workspace new " + in.Name + " --agent " + in.Agent
		}),
		"workspace.switch": as(func(in args) string { return "/workspace switch " + in.ID }),
		"workspace.delete": as(func(in args) string { return "/workspace delete " + in.ID }),
		"undo":             as(func(args) string { return "/undo" }),
		"redo":             as(func(args) string { return "/redo" }),
		"workspace.rename": bridge.Action(func(ctx context.Context, in args) error {
			defer a.showWorkspaces()
			return a.library.Rename(ctx, in.ID, in.Name)
		}),
	}
}

func (a *App) showWorkspaces() {
	active := a.library.Active()
	shown := protocol.Workspaces{Active: active.ID(), Undo: active.UndoLabel(), Redo: active.RedoLabel()}
	for _, ws := range a.library.List() {
		shown.List = append(shown.List, protocol.Workspace{ID: ws.ID(), Name: ws.Name()})
	}
	for _, t := range a.hub().List() {
		shown.Agents = append(shown.Agents, protocol.Agent{Name: t.Name, Description: t.Description})
	}
	a.host.Emit(shown)
	a.stir()
}

// findWorkspace takes an id, a name in any case, or a position in the list.
func (a *App) findWorkspace(ref string) (*workspace.Workspace, error) {
	all := a.library.List()
	for _, matches := range []func(int, *workspace.Workspace) bool{
		func(_ int, ws *workspace.Workspace) bool { return ws.ID() == ref },
		func(_ int, ws *workspace.Workspace) bool { return is(ws.Name(), ref) },
		func(i int, _ *workspace.Workspace) bool { return strconv.Itoa(i+1) == ref },
	} {
		for i, ws := range all {
			if matches(i, ws) {
				return ws, nil
			}
		}
	}
	return nil, fmt.Errorf("there is no workspace %q. There are:\n%s", ref, a.listWorkspaces())
}

func (a *App) listWorkspaces() string {
	var rows []string
	for i, ws := range a.library.List() {
		row := fmt.Sprintf("%d. %s (%s)", i+1, ws.Name(), ws.ID())
		if ws == a.library.Active() {
			row += ", active"
		}
		rows = append(rows, row)
	}
	return lines(rows)
}

func (s *session) workspaceOptions() []string {
	options := []string{"new ", "rename "}
	for _, verb := range []string{"switch ", "delete "} {
		for _, ws := range s.app.library.List() {
			options = append(options, verb+ws.Name())
		}
	}
	return options
}

// workspaceCommand answers /workspace.
func (s *session) workspaceCommand(ctx context.Context, args string) (string, error) {
	verb, rest := firstWord(args)
	rest, template, flagged := cutFlag(rest, "agent")
	switch verb = strings.ToLower(verb); {
	case verb == "" || args == "list":
		return "Workspaces:\n" + s.app.listWorkspaces(), nil
	case rest == "" || flagged && (template == "" || verb != "new"):
		return "", errUsage
	case verb == "new":
		return s.app.newWorkspace(ctx, rest, template)
	case verb == "rename":
		return fmt.Sprintf("Renamed %s to %s.", s.ws.Name(), rest), s.app.library.Rename(ctx, s.ws.ID(), rest)
	case verb != "switch" && verb != "delete":
		return "", errUsage
	}
	ws, err := s.app.findWorkspace(rest)
	if err != nil {
		return "", err
	}
	if verb == "delete" {
		return s.deleteWorkspace(ctx, ws)
	}
	return "Switched to " + ws.Name() + ".", s.app.switchTo(ctx, ws)
}

// newWorkspace makes a session of a template. Without one it is a plain workspace, which needs no files.
func (a *App) newWorkspace(ctx context.Context, name, template string) (string, error) {
	var files []vfs.Change
	if template != "" {
		t, err := a.hub().Find(template)
		if err == nil {
			files, err = t.Session()
		}
		if err != nil {
			return "", err
		}
	}
	ws, err := a.library.Add(ctx, name, files, nil)
	if err != nil {
		return "", err
	}
	return "Made the workspace " + ws.Name() + " and switched to it." + a.session(ws).waitingCards(), a.switchTo(ctx, ws)
}

func (a *App) switchTo(ctx context.Context, ws *workspace.Workspace) error {
	leaving := a.active()
	if err := a.library.Switch(ctx, ws.ID()); err != nil {
		return err
	}
	a.turnFrom(leaving)
	return nil
}

// turnFrom draws the active workspace in place of the one that was on screen.
func (a *App) turnFrom(leaving *session) {
	if !leaving.onScreen() {
		leaving.leaveScreen()
		a.active().show()
	}
}

func (s *session) deleteWorkspace(ctx context.Context, ws *workspace.Workspace) (string, error) {
	a, name := s.app, ws.Name()
	if !s.confirm(ctx, "Delete the workspace "+name+"?", "Its files, conversation and undo history go for good. /export backup saves them first.", "DELETE") {
		return "Nothing was deleted.", context.Cause(ctx)
	}
	if doomed := a.session(ws); doomed != s || s.isUnattended() {
		doomed.stop()
	}
	if err := a.library.Delete(ctx, ws.ID()); err != nil {
		return "", err
	}
	a.mu.Lock()
	delete(a.sessions, ws.ID())
	a.mu.Unlock()
	a.turnFrom(s)
	return "Deleted the workspace " + name + ".", nil
}
