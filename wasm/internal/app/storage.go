package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

func (a *App) addStorageRoutes(routes bridge.Routes) {
	routes["storage.usage"] = bridge.Query(func(ctx context.Context, _ none) (store.Usage, error) { return a.host.Store.Usage(ctx) })
	routes["storage.erase"] = bridge.Action(func(ctx context.Context, _ none) error {
		_, err := a.active().erase(ctx)
		return err
	})
	routes["storage.legacy"] = bridge.Action(a.answerLegacyOffer)
	routes["storage.rescue"] = bridge.Action(a.rescue)
}

// rescue turns to an empty workspace before the start, for when something in the active one crashes the core.
func (a *App) rescue(ctx context.Context, _ none) error {
	ws, err := a.library.Create(ctx, a.library.FreeName("rescue"))
	if err != nil {
		return err
	}
	return a.library.Switch(ctx, ws.ID())
}

// greetStorage says at start what the user should know of the browser's storage.
func (a *App) greetStorage(ctx context.Context) {
	if warning := a.host.Store.Warning(); warning != "" {
		a.active().notify(warning, protocol.Action{Label: "BACKUP", Command: "export", Args: map[string]string{"what": "backup"}})
	}
	a.offerLegacy(ctx)
}

// storageCommand answers /storage.
func (s *session) storageCommand(ctx context.Context, args string) (string, error) {
	switch strings.ToLower(args) {
	case "":
		return s.app.describeUsage(ctx)
	case "check":
		return s.app.checkStorage()
	case "free":
		return s.freeStorage(ctx)
	case "legacy":
		return s.importLegacy(ctx)
	case "erase":
		return s.erase(ctx)
	}
	return "", errUsage
}

func (a *App) describeUsage(ctx context.Context) (string, error) {
	usage, err := a.host.Store.Usage(ctx)
	if err != nil {
		return "", err
	}
	if a.host.Page == nil {
		return "Stored: " + vfs.Size(usage.Local.Used+usage.Database.Used) + ".", nil
	}
	promise := "The browser may clear this data when the disk runs low; /export backup saves a copy."
	if usage.Persistent {
		promise = "The browser has promised to keep this data."
	}
	return "localStorage  " + describeSpace(usage.Local) + "\nIndexedDB     " + describeSpace(usage.Database) + "\n" + promise, nil
}

func describeSpace(s store.Space) string {
	if s.Capacity == 0 {
		return "not available"
	}
	return vfs.Size(s.Used) + " of " + vfs.Size(s.Capacity)
}

func (a *App) checkStorage() (string, error) {
	var files, messages int
	var lost []string
	for _, ws := range a.library.List() {
		contents, losses, err := readWorkspace(ws)
		if err != nil {
			return "", err
		}
		files, messages, lost = files+len(contents.Files), messages+len(contents.Messages), append(lost, losses...)
	}
	answer := fmt.Sprintf("Read %s and %s in %s.", count(files, "file"), count(messages, "message"), count(len(a.library.List()), "workspace"))
	if len(lost) == 0 {
		return answer + " Nothing is damaged.", nil
	}
	return answer + " Damaged:\n" + lines(lost) + "\nImporting a file again mends it.", nil
}

// freeStorage makes room. A deleted file takes space for as long as undo can bring it back.
func (s *session) freeStorage(ctx context.Context) (string, error) {
	a := s.app
	if !s.confirm(ctx, "Free storage?", "This drops every workspace's undo history, and cached packages. Files and conversations stay.", "FREE") {
		return "Nothing was freed.", context.Cause(ctx)
	}
	for _, ws := range a.library.List() {
		if err := ws.Forget(ctx); err != nil {
			return "", err
		}
	}
	s.showConversation() // its REVERT buttons went with the history
	if err := a.host.Store.Collect(ctx); errors.Is(err, store.ErrDamaged) {
		return "", errors.New("nothing is removed while the index of a folder or a conversation is damaged. " +
			"/storage check names it; /export backup, then deleting that workspace and restoring it, keeps all that survives")
	} else if err != nil {
		return "", err
	}
	usage, err := a.describeUsage(ctx)
	return "Dropped the undo history and all that only it held.\n" + usage, err
}

func (s *session) erase(ctx context.Context) (string, error) {
	a := s.app
	if a.host.Page == nil {
		return "", errors.New("to erase everything, delete the folder BUTTERCUP_HOME")
	}
	const detail = "Every workspace, conversation, setting and key in this browser goes for good. /export backup saves the workspaces first."
	if !s.confirm(ctx, "Erase everything?", detail, "ERASE") {
		return "Nothing was erased.", context.Cause(ctx)
	}
	if err := a.host.Store.Erase(ctx); err != nil {
		return "", err
	}
	_, err := bridge.Ask[any](context.WithoutCancel(ctx), a.host.Page, "reload", nil)
	return "Erased everything.", err
}
