package session

import (
	"context"
	"errors"
	"fmt"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// Downloads is the web as the network setting lets this workspace reach it.
func (s *Session) Downloads() download.Client {
	return download.Client{Fetch: s.Host.Fetch, Policy: s.Network}
}

// Toolchain holds the cdnUrl setting as it is now, so get one for each use.
func (s *Session) Toolchain() toolchain.Client {
	transport := s.Host.Toolchain
	if transport == nil {
		transport = toolchain.OnPage{Page: s.Host.Page}
	}
	current := s.Settings.Current()
	return toolchain.Client{
		Compile: s.compile, Engine: s.engine(), Resident: &s.resident,
		Transport: transport, Downloads: s.Downloads(), Cache: s.Host.Store, CDN: current.CDNURL, CDNData: current.CDNDataURL,
		Progress: func(done, wanted int) {
			s.Clients.Send(s.WhereIs(s.atWork()), protocol.Downloads{Done: done, Wanted: wanted})
		},
	}
}

// engine runs Node's processes where the host runs other code.
func (s *Session) engine() toolchain.Engine {
	if s.Host.Engine != nil || s.Host.Page == nil {
		return s.Host.Engine
	}
	return sandbox.Sandbox{Page: s.Host.Page}.Node
}

// compile implements toolchain.Compile.
func (s *Session) compile(ctx context.Context, module string, arg []byte) (string, error) {
	var runner sandbox.Runner = sandbox.Sandbox{Page: s.Host.Page, Files: vfs.Memory(nil), Network: sandbox.NoNetwork{}}
	if s.Host.Runner != nil {
		runner = s.Host.Runner(vfs.Memory(nil))
	} else if s.Host.Page == nil {
		return "", ErrNoPage
	}
	return sandbox.Compiling(runner)(ctx, module, arg)
}

// FitPicture implements picture.Fitter.
func (s *Session) FitPicture(ctx context.Context, data []byte) (picture.Fitted, error) {
	return s.Toolchain().FitPicture(ctx, data)
}

// Runner runs code, or a module of files with its imports, wherever the host runs such things. It is nil if it runs none.
func (s *Session) Runner(files vfs.FS) sandbox.Runner {
	switch {
	case s.Host.Runner != nil:
		return sandbox.Linking{Linker: s.linker, Files: files, Next: s.Host.Runner(files)}
	case s.Host.Page != nil:
		box := s.Preview.Sandbox
		box.Files = files
		return sandbox.Linking{Linker: s.linker, Files: files, Next: box}
	}
	return nil
}

// newPreview makes the workspace's own, so that one which is off screen disturbs no other.
func (s *Session) newPreview() *sandbox.Preview {
	tellAll := func(e protocol.Event) { s.Clients.Send(s.WhereIs(s.atWork()), e) }
	relay := &sandbox.Relay{Model: s.relayModel, Allow: s.allowCalls, Count: func(tally protocol.ModelCalls) { tellAll(tally) }}
	return &sandbox.Preview{
		Sandbox:   sandbox.Sandbox{Page: s.Host.Display(), Files: readOnly{s.Workspace}, Network: s.Network, Relay: relay},
		Workspace: s.Workspace.ID(),
		Linker:    s.linker,
		Cache:     s.Host.Store,
		Wanted:    func() bool { return s.Watched() || s.Request() != nil },
		Emit: func(e protocol.Event) {
			if shown, ok := e.(protocol.Preview); ok && shown.State == "closed" {
				s.resident.Release()
			}
			tellAll(e)
		},
	}
}

// readOnly is the files for a previewed page, which belongs to no chat.
type readOnly struct{ *workspace.Workspace }

func (readOnly) Apply(context.Context, ...vfs.Change) error {
	return errors.New("a previewed page cannot change the workspace's files")
}

func (s *Session) linker() sandbox.Linker {
	return toolchain.Prelinked{Client: s.Toolchain(), From: &s.prelinker}
}

// prelink readies the page that is open for its next preview.
func (s *Session) prelink(tree vfs.Tree) {
	if page := s.Preview.Showing(); page != "" {
		s.prelinker.Start(s.Toolchain(), tree, page)
	}
}

// OpenPreview shows a page for the user.
func (s *Session) OpenPreview(ctx context.Context, path string) error {
	if s.Host.Display() == nil {
		return ErrNoPage
	}
	s.Network.ForgetDenials()
	return s.Preview.Show(ctx, path)
}

// ReloadPreview loads the open page again. A mere change of the files does not take the page from under the agent.
func (s *Session) ReloadPreview(ctx context.Context, ifStale bool) error {
	if !ifStale {
		s.Network.ForgetDenials()
	} else if s.Request() != nil {
		return nil
	}
	return s.Preview.Reload(ctx, ifStale)
}

// CloseIdlePreview is called when a client has turned away. A page that nobody can see must not play on.
func (s *Session) CloseIdlePreview() {
	if !s.Preview.Wanted() {
		s.Preview.Close(errors.New("another workspace was opened"))
	}
}

// relayRequest is whose model and budget apply to sandboxed code: the running request's, or else the workspace's own.
func (s *Session) relayRequest(ctx context.Context) *Request {
	if r := s.Request(); r != nil && r.Model != nil {
		return r
	}
	asker := s.asker()
	// With someone to ask, there is no error.
	model, _ := s.ChooseModel(ctx, Chooser{Asker: &asker, Notify: func(string) {}}, s.Agent().Model, profile.Choice{})
	return &Request{Model: model}
}

func (s *Session) relayModel(ctx context.Context) (llm.Model, error) {
	model, _, err := s.Model(ctx, s.relayRequest(ctx))
	if err != nil {
		// The cause names the endpoint, which is none of the sandbox's business.
		return nil, errors.New("no model is ready: the user must choose one in KEYS")
	}
	return model, nil
}

func (s *Session) allowCalls(ctx context.Context, calls int) (bool, error) {
	return s.asker().Allow(ctx, "Let code in the sandbox call "+s.relayRequest(ctx).Model.Name()+"?",
		fmt.Sprintf("It may make %d calls, at your cost, and then you are asked again. "+
			"It can send the model any file of this workspace. It never sees your key.", calls))
}
