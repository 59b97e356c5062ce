package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/storage/workspace"
)

// ErrNotMine is the answer of one of Host.Commands that leaves these arguments to the app's own command.
var ErrNotMine = errors.New("the host does not answer this")

// Workspace is the active workspace, for a host that keeps a mirror of it.
func (a *App) Workspace() *workspace.Workspace { return a.library.Active() }

// name is what the user calls the session.
func (s *session) name() string { return cmp.Or(s.app.host.Name, s.ws.Name()) }

// Use is Set for a host whose settings lie elsewhere: they start from the defaults, and neither they
// nor the keys, which are by provider, are saved. Where nobody can be asked, network "ask" means "off".
func (a *App) Use(patch Patch, keys map[string]string, canAsk bool) error {
	c := &a.config
	c.mu.Lock()
	defer c.mu.Unlock()
	settings := defaultSettings()
	settings.BaseURL, settings.Mode = "", c.saved.Mode
	settings, err := settings.merged(patch)
	if err != nil {
		return err
	}
	if row, _ := provider.Find(settings.Provider); settings.BaseURL == "" {
		settings.BaseURL = row.BaseURL
	}
	if !canAsk && settings.network() == "ask" {
		settings.Network = "off"
	}
	c.saved.Settings, c.saved.Others, c.keys = settings, map[string]choice{}, map[string]key{}
	for _, row := range provider.Table() {
		if text := keys[row.ID]; text != "" || row.Local { // it counts as set up, at its usual address
			c.saved.Others[row.ID] = choice{BaseURL: row.BaseURL}
			c.keys[row.ID] = key{Key: provider.CleanKey(text), Origin: provider.Origin(c.saved.choiceFor(row.ID).BaseURL), passing: true}
		}
	}
	return nil
}

// LookOutside takes in what other programs have changed in the workspace's mirror, and tells the model.
func (a *App) LookOutside(ctx context.Context) error { return a.active().lookOutside(ctx) }

func (s *session) lookOutside(ctx context.Context) error {
	before := s.ws.Tree()
	diff, err := s.ws.Adopt(context.WithoutCancel(ctx))
	s.armWritten(ctx, before)
	if s.ws.Len() > 0 { // a model that has seen nothing has nothing to unlearn
		s.tellModel(ctx, diff, true)
	}
	return err
}

// betweenCalls looks outside after a message that a call may follow. It does not after the
// last reply, or a file that never stops changing would keep the request from ending.
func (s *session) betweenCalls(ctx context.Context, m llm.Message) {
	if m.Role != llm.Tool && len(m.Calls()) == 0 {
		return
	}
	if err := s.lookOutside(ctx); err != nil {
		s.fail(fmt.Errorf("changes from outside were not taken in: %w", err))
	}
}

// keptOutside is the sentence, if any, that ends /undo's answer.
func keptOutside(step workspace.Step) string {
	if len(step.Kept) == 0 {
		return ""
	}
	return " Left " + some(step.Kept) + " as changed from outside."
}
