package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/protocol"
)

// consentsRecord lists the models named in a workspace's files that the user has agreed to. It lives outside undo and backups.
const consentsRecord = "consents"

// namedModel resolves a model that config.yaml names. It returns nil where the user's own choice stands.
// With no one to tell, a model that cannot be used is an error: that choice may be a vendor, and the file's a local one.
func (r *request) namedModel(ctx context.Context, wish profile.Choice, fallback bool) (*target, error) {
	if wish == (profile.Choice{}) {
		return nil, nil
	}
	own, _ := r.app.target() // a fault in it is reported when it is used
	t, err := r.app.targetOf(wish)
	if err == nil && t == own {
		return nil, nil
	}
	// Another model of the same server is harmless, unless that server passes it on, as Ollama does its cloud models.
	if err == nil && (fallback || t.Provider != own.Provider || strings.Contains(strings.ToLower(t.Model), "cloud")) {
		err = r.consent(ctx, t, fallback)
	}
	if err == nil {
		return &t, nil
	}
	err = fmt.Errorf("config.yaml names %s, which is not used: %w", strings.TrimSpace(wish.Provider+" "+wish.Model), err)
	if r.unattended && !fallback {
		return nil, err
	}
	r.notify(err.Error() + ".")
	return nil, nil
}

// targetOf takes only a provider that the user has set up: a file supplies no address and no key.
func (a *App) targetOf(wish profile.Choice) (target, error) {
	s := a.config.current()
	id := cmp.Or(wish.Provider, s.Provider)
	if _, kept := s.Others[id]; !kept && id != s.Provider {
		return target{}, fmt.Errorf("the provider %s has not been set up", id)
	}
	e, err := a.config.endpointFor(id)
	e.Model = cmp.Or(wish.Model, e.Model)
	return target{Endpoint: e, recoveries: s.Recoveries}, err
}

// consent asks once whether this workspace's conversation may go to a model. A refusal lasts until the next start.
func (r *request) consent(ctx context.Context, t target, fallback bool) error {
	what := fmt.Sprintf("%s at %s", t.name(), provider.Origin(t.BaseURL))
	var given []string
	if _, err := r.ws.Record(consentsRecord, &given); err != nil || slices.Contains(given, what) {
		return err
	}
	refused := errors.New("you have not allowed it in this workspace")
	if r.unattended || slices.Contains(r.refused, what) {
		return refused
	}
	when := "from now on"
	if fallback {
		when = "whenever the first model fails"
	}
	choice, _ := r.ask(ctx, protocol.Question{
		Title:   "Use " + what + "?",
		Detail:  "This workspace's config.yaml asks for it. The conversation, and every file that the agent reads, would go there " + when + ".",
		Choices: []string{"ALLOW", "DENY"},
	})
	if choice == "ALLOW" {
		return r.ws.SetRecord(ctx, consentsRecord, append(given, what))
	}
	if choice == "DENY" {
		r.refused = append(r.refused, what)
	}
	return refused
}

// connection is the request's model: the one that config.yaml names, or the user's.
func (r *request) connection(ctx context.Context) (*connection, error) {
	if r.model == nil {
		return r.app.connection(ctx)
	}
	a := r.app
	if conn := a.connectedTo(*r.model); conn != nil {
		return conn, nil
	}
	conn, _, err := a.connect(ctx, *r.model)
	if err != nil {
		return nil, fmt.Errorf("%s, which config.yaml names, cannot be used: %w", r.model.name(), err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.named[*r.model] = conn
	return conn, nil
}

// name is what the user calls a target.
func (t target) name() string { return cmp.Or(t.Model, t.Provider) }

// connectedTo returns the connection to a named model, if one has been made.
func (a *App) connectedTo(t target) *connection {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.named[t]
}

// fallBack hands the rest of the request to the fallback model, if there is one.
func (r *request) fallBack(ctx context.Context, cause error) bool {
	if r.fallback == nil || ctx.Err() != nil {
		return false
	}
	r.model, r.fallback = r.fallback, nil
	r.notify(fmt.Sprintf("%s\nGoing on with the fallback, %s.", sentence(cause), r.model.name()))
	return true
}

// window is the window of the model that this session last used, or 0 if it is unknown.
func (s *session) window() int {
	s.mu.Lock()
	own := s.namedWindow
	s.mu.Unlock()
	return cmp.Or(own, s.app.window())
}
