//go:build !js

package web

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/guest"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

// listTime is how often the sessions are listed. With many, the rest between is restShare times as long as a listing.
const (
	listTime  = 250 * time.Millisecond
	restShare = 20
)

// list is the sessions as the disk has them, newest first, and what the page was last told of them.
type list struct {
	entries []entry

	where      protocol.Where
	workspaces *protocol.Workspaces
	tasks      *protocol.Tasks
}

// entry is one session, as far as it can be known without its turn.
type entry struct {
	workspace protocol.Workspace
	tasks     protocol.Session
	read      time.Time
}

func readEntry(s native.Session) entry {
	e := entry{read: time.Now()}
	id, status := guest.Prefix+s.ID, s.Status()
	e.workspace = protocol.Workspace{ID: id, Name: s.ID, Folder: s.Folder(), State: protocol.ChatIdle}
	e.tasks = protocol.Session{ID: id, Name: s.ID, Agent: s.Agent, State: status.State, Cards: status.Cards, Problems: status.Problems}
	switch working := status.State == protocol.SessionWorking; {
	case working && s.Busy():
		e.workspace.State = protocol.ChatRunning
	case working: // its process was killed
		e.workspace.State, e.tasks.State = protocol.ChatFailed, protocol.SessionIdle
	case status.Error != "":
		e.workspace.State = protocol.ChatFailed
	}
	chats, _ := s.ChatList() // opening the session repairs it, or says what is wrong
	for _, c := range chats {
		chat := protocol.Chat{ID: c.ID, Title: c.Title, State: protocol.ChatIdle}
		if c.Current {
			e.workspace.Chat, chat.State = c.ID, e.workspace.State
		}
		e.workspace.Chats = append(e.workspace.Chats, chat)
	}
	return e
}

func (p *page) watchList(took time.Duration) {
	for pause.For(p.life, max(listTime, restShare*took)) == nil {
		took = p.readList()
	}
}

// readList brings the list up to date, and joins each turn that it finds, for its questions.
func (p *page) readList() (took time.Duration) {
	began := time.Now()
	sessions, _ := p.server.Home.Sessions() // a home that cannot be read has none
	var entries []entry
	for _, s := range slices.Backward(sessions) {
		e := readEntry(s)
		if entries = append(entries, e); e.workspace.State == protocol.ChatRunning {
			go p.viewOf(s).notice()
		}
	}
	p.locked(func() {
		for _, old := range p.list.entries {
			if old.read.After(began) && !update(entries, old) {
				entries = slices.Insert(entries, 0, old)
			}
		}
		p.list.entries = entries
		p.showList()
	})
	return time.Since(began)
}

// notice is follow, unless the view is at it already.
func (v *view) notice() {
	if v.noticing.CompareAndSwap(false, true) {
		defer v.noticing.Store(false)
		v.follow(v.page.life)
	}
}

func update(entries []entry, e entry) (found bool) {
	i := slices.IndexFunc(entries, func(old entry) bool { return old.workspace.ID == e.workspace.ID })
	if i >= 0 && e.read.After(entries[i].read) {
		entries[i] = e
	}
	return i >= 0
}

// relist reads one session now, so that the list is not behind what the page has seen of it. It needs the lock.
func (p *page) relist(s native.Session) {
	e := readEntry(s)
	if !update(p.list.entries, e) && p.shown != nil && p.shown.disk.ID == s.ID {
		p.list.entries = slices.Insert(p.list.entries, 0, e)
	}
	p.showList()
}

// showList tells the page of every session, if anything has changed. It needs the lock.
func (p *page) showList() {
	l := &p.list
	var where protocol.Where
	var workspaces protocol.Workspaces
	var tasks protocol.Tasks
	if v := p.shown; v != nil && v.summary != nil {
		where, workspaces = v.where(), *v.summary
		workspaces.Active, workspaces.Agents, workspaces.List = where.Workspace, nil, nil
	}
	for _, e := range l.entries {
		if v := p.views[e.workspace.Name]; v != nil {
			e = v.improve(e)
		}
		workspaces.List = append(workspaces.List, e.workspace)
		if len(e.tasks.Cards)+len(e.tasks.Problems) > 0 || e.workspace.ID == where.Workspace { // most sessions never have a card
			tasks.Sessions = append(tasks.Sessions, e.tasks)
		}
	}
	if where != l.where || !reflect.DeepEqual(&workspaces, l.workspaces) {
		l.where, l.workspaces = where, &workspaces
		p.emit(where, workspaces)
	}
	if !reflect.DeepEqual(&tasks, l.tasks) {
		l.tasks = &tasks
		p.emit(protocol.Where{}, tasks)
	}
}

// improve brings an entry up to what the session's turn has told.
func (v *view) improve(e entry) entry {
	w := &e.workspace
	if v.tasks != nil {
		e.tasks.State, e.tasks.Cards, e.tasks.Problems = v.tasks.State, v.tasks.Cards, v.tasks.Problems
	}
	if v.page.shown == v && v.summary != nil {
		live := v.summary.List[0]
		w.State, w.Unsaved, w.Chat, w.Chats = live.State, live.Unsaved, cmp.Or(v.chat, live.Chat), live.Chats
		return e
	}
	w.Chats = slices.Clone(w.Chats)
	for _, where := range v.questions {
		w.State = protocol.ChatWaiting
		if i := slices.IndexFunc(w.Chats, func(c protocol.Chat) bool { return c.ID == where.Chat }); i >= 0 {
			w.Chats[i].State = protocol.ChatWaiting
		}
	}
	return e
}
