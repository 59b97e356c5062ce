package approval

import (
	"context"
	"errors"
	"slices"
	"sync"

	"buttercup/wasm/internal/storage/workspace"
)

// consentsRecord lists the models named in a workspace's files that the user has agreed to. It lies outside undo and backups.
const consentsRecord = "consents"

var errNoConsent = errors.New("you have not allowed it in this workspace")

// Models holds the user's consent to the models that one workspace's config.yaml names.
type Models struct {
	Workspace *workspace.Workspace

	mu      sync.Mutex
	refused []string // until the next start
}

// Consent asks once whether this workspace's conversations may go to a model. With a nil asker, nobody is asked.
func (m *Models) Consent(ctx context.Context, asker *Asker, model string, fallback bool) error {
	var given []string
	if _, err := m.Workspace.Record(consentsRecord, &given); err != nil || slices.Contains(given, model) {
		return err
	}
	m.mu.Lock()
	refused := slices.Contains(m.refused, model)
	m.mu.Unlock()
	if asker == nil || refused {
		return errNoConsent
	}
	when := "from now on"
	if fallback {
		when = "whenever the first model fails"
	}
	allowed, err := asker.Allow(ctx, "Use "+model+"?",
		"This workspace's config.yaml asks for it. The conversation, and every file that the agent reads, would go there "+when+".")
	if allowed {
		return m.Workspace.SetRecord(ctx, consentsRecord, append(given, model))
	}
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.refused = append(m.refused, model)
	}
	return errNoConsent
}

// Forget has every model asked about again.
func (m *Models) Forget(ctx context.Context) error {
	m.mu.Lock()
	m.refused = nil
	m.mu.Unlock()
	return m.Workspace.SetRecord(ctx, consentsRecord, nil)
}
