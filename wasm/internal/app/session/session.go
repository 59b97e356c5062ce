// Package session is one workspace at work: what its chats share. That is its agent, its model, its
// sandbox, and the turn, which lets one chat at a time change the files.
package session

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app/agentfiles"
	"buttercup/wasm/internal/app/approval"
	"buttercup/wasm/internal/app/connection"
	"buttercup/wasm/internal/app/cost"
	"buttercup/wasm/internal/app/mcpservers"
	"buttercup/wasm/internal/app/scheduler/ledger"
	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// Session is safe for concurrent use.
type Session struct {
	*Services
	Workspace *workspace.Workspace
	Network   *approval.Network
	Consents  *approval.Models
	Ledger    *ledger.Keeper
	Preview   *sandbox.Preview
	Servers   *mcpservers.Servers
	Costs     *cost.Meter

	agent     agentfiles.Cache[*agentfiles.Agent]
	files     fileList
	prelinker toolchain.Prelinker
	resident  toolchain.Resident
	turn      chan struct{} // full while a chat has the turn

	mu      sync.Mutex
	holder  *workspace.Chat // of the turn
	request *Request
	model   *connection.Selection // the one that was last used here, or nil
}

// Request is what the rest of the workspace may know of the request that runs in it.
type Request struct {
	Chat *workspace.Chat
	// Unattended is true if a card opened it, not the user.
	Unattended bool
	// Model is nil while a stand-in replies.
	Model *connection.Selection
}

// New opens a workspace. agentChanged is called when a file that its agent is read from has changed.
func New(services *Services, ws *workspace.Workspace, agentChanged func()) *Session {
	s := &Session{Services: services, Workspace: ws, Consents: &approval.Models{Workspace: ws}, turn: make(chan struct{}, 1)}
	s.Network = approval.NewNetwork(s.Settings, s.asker, s.Host.Page != nil)
	s.Ledger = &ledger.Keeper{Workspace: ws, Cards: func() []task.Card { return s.Agent().Cards }, Trusted: s.Host.Trust.Holds, Changed: s.Changed}
	s.Preview = s.newPreview()
	s.Costs = &cost.Meter{Workspace: ws, Keeper: s.Host.KeepCosts, HasChat: s.HasChat}
	s.Servers = &mcpservers.Servers{Host: s.Host.Servers, Dialer: s.Host.MCP, Workspace: ws, Network: s.Network, Fit: s.FitPicture}
	s.files.topic = s.Clients.Topic(protocol.Where{Workspace: ws.ID()})
	ws.Watch(func(before, after vfs.Tree) {
		s.files.update(after)
		s.prelink(after)
		if agentfiles.Version(before) != agentfiles.Version(after) || mcpservers.Version(before) != mcpservers.Version(after) {
			agentChanged()
		}
	})
	return s
}

// Name is what the user calls the workspace.
func (s *Session) Name() string { return cmp.Or(s.Host.Name, s.Workspace.Name()) }

// Agent is the agent as its files stand now.
func (s *Session) Agent() *agentfiles.Agent {
	return s.agent.Get(s.Workspace.Tree(), func(tree vfs.Tree) *agentfiles.Agent { return agentfiles.Read(tree, s.Toolchain) })
}

// MaxSteps is the user's limit, which a file can lower and never raise.
func (s *Session) MaxSteps() int {
	limit := s.Settings.Current().MaxSteps
	if own := s.Agent().MaxIterations; own > 0 {
		return min(own, limit)
	}
	return limit
}

// TakeTurn waits until no other chat is at work in the workspace, first come first served. If it has to wait, it
// first calls waiting, which may be nil, with the chat that is.
func (s *Session) TakeTurn(ctx context.Context, c *workspace.Chat, waiting func(holder *workspace.Chat)) (release func(), err error) {
	select {
	case s.turn <- struct{}{}:
	default:
		if waiting != nil {
			waiting(s.atWork())
		}
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	s.setHolder(c)
	return func() {
		s.setHolder(nil)
		<-s.turn
	}, nil
}

func (s *Session) setHolder(c *workspace.Chat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holder = c
}

// atWork is the chat that has the turn or, if none has, the one that was last shown.
func (s *Session) atWork() *workspace.Chat {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.holder, s.Workspace.LastShown())
}

// SetRequest notes the request that runs, or nil.
func (s *Session) SetRequest(r *Request) {
	if r == nil && s.Preview.Showing() == "" {
		s.resident.Release()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.request = r; r != nil && r.Model != nil {
		s.model = r.Model
	}
}

// Request returns the request that runs, or nil.
func (s *Session) Request() *Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.request
}

// HasChat reports whether the workspace has a chat of an id.
func (s *Session) HasChat(id string) bool {
	return slices.ContainsFunc(s.Workspace.Chats(), func(c *workspace.Chat) bool { return c.ID() == id })
}

// WhereIs names a chat of this workspace.
func (s *Session) WhereIs(c *workspace.Chat) protocol.Where {
	return protocol.Where{Workspace: s.Workspace.ID(), Chat: c.ID()}
}

// AskerFor asks on behalf of a chat of this workspace.
func (s *Session) AskerFor(c *workspace.Chat) approval.Asker {
	return approval.Asker{Questions: s.Questions, Where: s.WhereIs(c), Place: func() string {
		if len(s.Workspace.Chats()) == 1 {
			return s.Name()
		}
		return s.Name() + " · " + c.Title()
	}}
}

func (s *Session) asker() approval.Asker { return s.AskerFor(s.atWork()) }
