//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall/js"
	"time"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

// frame is how long events gather before they cross: posting each one alone costs more than making it.
const frame = 16 * time.Millisecond

// Port is the core's end of the line to the page; js/bridge.js is the other.
// It has locks although js/wasm has one thread: any allocation can park a goroutine for the collector.
type Port struct {
	mu      sync.Mutex
	lastID  int
	calls   map[int]*call
	yielded atomic.Int64

	emitting sync.Mutex // held until a batch is posted, which keeps batches in order
	events   []byte     // a JSON array that is not closed yet
}

// call is a call to the page that has not been answered.
type call struct {
	ctx    context.Context
	serve  bridge.Handler
	answer chan envelope
}

// envelope is one message, in either direction.
type envelope struct {
	kind, name, err string
	id, within      int
	payload         bridge.Payload
}

// NewPort returns a port that is silent until Serve is called.
func NewPort() *Port { return &Port{calls: map[int]*call{}} }

// Serve answers the page's commands, each in a goroutine of its own, and never returns.
func (p *Port) Serve(commands bridge.Handler) {
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if m := decode(args[0].Get("data")); m.kind == "call" {
			go p.answer(m, commands)
		} else if c := p.find(m.id); c != nil {
			c.answer <- m
		}
		return nil
	}))
	// With a heap this small the collector would run every few megabytes. These pages are never touched.
	defer runtime.KeepAlive(make([]byte, 8<<20))
	post(envelope{kind: "up"})
	select {}
}

func (p *Port) answer(m envelope, handle bridge.Handler) {
	reply := envelope{kind: "answer", id: m.id}
	defer func() {
		if crash := recover(); crash != nil {
			reply.err = fmt.Sprintf("%s crashed: %v", m.name, crash)
		}
		if m.within == 0 {
			p.flush() // whoever awaits a command has seen its events
		}
		post(reply)
	}()
	ctx := context.Background()
	if m.within != 0 {
		outer := p.find(m.within)
		if outer == nil || outer.serve == nil {
			reply.err = "nobody is listening any more"
			return
		}
		ctx, handle = outer.ctx, outer.serve
	}
	var err error
	if reply.payload, err = handle(ctx, m.name, m.payload); err != nil {
		reply.err = err.Error()
	}
}

// Call implements bridge.Page.
func (p *Port) Call(ctx context.Context, name string, in bridge.Payload, serve bridge.Handler) (bridge.Payload, error) {
	if err := ctx.Err(); err != nil {
		return bridge.Payload{}, err
	}
	ctx, cancel := context.WithCancel(ctx) // its questions end with it
	defer cancel()
	c := &call{ctx: ctx, serve: serve, answer: make(chan envelope, 1)}
	id := p.add(c)
	defer p.remove(id)

	post(envelope{kind: "call", id: id, name: name, payload: in})
	select {
	case m := <-c.answer:
		if m.err != "" {
			return bridge.Payload{}, errors.New(m.err)
		}
		return m.payload, nil
	case <-ctx.Done():
		post(envelope{kind: "abort", id: id})
		return bridge.Payload{}, ctx.Err()
	}
}

func (p *Port) add(c *call) (id int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	p.calls[p.lastID] = c
	return p.lastID
}

func (p *Port) find(id int) *call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls[id]
}

func (p *Port) remove(id int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.calls, id)
}

// Emit leads events to the page.
func (p *Port) Emit(e protocol.Envelope) {
	data, err := e.MarshalJSON()
	if err != nil {
		panic(fmt.Sprintf("event %s: %v", e.Event.Type(), err))
	}
	p.emitting.Lock()
	defer p.emitting.Unlock()
	separator := byte(',')
	if len(p.events) == 0 {
		separator = '['
		time.AfterFunc(frame, p.flush)
	}
	p.events = append(append(p.events, separator), data...)
}

func (p *Port) flush() {
	p.emitting.Lock()
	defer p.emitting.Unlock()
	if len(p.events) > 0 {
		post(envelope{kind: "events", payload: bridge.Payload{JSON: append(p.events, ']')}})
		p.events = nil
	}
}

// Yield lets the worker hear the page. Long work calls it often, or STOP would wait for that work to end.
func (p *Port) Yield() {
	if time.Now().UnixNano()-p.yielded.Load() > int64(3*frame) {
		time.Sleep(time.Millisecond)
		p.yielded.Store(time.Now().UnixNano())
	}
}

func post(m envelope) {
	blobs, buffers := make([]any, len(m.payload.Blobs)), make([]any, len(m.payload.Blobs))
	for i, blob := range m.payload.Blobs {
		array := toArray(blob)
		blobs[i], buffers[i] = array, array.Get("buffer")
	}
	js.Global().Call("postMessage", map[string]any{
		"kind": m.kind, "id": m.id, "name": m.name, "error": m.err, "json": string(m.payload.JSON), "blobs": blobs,
	}, buffers)
}

func decode(data js.Value) envelope {
	m := envelope{kind: text(data, "kind"), name: text(data, "name"), err: text(data, "error"), id: data.Get("id").Int()}
	if within := data.Get("within"); within.Truthy() {
		m.within = within.Int()
	}
	m.payload.JSON = []byte(text(data, "json"))
	if blobs := data.Get("blobs"); blobs.Truthy() {
		for i := range blobs.Length() {
			m.payload.Blobs = append(m.payload.Blobs, toBytes(blobs.Index(i)))
		}
	}
	return m
}
