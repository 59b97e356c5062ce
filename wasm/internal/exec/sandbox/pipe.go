package sandbox

import "sync"

// pipe carries a streamed reply to a frame. Unlike io.Pipe it never blocks
// the writer, so a frame that stops reading cannot hold a model call open.
type pipe struct {
	// cancel ends the writer's work.
	cancel func()

	changed sync.Cond
	unread  []byte
	closed  bool
}

func newPipe(cancel func()) *pipe {
	return &pipe{cancel: cancel, changed: sync.Cond{L: new(sync.Mutex)}}
}

func (p *pipe) write(data []byte) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	p.unread = append(p.unread, data...)
	p.changed.Broadcast()
}

func (p *pipe) close() {
	p.cancel()
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	p.closed = true
	p.changed.Broadcast()
}

// read waits for bytes and takes all that there are. It returns none at the end.
func (p *pipe) read() (data []byte) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for len(p.unread) == 0 && !p.closed {
		p.changed.Wait()
	}
	data, p.unread = p.unread, nil
	return data
}
