package connection

import (
	"cmp"
	"context"
	"fmt"
	"sync"
)

// Named resolves a provider and a model that a file names, either of which may be empty.
// It takes only a provider that the user has set up: a file supplies no address and no key.
func (k *Checker) Named(providerID, model string) (Target, error) {
	s := k.Settings.Current()
	id := cmp.Or(providerID, s.Provider)
	if !s.IsSetUp(id) {
		return Target{}, fmt.Errorf("the provider %s has not been set up", id)
	}
	e, err := k.Settings.Endpoint(id)
	e.Model = cmp.Or(model, e.Model)
	return Target{Endpoint: e, recoveries: s.Recoveries}, err
}

// Selection is the model of one piece of work. It is safe for concurrent use.
type Selection struct {
	checker *Checker

	mu       sync.Mutex
	named    *Target // nil for the user's own choice
	fallback *Target
}

// Select takes the model that config.yaml names, and the one that takes over if that fails. Either may be nil.
func (k *Checker) Select(named, fallback *Target) *Selection {
	return &Selection{checker: k, named: named, fallback: fallback}
}

func (s *Selection) targets() (named, fallback *Target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.named, s.fallback
}

// Name is what the user calls the model.
func (s *Selection) Name() string {
	if named, _ := s.targets(); named != nil {
		return named.Name()
	}
	return s.checker.Settings.Current().Model
}

// Ready returns the connection if there is one now, without waiting.
func (s *Selection) Ready() *Connection {
	named, _ := s.targets()
	if named == nil {
		return s.checker.Ready()
	}
	s.checker.mu.Lock()
	defer s.checker.mu.Unlock()
	return s.checker.named[*named]
}

// Connect returns the connection, making it first if need be.
func (s *Selection) Connect(ctx context.Context) (*Connection, error) {
	k := s.checker
	named, _ := s.targets()
	if named == nil {
		return k.Connect(ctx)
	}
	if conn := s.Ready(); conn != nil {
		return conn, nil
	}
	conn, _, err := k.connect(ctx, *named)
	if err != nil {
		return nil, fmt.Errorf("%s, which config.yaml names, cannot be used: %w", named.Name(), err)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.named == nil {
		k.named = map[Target]*Connection{}
	}
	k.named[*named] = conn
	return conn, nil
}

// HasFallback reports whether FallBack would do anything.
func (s *Selection) HasFallback() bool {
	_, fallback := s.targets()
	return fallback != nil
}

// FallBack hands the rest of the work to the fallback model.
func (s *Selection) FallBack() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.named, s.fallback = s.fallback, nil
}
