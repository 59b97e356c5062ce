package toolchain

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/platform/bridge"
)

// RouteResident never answers. It asks for one job after another, and runs them side by side.
// Each question of a job, and its result, goes by the name "<the job's number> <question>".
const (
	RouteResident = "/resident"
	askNextJob    = "resident.next"
	askJobDone    = "done"
)

const (
	// residentIdle is how long an instance is kept with nothing to do.
	residentIdle = 2 * time.Minute
	// abandonGrace is how long a job that was given up may take to end. Only killing its instance can stop it.
	abandonGrace = 2 * time.Second
)

var errReplaced = errors.New("the toolchain's instance was replaced")

// Resident keeps one instance for checks and for the links of a preview, because a new instance takes
// many times as long over either. Neither runs anyone's code, so no job can disturb the next. The zero value is ready.
type Resident struct {
	mu      sync.Mutex
	current *instance
	lastJob int
}

// instance is one that serves RouteResident. The Resident's lock guards what follows queue.
type instance struct {
	ctx   context.Context
	end   context.CancelCauseFunc
	queue chan bridge.Payload

	jobs     map[string]*residentJob
	awaited  int
	idle     *time.Timer
	released bool
}

type residentJob struct {
	ctx  context.Context
	host bridge.Handler
	// done is closed once result is set.
	done   chan struct{}
	result bridge.Payload
}

// onResident is the Transport to a Resident's instance, which base starts.
type onResident struct {
	*Resident
	base Transport
}

// resident gives a client whose jobs go to its Resident, if it has one.
func (c Client) resident() Client {
	if c.Resident != nil {
		c.Transport = onResident{c.Resident, c.Transport}
	}
	return c
}

// Release ends the instance as soon as no job is waited for. A later job starts another.
func (r *Resident) Release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if k := r.current; k != nil {
		k.released = true
		k.rest()
	}
}

func (k *instance) rest() {
	if k.awaited == 0 && k.released {
		k.end(errReplaced)
	} else if k.awaited == 0 {
		k.idle.Reset(residentIdle)
	}
}

// RoundTrip starts a job again if another's fault has cost it its instance. Jobs only read, so that does no harm.
func (r onResident) RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) (answer []byte, err error) {
	for err = errReplaced; err == errReplaced; {
		answer, err = r.run(ctx, route, body, host)
	}
	return answer, err
}

func (r onResident) run(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
	job := &residentJob{ctx: ctx, host: host, done: make(chan struct{})}
	k, number := r.add(job)
	defer r.leave(k)
	go func() {
		order, _ := bridge.Pack(number+" "+route, body)
		select {
		case k.queue <- order:
		case <-k.ctx.Done():
		}
	}()
	select {
	case <-job.done:
	case <-k.ctx.Done():
	case <-ctx.Done():
		time.AfterFunc(abandonGrace, func() {
			if !job.ended() {
				k.end(errReplaced)
			}
		})
		return nil, ctx.Err()
	}
	if !job.ended() {
		return nil, context.Cause(k.ctx)
	}
	if failure, _ := bridge.Unpack[string](job.result); failure != "" {
		return nil, errors.New(failure)
	}
	return job.result.Blob(), nil
}

func (j *residentJob) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (r onResident) add(job *residentJob) (k *instance, number string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil || r.current.ctx.Err() != nil {
		r.current = r.start()
	}
	r.lastJob++
	k, number = r.current, strconv.Itoa(r.lastJob)
	k.jobs[number], k.awaited, k.released = job, k.awaited+1, false
	k.idle.Stop()
	return k, number
}

func (r *Resident) leave(k *instance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	k.awaited--
	k.rest()
}

func (r onResident) start() *instance {
	k := &instance{queue: make(chan bridge.Payload), jobs: map[string]*residentJob{}}
	k.ctx, k.end = context.WithCancelCause(context.Background())
	k.idle = time.AfterFunc(residentIdle, func() { k.end(errReplaced) })
	go func() {
		_, err := r.base.RoundTrip(k.ctx, RouteResident, Frame(bridge.Payload{}), func(_ context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
			return r.answer(k, name, in)
		})
		k.end(err)
	}()
	return k
}

// answer passes a question of the instance on to the job that it is about.
func (r *Resident) answer(k *instance, name string, in bridge.Payload) (none bridge.Payload, err error) {
	if name == askNextJob {
		select {
		case order := <-k.queue:
			return order, nil
		case <-k.ctx.Done():
			return none, k.ctx.Err()
		}
	}
	number, name, _ := strings.Cut(name, " ")
	r.mu.Lock()
	job := k.jobs[number]
	if name == askJobDone {
		delete(k.jobs, number)
	}
	r.mu.Unlock()
	switch {
	case job != nil && name == askJobDone:
		job.result = in
		close(job.done)
		return none, nil
	case job == nil || job.ctx.Err() != nil:
		return none, context.Canceled
	}
	return job.host(job.ctx, name, in)
}

// ServeJobs is the instance's side of RouteResident. It returns when the core has ended the instance.
func (h Host) ServeJobs(serve func(route string, body []byte, core bridge.Handler) ([]byte, error)) error {
	for {
		order, body, err := ask[string](h, askNextJob, "")
		if err != nil {
			return err
		}
		number, route, _ := strings.Cut(order, " ")
		go func() {
			answer, err := serve(route, body, func(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
				return h.ask(ctx, number+" "+name, in)
			})
			failure := ""
			if err != nil {
				failure = err.Error()
			}
			_, _, _ = ask[any](h, number+" "+askJobDone, failure, answer) // it fails only once the instance has ended
		}()
	}
}
