package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

type fileSet = map[string]string

// fakeFrame is the code in one frame, as the core meets it.
type fakeFrame struct {
	t     *testing.T
	ctx   context.Context
	serve bridge.Handler

	CSP, Address string
	Storage      map[string]map[string]string
	Files        []shipped
}

func (g *fakeFrame) ask(name string, args any, blobs ...[]byte) (bridge.Payload, error) {
	in, err := bridge.Pack(args, blobs...)
	assert.NoError(g.t, err)
	return g.serve(g.ctx, name, in)
}

func (g *fakeFrame) tell(notes ...Note) {
	_, err := g.ask("notes", notes)
	assert.NoError(g.t, err)
}

// fetch gives the head and the whole body of the answer.
func (g *fakeFrame) fetch(method, url, body string) (response, string) {
	answer, err := g.ask("fetch", object{"url": url, "method": method}, []byte(body))
	assert.NoError(g.t, err)
	head, _ := bridge.Unpack[response](answer)
	data := slices.Concat(answer.Blobs...)
	for more := head.Stream != 0; more; more = len(answer.Blobs) > 0 {
		answer, err = g.ask("pull", object{"id": head.Stream})
		assert.NoError(g.t, err)
		data = append(data, slices.Concat(answer.Blobs...)...)
	}
	return head, string(data)
}

// reach tries a server, and is blocked unless the frame's policy names it.
func (g *fakeFrame) reach(origin string) {
	if !strings.Contains(g.CSP, origin+" ") {
		g.tell(Note{Kind: "blocked", Text: origin + "/data"}, Note{Kind: "uncaught", Text: "Failed to fetch"})
	}
}

// fakeHost is the page, the linker and the user of one sandbox.
type fakeHost struct {
	t *testing.T
	// code runs in each new frame. onAct runs for an action, and frozen keeps a page from answering.
	code, onAct func(*fakeFrame)
	frozen      bool
	// grantable lists the origins that the user allows when asked.
	grantable []string

	mu             sync.Mutex
	frames         []*fakeFrame
	allowed, asked []string
}

func newFakeHost(t *testing.T, files fileSet, code func(*fakeFrame)) (*fakeHost, *Preview) {
	s := &fakeHost{t: t, code: code}
	p := &Preview{
		Sandbox: Sandbox{Page: s, Files: vfs.Memory(files), Network: s}, Workspace: "w", Cache: store.Memory(),
		Linker: func() Linker { return s }, Emit: func(protocol.Event) {}, Wanted: func() bool { return true },
	}
	t.Cleanup(func() { p.Close(errors.New("the test is over")) })
	return s, p
}

func (s *fakeHost) last() *fakeFrame {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.frames[len(s.frames)-1]
}

func (s *fakeHost) Call(ctx context.Context, name string, in bridge.Payload, serve bridge.Handler) (bridge.Payload, error) {
	if name == "preview.ask" {
		if s.frozen {
			<-ctx.Done()
			return bridge.Payload{}, ctx.Err()
		}
		if question, _ := bridge.Unpack[struct{ Name string }](in); question.Name == "act" {
			s.onAct(s.last())
		}
		return bridge.Pack(Scene{Address: s.last().Address})
	}
	g, err := bridge.Unpack[*fakeFrame](in)
	assert.NoError(s.t, err)
	g.t, g.ctx, g.serve = s.t, ctx, serve
	s.mu.Lock()
	s.frames = append(s.frames, g)
	s.mu.Unlock()
	if name == "sandbox.run" {
		g.tell(Note{Kind: "started"})
		s.code(g)
		return bridge.Payload{}, ctx.Err()
	}
	s.code(g)
	g.tell(Note{Kind: "started"})
	<-ctx.Done()
	return bridge.Payload{}, ctx.Err()
}

func (s *fakeHost) Permit(_ context.Context, url string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	origin := strings.TrimSuffix(url, "/")
	if s.asked = append(s.asked, origin); !slices.Contains(s.grantable, origin) {
		return errors.New("denied")
	}
	s.allowed = append(s.allowed, origin)
	return nil
}

func (s *fakeHost) Permitted() (origins []string, all bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.allowed, false
}

func (s *fakeHost) LinkPage(_ context.Context, files fs.FS, path string) (*toolchain.Linked, error) {
	code, err := fs.ReadFile(files, path)
	return &toolchain.Linked{Code: code}, err
}

func (s *fakeHost) LinkModule(ctx context.Context, files fs.FS, path string) (*toolchain.Linked, error) {
	return s.LinkPage(ctx, files, path)
}

func texts(lines []Line) (all []string) {
	for _, line := range lines {
		all = append(all, line.String())
	}
	return all
}

func idle(*fakeFrame) {}
