//go:build !js

package web

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/guest"
	"buttercup/wasm/internal/host/native/peer"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

const (
	// pollTime is how often a session is looked at while it is on screen, or while a command waits for it.
	pollTime = 40 * time.Millisecond
	// yieldTime is how long a command leaves a free turn to those who have been waiting for it.
	yieldTime = time.Second
	// patience is how long a command waits for a process that has the turn and does not listen.
	patience = 30 * time.Second
)

var errSilent = errors.New("another process is at work in this session, and does not answer; it may be suspended, or an older ButterCup")

// view is one page's hold on one session. It outlasts the turns, and joins each as a guest.
type view struct {
	page     *page
	session  *session
	disk     native.Session
	joining  sync.Mutex // held while a turn is joined and its state is sent
	noticing atomic.Bool

	// The rest is guarded by the page's lock.
	joined *membership
	// chat is the one that the page asked for or was turned to, and asked counts its requests.
	chat  string
	asked int
	// end says what the page shows, and of which turn, once that has ended.
	end       guest.End
	summary   *protocol.Workspaces
	queue     protocol.Queue
	merged    bool // the queue that the page shows has lines which wait here
	tasks     *protocol.Session
	questions map[string]protocol.Where
}

// membership is a view's place in one turn: as a guest of this process, or through another's socket.
type membership struct {
	set    *guest.Set
	guest  *guest.Guest
	socket *peer.Peer
	// drawn is the view's asked when the state was last sent.
	drawn int
}

func (m *membership) call(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
	if m.socket != nil {
		return m.socket.Call(ctx, name, in, nil)
	}
	return m.guest.Serve(ctx, name, in)
}

func (m *membership) close() {
	if m.socket != nil {
		m.socket.Close()
	} else {
		m.guest.Close()
	}
}

// command sends a command to whichever process has the turn. One that a turn no longer took goes to the next.
func (v *view) command(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
	own := guest.NeedsOwnTurn(name, in)
	if own {
		v.session.place(v, true)
	}
	var out bridge.Payload
	err := v.inTurn(ctx, own, func(m *membership) (err error) {
		out, err = m.call(ctx, name, in)
		return err
	})
	return out, err
}

// inTurn does some work in the session's turn, which it takes if nobody has it. With own, no other process's will do.
func (v *view) inTurn(ctx context.Context, own bool, work func(*membership) error) error {
	for began := time.Now(); time.Since(began) < patience; {
		take := v.disk.TryTurn
		if !own && time.Since(began) < yieldTime && len(v.disk.Waiting()) > 0 {
			take = nil
		}
		m, release, err := v.join(ctx, own, take)
		if m != nil && err == nil {
			err = work(m)
		}
		if release(); (m != nil || err != nil) && !errors.Is(err, peer.ErrNotBegun) {
			return err
		}
		if m == nil && own && time.Since(began) > yieldTime { // the server's glance at a session is shorter
			return guest.ErrBusy
		}
		if pause.For(ctx, pollTime) != nil {
			return peer.ErrLost
		}
	}
	return errSilent
}

// join makes the page a guest of the turn that there is, or that take gives, and sends it the state if it lacks that.
// It returns no membership if there is no turn to join.
func (v *view) join(ctx context.Context, own bool, take func() (*native.Turn, error)) (m *membership, release func(), err error) {
	v.joining.Lock()
	defer v.joining.Unlock()
	if release = func() {}; ctx.Err() != nil { // the view has been closed, or is about to be
		return nil, release, peer.ErrLost
	}
	t, _ := v.session.pin(nil) // only taking can fail
	if t == nil && !own {
		m = v.dial()
	}
	if t == nil && m == nil {
		if t, err = v.session.pin(take); t == nil {
			return nil, release, err
		}
	}
	if t != nil {
		release = t.release
		if m, err = v.enter(t.Set); err != nil {
			return nil, release, err
		}
	}
	return m, release, v.draw(ctx, m)
}

func (v *view) membership() (m *membership) {
	v.page.locked(func() { m = v.joined })
	return m
}

// dial joins the turn of another process, if one listens.
func (v *view) dial() *membership {
	if m := v.membership(); m != nil && m.socket != nil {
		return m
	}
	if v.session.guests.Load() != nil { // this one's is just ending
		return nil
	}
	m := &membership{socket: guest.Dial(v.disk.Records())}
	if m.socket == nil {
		return nil
	}
	v.replace(m)
	go func() {
		m.socket.Serve(peer.Handlers{Events: func(batch []byte) {
			for _, event := range gjson.ParseBytes(batch).Array() {
				v.receive(m, []byte(event.Raw))
			}
		}})
		v.page.locked(func() { v.leave(m) })
	}()
	return m
}

// enter joins this process's turn.
func (v *view) enter(set *guest.Set) (m *membership, err error) {
	if m = v.membership(); m != nil && m.set == set {
		return m, nil
	}
	m = &membership{set: set}
	v.replace(m)
	if m.guest, err = set.Add(func(event []byte) { v.receive(m, event) }); err != nil {
		v.page.locked(func() { v.leave(m) })
	}
	return m, err
}

// replace leaves the last turn for another, or for none. It needs the lock joining.
func (v *view) replace(next *membership) {
	var last *membership
	v.page.locked(func() {
		last = v.joined
		v.leave(last)
		v.joined = next
	})
	if last != nil {
		last.close()
	}
}

// draw has the turn send the chat's state, if the page shows the session and has not been sent that.
func (v *view) draw(ctx context.Context, m *membership) (err error) {
	var name string
	var view guest.View
	v.page.locked(func() {
		switch shown := v.page.shown == v; {
		case shown && m.drawn != v.asked:
			name, view, m.drawn = "view", guest.View{Chat: v.chat, Has: v.end.Shown}, v.asked
			v.end = guest.End{}
		case !shown && m.drawn != 0:
			name, m.drawn = "unsubscribe", 0
		}
	})
	if name == "" {
		return nil
	}
	in, _ := bridge.Pack(view) // it holds only strings
	if _, err = m.call(ctx, name, in); errors.Is(err, peer.ErrLost) {
		err = peer.ErrNotBegun // showing can be done again
	}
	return err
}

// send runs a line in this process's turn, as the page's guest if the page is still there.
func (v *view) send(t *turn, line guest.Line) (protocol.Done, error) {
	g, err := v.guestOf(t)
	if g == nil && err == nil {
		if g, err = t.Add(func([]byte) {}); err == nil {
			defer g.Close()
		}
	}
	if err != nil {
		return protocol.Done{}, err
	}
	return g.Send(line)
}

func (v *view) guestOf(t *turn) (*guest.Guest, error) {
	v.joining.Lock()
	defer v.joining.Unlock()
	if v.page.life.Err() != nil {
		return nil, nil
	}
	m, err := v.enter(t.Set)
	if err != nil {
		return nil, err
	}
	return m.guest, v.draw(v.page.life, m)
}

// follow joins a turn that has begun. If the session is on screen, and one has passed unseen, it takes one to catch up.
func (v *view) follow(ctx context.Context) {
	stamp, behind := v.disk.Stamp(), false
	v.page.locked(func() { behind = v.page.shown == v && v.joined == nil && v.end.Stamp != stamp })
	var take func() (*native.Turn, error)
	if behind && !v.disk.Busy() && len(v.disk.Waiting()) == 0 {
		take = v.disk.TryTurn
	}
	_, release, err := v.join(ctx, false, take)
	if release(); err != nil && !errors.Is(err, peer.ErrNotBegun) {
		v.page.locked(func() { v.end.Stamp = v.disk.Stamp() }) // or else it would be tried without end
		v.fail(err)
	}
}

func (v *view) close() {
	v.session.place(v, false)
	v.joining.Lock()
	defer v.joining.Unlock()
	v.replace(nil)
}
