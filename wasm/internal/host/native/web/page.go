//go:build !js

package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/guest"
	"buttercup/wasm/internal/host/native/peer"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

// page is one connection.
type page struct {
	server *Server
	peer   *peer.Peer
	life   context.Context

	// mu is taken by events, which come under the app's locks. So it is never held while a turn is called.
	mu    sync.Mutex
	views map[string]*view
	// shown is the view whose session is on screen, or nil. unshow says to other processes that it no longer is.
	shown  *view
	unshow func()
	list   list
}

// serve returns when the connection has ended. What the page has begun goes on.
func serve(server *Server, connection *peer.Peer) {
	life, cancel := context.WithCancel(server.pages)
	p := &page{server: server, peer: connection, life: life, views: map[string]*view{}, unshow: func() {}}
	var helpers sync.WaitGroup
	took := p.readList()
	helpers.Go(func() { p.watchList(took) })
	helpers.Go(p.watchShown)
	helpers.Go(func() {
		if <-life.Done(); server.pages.Err() != nil {
			connection.End()
		}
	})
	connection.Serve(peer.Handlers{Call: p.call})
	cancel()
	helpers.Wait()
	var views []*view
	p.locked(func() {
		p.show(nil)
		views = slices.Collect(maps.Values(p.views))
	})
	for _, v := range views {
		v.close()
	}
}

func (p *page) locked(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fn()
}

func (p *page) emit(where protocol.Where, e protocol.Event) {
	data, _ := protocol.Envelope{Where: where, Event: e}.MarshalJSON() // none made here can fail
	p.peer.Emit(data)
}

func (p *page) viewOf(disk native.Session) *view {
	p.mu.Lock()
	defer p.mu.Unlock()
	v := p.views[disk.ID]
	if v == nil || !v.disk.Created.Equal(disk.Created) { // it may have been removed, and made anew in another folder
		if v != nil {
			go v.close()
		}
		v = &view{page: p, session: p.server.session(disk.ID), disk: disk, questions: map[string]protocol.Where{}}
		p.views[disk.ID] = v
	}
	return v
}

// call takes the page's commands. What depends on their order is done before it returns.
func (p *page) call(_ context.Context, name string, in bridge.Payload) peer.Answer {
	if name == (protocol.Unsubscribe{}).Command() {
		return p.subscribe(nil, "")
	}
	where, err := bridge.Unpack[protocol.Where](in)
	id, isSession := strings.CutPrefix(where.Workspace, guest.Prefix)
	if err != nil || !isSession {
		return peer.Fail(fmt.Errorf("%.40q needs the workspace of a terminal's session", name))
	}
	disk, err := p.server.Home.Find(id)
	if err != nil {
		return peer.Fail(err)
	}
	v := p.viewOf(disk)
	var waiting protocol.EditLine
	if name == waiting.Command() || name == (protocol.SteerLine{}).Command() {
		waiting, _ = bridge.Unpack[protocol.EditLine](in) // the app reports a fault
	}
	switch {
	case name == protocol.Subscribe{}.Command():
		return p.subscribe(v, where.Chat)
	case name == protocol.Send{}.Command():
		line, err := guest.ReadLine(in)
		if err != nil {
			return peer.Fail(err)
		}
		v.session.place(v, true)
		return v.session.send(p.life, v, line)
	case waiting.ID > firstNumber && name == waiting.Command():
		return peer.Fail(v.session.edit(waiting))
	case waiting.ID > firstNumber:
		return peer.Fail(errors.New("a request that another process runs cannot be steered; this line runs after it"))
	}
	return func() (bridge.Payload, error) {
		if name == (protocol.Stop{}).Command() {
			v.session.holdWaiting(p.life, v, where.Chat)
		}
		return v.command(p.life, name, in)
	}
}

// subscribe puts a session's chat on screen or, given no view, none.
func (p *page) subscribe(v *view, chat string) peer.Answer {
	var left *view
	p.locked(func() {
		left = p.shown
		if p.show(v); v != nil {
			v.chat, v.asked, v.end, v.summary = chat, v.asked+1, guest.End{}, nil
			v.session.place(v, true)
			p.list.workspaces = nil // a subscription is answered with one, changed or not
			p.relist(v.disk)
		}
	})
	return func() (bridge.Payload, error) {
		if left != nil && left != v {
			go left.follow(p.life) // which has it sent no more of its chat
		}
		if v == nil {
			return bridge.Payload{}, nil
		}
		var where protocol.Where
		err := v.inTurn(p.life, false, func(*membership) error { return nil })
		p.locked(func() {
			if where = v.where(); err != nil {
				v.end.Stamp = v.disk.Stamp() // the page has been told why, so it is not tried again
			}
		})
		return pack(where, err)
	}
}

// show needs the lock.
func (p *page) show(v *view) {
	left, unshow := p.shown, p.unshow
	defer unshow()
	if p.shown, p.unshow = v, func() {}; v != nil {
		p.unshow, _ = v.disk.NoteShown() // without it, questions are declined as they are with no page
	}
	if left != nil && left != v {
		p.relist(left.disk)
	}
}

func (p *page) watchShown() {
	for pause.For(p.life, pollTime) == nil {
		var v *view
		if p.locked(func() { v = p.shown }); v != nil {
			v.follow(p.life)
		}
	}
}
