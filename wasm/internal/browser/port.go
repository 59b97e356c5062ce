//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"buttercup/wasm/internal/bridge"
	"buttercup/wasm/internal/event"
)

// frame is how long events gather before they cross: posting each one alone costs more than making it.
const frame = 16 * time.Millisecond

// Port is the core's end of the line to the page; js/bridge.js is the other.
// It needs no lock, because js/wasm has one thread and never pre-empts a goroutine.
type Port struct {
	lastID  int
	calls   map[int]*call
	events  []byte // a JSON array that is not closed yet
	yielded time.Time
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
		switch m := decode(args[0].Get("data")); {
		case m.kind == "call":
			go p.answer(m, commands)
		case p.calls[m.id] != nil:
			p.calls[m.id].answer <- m
		}
		return nil
	}))
	post(envelope{kind: "up"})
	select {}
}

func (p *Port) answer(m envelope, handle bridge.Handler) {
	reply := envelope{kind: "answer", id: m.id}
	defer func() {
		if crash := recover(); crash != nil {
			reply.err = fmt.Sprintf("%s crashed: %v", m.name, crash)
		}
		p.flush() // whoever awaits a command has seen its events
		post(reply)
	}()
	ctx := context.Background()
	if m.within != 0 {
		outer := p.calls[m.within]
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
	p.lastID++
	id, c := p.lastID, &call{ctx: ctx, serve: serve, answer: make(chan envelope, 1)}
	p.calls[id] = c
	defer delete(p.calls, id)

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

// Emit is the event.Sink that leads to the page.
func (p *Port) Emit(e event.Event) {
	data, err := event.Marshal(e)
	if err != nil {
		panic(fmt.Sprintf("event %s: %v", e.Type(), err))
	}
	separator := byte(',')
	if len(p.events) == 0 {
		separator = '['
		time.AfterFunc(frame, p.flush)
	}
	p.events = append(append(p.events, separator), data...)
}

func (p *Port) flush() {
	if len(p.events) > 0 {
		post(envelope{kind: "events", payload: bridge.Payload{JSON: append(p.events, ']')}})
		p.events = nil
	}
}

// Yield lets the worker hear the page. Long work calls it often, or STOP would wait for that work to end.
func (p *Port) Yield() {
	if time.Since(p.yielded) > 3*frame {
		time.Sleep(time.Millisecond)
		p.yielded = time.Now()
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
