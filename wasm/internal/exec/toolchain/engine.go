package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"buttercup/wasm/internal/platform/bridge"
)

// Engine runs one process of the Node runtime in the sandbox, until ctx ends. The process's questions go to serve.
// assets names what the page loads after the runtime.
type Engine func(ctx context.Context, assets []string, serve bridge.Handler) error

// Only an instance can ask, so it fetches each of a process's questions, and then brings the answer.
const (
	askEngineRun    = "engine.run"
	askEngineNext   = "engine.next"
	askEngineAnswer = "engine.answer"
	askEngineEnd    = "engine.end"
)

// relayed is the JSON of those four. The bytes of a question or an answer go beside it.
type relayed struct {
	Process, Question int
	Assets            []string
	Name, Error       string
	JSON              json.RawMessage `json:",omitempty"`
}

// relay is the core's part. It passes questions on, and understands none.
type relay struct {
	mu        sync.Mutex
	processes map[int]*relayedProcess
	answers   []chan bridge.Payload // by question
}

type relayedProcess struct {
	ctx       context.Context
	end       func()
	questions chan bridge.Payload
}

// relayRoutes serves processes that end with job at the latest.
func relayRoutes(job context.Context, engine Engine, routes bridge.Routes) {
	r := &relay{processes: map[int]*relayedProcess{}}
	serve := func(_ context.Context, in bridge.Payload, step string) (out bridge.Payload, err error) {
		m, err := bridge.Unpack[relayed](in)
		if err != nil {
			return out, err
		}
		p := r.process(job, m.Process)
		switch step {
		case askEngineRun:
			if engine == nil {
				return out, errors.New("there is no JavaScript engine here")
			}
			return out, engine(p.ctx, m.Assets, r.passOn(p))
		case askEngineAnswer:
			r.mu.Lock()
			defer r.mu.Unlock()
			r.answers[m.Question] <- in
			r.answers[m.Question] = nil
		case askEngineEnd:
			p.end()
		default:
			select {
			case out = <-p.questions:
			case <-p.ctx.Done():
			}
		}
		return out, p.ctx.Err()
	}
	for _, step := range []string{askEngineRun, askEngineNext, askEngineAnswer, askEngineEnd} {
		routes[step] = func(ctx context.Context, in bridge.Payload) (bridge.Payload, error) { return serve(ctx, in, step) }
	}
}

func (r *relay) process(job context.Context, id int) *relayedProcess {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.processes[id] == nil {
		ctx, end := context.WithCancel(job)
		r.processes[id] = &relayedProcess{ctx, end, make(chan bridge.Payload)}
	}
	return r.processes[id]
}

func (r *relay) passOn(p *relayedProcess) bridge.Handler {
	return func(_ context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
		answered := make(chan bridge.Payload, 1)
		r.mu.Lock()
		question, err := bridge.Pack(relayed{Question: len(r.answers), Name: name, JSON: in.JSON})
		r.answers = append(r.answers, answered)
		r.mu.Unlock()
		for asking := p.questions; err == nil; {
			select {
			case asking <- question:
				asking = nil
			case <-p.ctx.Done():
				err = p.ctx.Err()
			case answer := <-answered:
				m, err := bridge.Unpack[relayed](answer)
				if m.Error != "" {
					err = errors.New(m.Error)
				}
				return bridge.Payload{JSON: m.JSON, Blobs: answer.Blobs}, err
			}
		}
		return bridge.Payload{}, err
	}
}

// Engine gives the core's Engine. Get one for each instance, since it numbers the processes.
func (h Host) Engine() Engine {
	var mu sync.Mutex
	var count int
	return func(ctx context.Context, assets []string, serve bridge.Handler) error {
		mu.Lock()
		count++
		id := count
		mu.Unlock()
		defer func() { _, _ = h.step(h.ctx, askEngineEnd, relayed{Process: id}) }() // it fails only once the job is over
		go h.fetchQuestions(ctx, id, serve)
		_, err := h.step(ctx, askEngineRun, relayed{Process: id, Assets: assets})
		return err
	}
}

func (h Host) step(ctx context.Context, name string, m relayed, blobs ...[]byte) (bridge.Payload, error) {
	in, err := bridge.Pack(m, blobs...)
	if err != nil {
		return in, err
	}
	return h.ask(ctx, name, in)
}

func (h Host) fetchQuestions(ctx context.Context, id int, serve bridge.Handler) {
	for {
		in, err := h.step(ctx, askEngineNext, relayed{Process: id})
		question, _ := bridge.Unpack[relayed](in) // the core wrote it
		if err != nil {
			return
		}
		go func() {
			out, err := serve(ctx, question.Name, bridge.Payload{JSON: question.JSON})
			answer := relayed{Process: id, Question: question.Question, JSON: out.JSON}
			if err != nil {
				answer.Error = err.Error()
			}
			_, _ = h.step(ctx, askEngineAnswer, answer, out.Blobs...) // it fails only once the process is over
		}()
	}
}
