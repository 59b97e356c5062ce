package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

const (
	modelRoot = "https://model.buttercup.invalid/"
	// ModelURL is where sandboxed code reaches the user's model, in OpenAI's chat format.
	ModelURL = modelRoot + "v1/chat/completions"
	// CallsPerGrant is how many calls one yes from the user allows.
	CallsPerGrant = 25

	maxReplyTokens  = 8192
	maxRequestBytes = 4 << 20
)

// Relay lets sandboxed code call the user's model. The call is made here, in
// the core, so the key never enters a frame. One Relay serves one workspace.
type Relay struct {
	// Model gives the model that is chosen at the moment.
	Model func(context.Context) (llm.Model, error)
	// Allow asks the user whether sandboxed code may make that many more calls.
	Allow func(ctx context.Context, calls int) (bool, error)
	// Count is given the tally whenever it changes.
	Count func(protocol.ModelCalls)

	asking sync.Mutex // one question at a time
	mu     sync.Mutex
	tally  protocol.ModelCalls
}

func (r *Relay) update(change func(*protocol.ModelCalls)) protocol.ModelCalls {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.tally)
	return r.tally
}

// allowance is one run's or one preview's use of a Relay. After a no, it does not ask again.
type allowance struct {
	relay   *Relay
	refused bool // guarded by relay.asking
	calls   atomic.Int64
}

func (r *Relay) open() *allowance { return &allowance{relay: r} }

func (a *allowance) count() int { return int(a.calls.Load()) }

var errRefused = errors.New("the user has not allowed this code any more calls of the model")

// spend takes one call, asking the user first if none is left.
func (a *allowance) spend(ctx context.Context, hold func() func()) error {
	r := a.relay
	r.asking.Lock()
	defer r.asking.Unlock()
	if now := r.update(func(*protocol.ModelCalls) {}); now.Used == now.Allowed {
		if a.refused {
			return errRefused
		}
		release := hold()
		allowed, err := r.Allow(ctx, CallsPerGrant)
		release()
		if err != nil {
			return err
		}
		if a.refused = !allowed; a.refused {
			return errRefused
		}
		r.update(func(t *protocol.ModelCalls) { t.Allowed += CallsPerGrant })
	}
	a.calls.Add(1)
	r.Count(r.update(func(t *protocol.ModelCalls) { t.Used++ }))
	return nil
}

// modelProxy is the model as one frame reaches it. Its calls end with the frame.
type modelProxy struct {
	frame    context.Context
	calls    *allowance
	hold     func() func()
	recorder *recorder

	mu      sync.Mutex
	streams map[int]*pipe
	lastID  int
}

func newModelProxy(frame context.Context, calls *allowance, hold func() func(), r *recorder) *modelProxy {
	return &modelProxy{frame: frame, calls: calls, hold: hold, recorder: r, streams: map[int]*pipe{}}
}

func (m *modelProxy) answer(address string, body []byte) (bridge.Payload, error) {
	if endpoint, _, _ := strings.Cut(address, "?"); endpoint != ModelURL {
		return m.fail(404, fmt.Errorf("the only endpoint is POST %s", ModelURL))
	}
	if m.calls.relay == nil {
		return m.fail(403, errors.New("no model can be reached from here"))
	}
	if len(body) > maxRequestBytes {
		return m.fail(413, fmt.Errorf("a request may be at most %d MB", maxRequestBytes>>20))
	}
	chat, err := parseChat(body)
	if err != nil {
		return m.fail(400, err)
	}
	model, err := m.calls.relay.Model(m.frame)
	if err != nil {
		return m.fail(403, err)
	}
	if err := m.calls.spend(m.frame, m.hold); err != nil {
		return m.fail(403, err)
	}
	if chat.stream {
		return bridge.Pack(response{Status: 200, Type: "text/event-stream", Stream: m.stream(model, chat.request)})
	}
	reply, err := m.call(m.frame, model, chat.request, func(llm.Delta) {})
	if err != nil {
		return m.fail(statusOf(err), err)
	}
	return bridge.Pack(response{Status: 200, Type: "application/json"}, completion(reply))
}

func (m *modelProxy) call(ctx context.Context, model llm.Model, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply, err := model.Stream(ctx, req, emit)
	r := m.calls.relay
	r.Count(r.update(func(t *protocol.ModelCalls) { t.Tokens += reply.Usage.Input + reply.Usage.Output }))
	return reply, err
}

// statusOf lets an SDK tell what is worth another try.
func statusOf(err error) int {
	if e, ok := errors.AsType[*llm.Error](err); ok && e.Retryable() {
		return 503
	}
	return 400
}

func (m *modelProxy) fail(status int, err error) (bridge.Payload, error) {
	m.recorder.add(Line{Kind: Error, Text: "model call: " + err.Error()})
	return bridge.Pack(response{Status: status, Type: "application/json"}, errorBody(err))
}

// stream starts a call whose events the frame pulls, and returns its id.
func (m *modelProxy) stream(model llm.Model, req llm.Request) int {
	ctx, cancel := context.WithCancel(m.frame)
	out := newPipe(cancel)
	go func() {
		defer out.close()
		out.write(openingChunk())
		reply, err := m.call(ctx, model, req, func(delta llm.Delta) { out.write(deltaChunk(delta)) })
		if err == nil {
			out.write(closingChunks(reply))
		} else if ctx.Err() == nil {
			m.recorder.add(Line{Kind: Error, Text: "model call: " + err.Error()})
			out.write(serverEvent(errorBody(err)))
		}
	}()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastID++
	m.streams[m.lastID] = out
	return m.lastID
}

// pull answers with a stream's next bytes, or with none at its end.
func (m *modelProxy) pull(_ context.Context, in bridge.Payload) (bridge.Payload, error) {
	request, err := bridge.Unpack[struct {
		ID     int
		Cancel bool
	}](in)
	m.mu.Lock()
	out := m.streams[request.ID]
	m.mu.Unlock()
	if err != nil || out == nil {
		return bridge.Payload{}, err
	}
	if request.Cancel {
		out.cancel()
	} else if data := out.read(); len(data) > 0 {
		return bridge.Payload{Blobs: [][]byte{data}}, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.streams, request.ID)
	return bridge.Payload{}, nil
}
