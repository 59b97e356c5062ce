package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

// saved is the stored form of the settings. It lives outside undo.
type saved struct {
	Settings
	// Others keeps the address and model of each provider while another is chosen.
	Others map[string]choice `json:"others,omitempty"`
	// Verified is true if the chosen endpoint has answered a check.
	Verified bool `json:"verified,omitempty"`
	// Allowed lists the origins that the user has opened under network "ask".
	Allowed []string `json:"allowed,omitempty"`
	// Off lists the tools that the user has switched off.
	Off []string `json:"off,omitempty"`
}

type choice struct {
	BaseURL string `json:"baseUrl"`
	Model   string `json:"model"`
}

// key is an API key with the one origin that it may be sent to.
type key struct {
	Key    string `json:"key"`
	Origin string `json:"origin"`
	// passing is true of a key that is never written down.
	passing bool
}

// config holds the settings and keys. Its maps and slices are replaced, never changed, so a copy is safe to keep.
type config struct {
	library *workspace.Library
	writing sync.Mutex // one change at a time, held while it is saved

	mu    sync.Mutex
	saved saved
	keys  map[string]key // by provider
}

func (c *config) load(library *workspace.Library) error {
	c.library, c.saved, c.keys = library, saved{Settings: defaultSettings()}, map[string]key{}
	if _, err := library.Record("settings", &c.saved); err != nil {
		return err
	}
	return library.Secrets(&c.keys)
}

func (c *config) current() saved {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.saved
}

// update changes the settings, which take effect only once they are saved.
func (c *config) update(ctx context.Context, change func(*saved) error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	next := c.current()
	if err := change(&next); err != nil {
		return err
	}
	if err := c.library.SetRecord(ctx, "settings", next); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.saved = next
	return nil
}

// choiceFor returns a provider's address and model, whether or not it is the chosen one.
func (s saved) choiceFor(id string) choice {
	if id == s.Provider {
		return choice{BaseURL: s.BaseURL, Model: s.Model}
	}
	row, _ := provider.Find(id)
	return cmp.Or(s.Others[id], choice{BaseURL: row.BaseURL})
}

// apply merges a patch. A change of provider first brings back what was kept for that provider.
func (c *config) apply(ctx context.Context, patch Patch) error {
	return c.update(ctx, func(s *saved) (err error) {
		before := *s
		if id, ok := patch["provider"].(string); ok && id != s.Provider {
			s.Others = map[string]choice{}
			maps.Copy(s.Others, before.Others)
			s.Others[before.Provider] = before.choiceFor(before.Provider)
			kept := before.choiceFor(id)
			s.BaseURL, s.Model = kept.BaseURL, kept.Model
		}
		if s.Settings, err = s.merged(patch); err != nil {
			return err
		}
		row, _ := provider.Find(s.Provider)
		s.BaseURL = cmp.Or(s.BaseURL, row.BaseURL)
		s.Verified = s.Verified && s.Provider == before.Provider && s.BaseURL == before.BaseURL
		return c.applyKey(ctx, s.Settings, patch)
	})
}

func (c *config) applyKey(ctx context.Context, s Settings, patch Patch) error {
	typed, isText := patch["apiKey"].(string)
	if patch["apiKey"] != nil && !isText {
		return errors.New("apiKey takes text")
	}
	if !isText && patch["rememberKey"] == nil {
		return nil
	}
	c.mu.Lock()
	keys := maps.Clone(c.keys)
	c.mu.Unlock()

	k := keys[s.Provider]
	if isText {
		k = key{Key: provider.CleanKey(typed), Origin: provider.Origin(s.BaseURL)}
	}
	k.passing = !s.RememberKey
	keys[s.Provider] = k
	lasting := maps.Clone(keys)
	maps.DeleteFunc(lasting, func(_ string, k key) bool { return k.passing || k.Key == "" })
	if err := c.library.SetSecrets(ctx, lasting); err != nil {
		return fmt.Errorf("the key was not saved: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keys = keys
	return nil
}

// endpointFor returns how to reach a provider. A key goes only to the origin that it was saved for.
func (c *config) endpointFor(id string) (provider.Endpoint, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	chosen, k := c.saved.choiceFor(id), c.keys[id]
	e := provider.Endpoint{Provider: id, BaseURL: chosen.BaseURL, Model: chosen.Model, Window: c.saved.ContextWindow}
	if row, _ := provider.Find(id); row.Local || k.Key == "" {
		return e, nil
	}
	if origin := provider.Origin(e.BaseURL); origin != k.Origin {
		return e, fmt.Errorf("the key was saved for %s and is not sent to %s; paste it again to use it there", k.Origin, origin)
	}
	e.Key = k.Key
	return e, nil
}

// Set merges and saves settings, without checking the endpoint.
func (a *App) Set(ctx context.Context, patch Patch) error {
	err := a.config.apply(ctx, patch)
	a.showSettings() // also after a refusal, so that a control goes back to the value in force
	a.showLamp()
	a.active().setStatus(nil)
	a.refence()
	return err
}

// setOption is Set for the options form, which has no SAVE: an option that bears on the connection checks it again.
func (a *App) setOption(ctx context.Context, patch Patch) error {
	wasReady := a.connected() != nil
	err := a.Set(ctx, patch)
	if c, _ := a.standing(); c == nil && wasReady && a.config.current().Verified {
		a.startCheck(ctx)
	}
	return err
}

func (a *App) showSettings() {
	s := a.config.current()
	shown := protocol.Settings{Values: s.values(), Models: a.models(), Modes: resources.Modes()}
	shown.Values["network"], shown.Values["networkIsDefault"] = s.network(), s.Network == ""
	for _, row := range provider.Table() {
		e, _ := a.config.endpointFor(row.ID)
		shown.Providers = append(shown.Providers, protocol.Provider{
			ID: row.ID, Label: row.Label, Local: row.Local, BaseURL: e.BaseURL, Model: e.Model, HasKey: e.Key != "",
		})
	}
	a.host.Emit(shown)
	a.stir()
}
