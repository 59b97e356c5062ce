package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

var errNoPage = errors.New("this needs a browser: run ButterCup in a tab")

// sandboxState is what a session keeps of its sandbox.
type sandboxState struct {
	once    sync.Once
	preview *sandbox.Preview
	ahead   toolchain.Prelinker
}

// preview is the session's own, so one that is off screen disturbs no other.
func (s *session) preview() *sandbox.Preview {
	s.sandbox.once.Do(func() {
		host := s.app.host
		s.sandbox.preview = &sandbox.Preview{
			Sandbox:   sandbox.Sandbox{Page: host.Page, Files: s.ws, Network: s.network, Relay: s.relay()},
			Workspace: s.ws.ID(),
			Linker:    s.linker,
			Cache:     host.Store,
			Emit:      host.Emit,
			Wanted:    func() bool { return s.onScreen() || s.working() },
		}
	})
	return s.sandbox.preview
}

func (s *session) linker() sandbox.Linker {
	return toolchain.Prelinked{Client: s.toolchain(), From: &s.sandbox.ahead}
}

// prelink readies the page that is open for its next preview.
func (s *session) prelink(tree vfs.Tree) {
	if page := s.preview().Showing(); page != "" {
		s.sandbox.ahead.Start(s.toolchain(), tree, page)
	}
}

// runner runs code, or a workspace module with its imports, wherever the host runs such things.
func (s *session) runner() sandbox.Runner {
	linking := sandbox.Linking{Linker: s.linker, Files: s.ws, Next: s.preview().Sandbox}
	if s.app.host.Runner != nil {
		linking.Next = s.app.host.Runner(s.ws)
	}
	return linking
}

func (s *session) relay() *sandbox.Relay {
	return &sandbox.Relay{
		Model: func(ctx context.Context) (llm.Model, error) {
			r := s.running() // whose model and budget then apply
			if r == nil || r.standIn != nil {
				r = s.newRequest()
			}
			model, _, err := r.modelNow(ctx)
			if err != nil {
				// The cause names the endpoint, which is none of the sandbox's business.
				return nil, errors.New("no model is ready: the user must choose one in KEYS")
			}
			return model, nil
		},
		Allow: func(ctx context.Context, calls int) (bool, error) {
			name := s.app.config.current().Model
			if r := s.running(); r != nil && r.model != nil {
				name = r.model.name()
			}
			choice, err := s.ask(ctx, protocol.Question{
				Title: "Let code in the sandbox call " + name + "?",
				Detail: fmt.Sprintf("It may make %d calls, at your cost, and then you are asked again. "+
					"It can send the model any file of this workspace. It never sees your key.", calls),
				Choices: []string{"ALLOW", "DENY"},
			})
			return choice == "ALLOW", err
		},
		Count: func(tally protocol.ModelCalls) {
			tally.Workspace = s.ws.ID()
			s.app.host.Emit(tally)
		},
	}
}

func (s *session) blind() bool {
	conn := s.app.connected()
	if r := s.running(); r != nil && r.model != nil {
		conn = s.app.connectedTo(*r.model)
	}
	return conn != nil && conn.model.Blind()
}

// sandboxRoutes are the PREVIEW pane's controls.
func (a *App) sandboxRoutes() bridge.Routes {
	if a.host.Page == nil {
		return nil
	}
	return bridge.Routes{
		"preview.open": bridge.Action(func(ctx context.Context, in struct{ Path string }) error {
			s := a.active()
			s.network.forgetDenials()
			return s.preview().Show(ctx, in.Path)
		}),
		"preview.clearStorage": bridge.Action(func(context.Context, none) error {
			a.active().preview().ClearStorage()
			return nil
		}),
	}
}

// exportHTML gives one file that runs the app whose page is at path.
func (s *session) exportHTML(ctx context.Context, path string) (sandbox.Exported, error) {
	if s.app.host.Page == nil {
		return sandbox.Exported{}, errNoPage
	}
	return s.preview().Export(ctx, path)
}

// leaveScreen is called when another workspace takes this one's place. A page that nobody can see must not play on.
func (s *session) leaveScreen() {
	if !s.working() {
		s.preview().Close(errors.New("another workspace was opened"))
	}
}

// refence is called after a change of the network setting or the allowed hosts.
func (a *App) refence() {
	a.mu.Lock()
	sessions := slices.Collect(maps.Values(a.sessions))
	a.mu.Unlock()
	for _, s := range sessions {
		s.preview().ApplyNetworkPolicy()
	}
}
