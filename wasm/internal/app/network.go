package app

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/protocol"
)

// network is the network setting as one session meets it. It implements fetch.Policy.
type network struct {
	session *session
	// asking lets one question stand for the many downloads that wait on the same host.
	asking chan struct{}

	mu     sync.Mutex
	denied []string // until the next request, so that "no" is said once
}

// Permitted implements fetch.Policy.
func (n *network) Permitted() (origins []string, all bool) {
	s := n.session.app.config.current()
	if s.network() == "ask" {
		return s.Allowed, false
	}
	return nil, s.network() == "on"
}

// Permit implements fetch.Policy.
func (n *network) Permit(ctx context.Context, address string) error {
	var origin string
	if u, err := url.Parse(address); err == nil {
		origin = provider.Origin(u.Scheme + "://" + u.Host) // it takes base URLs, which have no query or user
	}
	if origin == "" {
		return fmt.Errorf("%.200q is not an http:// or https:// address", address)
	}
	if settled, err := n.settled(origin); settled {
		return err
	}
	select {
	case n.asking <- struct{}{}:
		defer func() { <-n.asking }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if settled, err := n.settled(origin); settled {
		return err
	}

	choice, err := n.session.ask(ctx, protocol.Question{
		Title:   "Allow requests to " + origin + "?",
		Detail:  "The agent wants " + address + "\nWhatever a request holds leaves this machine. ALLOW is remembered for this host.",
		Choices: []string{"ALLOW", "DENY"},
	})
	if err != nil {
		return err
	}
	if choice == "ALLOW" {
		return n.session.app.config.update(ctx, func(s *saved) error {
			s.Allowed = append(slices.Clip(s.Allowed), origin)
			return nil
		})
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.denied = append(n.denied, origin)
	return errDenied(origin)
}

func errDenied(origin string) error {
	return fmt.Errorf("the user denied network access to %s", origin)
}

// settled gives the answer for an origin if nobody needs to be asked.
func (n *network) settled(origin string) (bool, error) {
	allowed, all := n.Permitted()
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case all || slices.Contains(allowed, origin):
		return true, nil
	case n.session.app.config.current().network() == "off":
		how := "in KEYS"
		if n.session.app.host.Page == nil {
			how = "with --network on"
		}
		return true, fmt.Errorf("the network setting is off, so %s was not contacted; the user can change that %s", origin, how)
	case slices.Contains(n.denied, origin):
		return true, errDenied(origin)
	}
	return false, nil
}

func (n *network) forgetDenials() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.denied = nil
}

// hosts answers /hosts.
func (s *session) hosts(ctx context.Context, args string) (string, error) {
	current := s.app.config.current()
	switch {
	case is(args, "forget"):
		err := s.app.config.update(ctx, func(s *saved) error { s.Allowed = nil; return nil })
		s.app.refence()
		return fmt.Sprintf("Forgot %s.", count(len(current.Allowed), "host")), err
	case args != "":
		return "", errUsage
	case len(current.Allowed) == 0:
		return fmt.Sprintf("The network setting is %s. No host has been allowed.", current.network()), nil
	}
	return fmt.Sprintf("The network setting is %s. Allowed when it is ask:\n%s", current.network(), lines(current.Allowed)), nil
}
