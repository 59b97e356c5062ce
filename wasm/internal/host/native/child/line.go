//go:build !js

package child

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"sync"

	"buttercup/wasm/internal/platform/bridge"
)

var errHungUp = errors.New("the other process has gone")

// packet is a call or, without a name, the answer to the call of its ID.
type packet struct {
	ID      int
	Name    string
	Payload bridge.Payload
	Error   string
}

// line carries calls both ways over a pair of pipes, any number at once.
type line struct {
	in   *gob.Decoder
	gone chan struct{}

	writing sync.Mutex
	out     *gob.Encoder

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan packet
}

func newLine(in io.Reader, out io.Writer) *line {
	return &line{in: gob.NewDecoder(in), out: gob.NewEncoder(out), gone: make(chan struct{}), waiting: map[int]chan packet{}}
}

func (l *line) send(m packet) {
	l.writing.Lock()
	defer l.writing.Unlock()
	_ = l.out.Encode(m) // it fails when the other end has gone, which listen notices
}

// listen answers calls until the other end has gone.
func (l *line) listen(ctx context.Context, serve bridge.Handler) {
	defer close(l.gone)
	for {
		var m packet
		if l.in.Decode(&m) != nil {
			return
		}
		if m.Name != "" {
			go l.answer(ctx, m, serve)
			continue
		}
		l.mu.Lock()
		if caller := l.waiting[m.ID]; caller != nil {
			caller <- m
		}
		delete(l.waiting, m.ID)
		l.mu.Unlock()
	}
}

func (l *line) answer(ctx context.Context, call packet, serve bridge.Handler) {
	out, err := serve(ctx, call.Name, call.Payload)
	if err != nil {
		l.send(packet{ID: call.ID, Error: err.Error()})
		return
	}
	l.send(packet{ID: call.ID, Payload: out})
}

// ask is a bridge.Handler.
func (l *line) ask(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
	answered := make(chan packet, 1)
	l.mu.Lock()
	l.lastID++
	id := l.lastID
	l.waiting[id] = answered
	l.mu.Unlock()
	l.send(packet{ID: id, Name: name, Payload: in})
	select {
	case m := <-answered:
		if m.Error != "" {
			return bridge.Payload{}, errors.New(m.Error)
		}
		return m.Payload, nil
	case <-l.gone:
		return bridge.Payload{}, errHungUp
	case <-ctx.Done():
		return bridge.Payload{}, context.Cause(ctx)
	}
}
