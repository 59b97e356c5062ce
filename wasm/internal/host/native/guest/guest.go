//go:build !js

package guest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"buttercup/wasm/internal/app"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

// Guest is one page's place in a turn.
type Guest struct {
	set    *Set
	client *app.Client
	sink   func(event []byte)
	// chat is the id of the chat that it shows, or nil.
	chat atomic.Pointer[string]
	// hasChat and hasFiles are set while it is sent a state of which it has that part already.
	hasChat, hasFiles atomic.Bool
	gone              atomic.Bool

	telling sync.Mutex
	tasks   protocol.Session // as it was last told
}

// View is the argument of the command "view", which subscribes without changing the session's current chat.
type View struct {
	// Chat is the current one if it is empty, or gone.
	Chat string `json:"chat"`
	// Has spares the page a state that it shows already, and with it the loss of its notices and its place.
	Has Shown `json:"has"`
}

// Shown names one state of a chat, and one of the files.
type Shown struct {
	Chat  string `json:"chat"`
	Files string `json:"files"`
}

func (s *Set) shown(log *workspace.Chat) Shown {
	shown := Shown{Files: fmt.Sprint(s.session.Workspace.Tree().ID())}
	if log != nil && log.IsAllSaved() && !s.Working() {
		shown.Chat = fmt.Sprint(log.ID(), log.ConversationID(), len(log.Endings()), chat.IsPlanning(log))
	}
	return shown
}

func (g *Guest) view(in View) {
	s := g.set
	log, err := g.client.Find(protocol.Where{Workspace: s.session.Workspace.ID(), ByID: true, Chat: in.Chat})
	if err != nil || in.Chat == "" {
		log = s.session.Workspace.LastShown()
	}
	g.chat.Store(new(log.ID()))
	before := s.shown(log)
	g.hasChat.Store(before.Chat != "" && before.Chat == in.Has.Chat)
	g.hasFiles.Store(before.Files == in.Has.Files)
	g.client.View(s.life, log)
	hadChat, hadFiles := g.hasChat.Swap(false), g.hasFiles.Swap(false)
	if (hadChat || hadFiles) && s.shown(log) != before { // what was left out may have been news
		g.client.View(s.life, log)
	}
	g.emit(protocol.Envelope{Event: s.app.Workspaces.Settings.Event(nil)})
	g.emit(protocol.Envelope{Event: s.app.History()})
}

// emit gives an event the ids that a page knows.
func (g *Guest) emit(e protocol.Envelope) {
	switch event := e.Event.(type) {
	case protocol.Transcript, protocol.Status, protocol.Todos, protocol.Lamp:
		if g.hasChat.Load() {
			return
		}
	case protocol.Files:
		if g.hasFiles.Load() {
			return
		}
	case protocol.Workspaces:
		if g.chat.Load() != nil { // a command such as /new may have turned it
			g.chat.Store(&e.Chat)
		}
	case protocol.Settings: // the model, its address and which keys there are stay in the terminal
		e.Event = protocol.Settings{Values: map[string]any{"mode": event.Values["mode"]}}
	case protocol.Question:
		event.ID = g.set.turn + event.ID
		e.Event = event
	case protocol.Answered:
		e.Event = protocol.Answered{ID: g.set.turn + event.ID}
	}
	data, err := e.MarshalJSON()
	if err != nil {
		panic(fmt.Sprintf("event %s: %v", e.Event.Type(), err))
	}
	g.sink(g.set.Rename(data))
}

// Rename gives the workspace its id for a page, wherever JSON names it. No text is touched, as its quotes are escaped.
func (s *Set) Rename(data []byte) []byte {
	id, _ := json.Marshal(Prefix + s.Session) // a string always can be
	return bytes.ReplaceAll(data, fmt.Appendf(nil, `"workspace":%q`, s.session.Workspace.ID()), append([]byte(`"workspace":`), id...))
}

// watch stands in for the scheduler's own news, as that keeps no clock in a terminal.
func (g *Guest) watch() {
	for !g.gone.Load() {
		g.tellTasks()
		select {
		case <-g.set.life.Done():
			g.tellTasks()
			return
		case <-time.After(watchTime):
		}
	}
}

func (g *Guest) tellTasks() {
	g.telling.Lock()
	defer g.telling.Unlock()
	if now := g.set.app.Scheduler.Overview(g.set.session); !reflect.DeepEqual(now, g.tasks) {
		g.tasks = now
		g.emit(protocol.Envelope{Event: protocol.Tasks{Sessions: []protocol.Session{now}}})
	}
}

// Close sends the guest no more events. Work that it began goes on.
func (g *Guest) Close() {
	g.gone.Store(true)
	g.client.Close()
	s := g.set
	s.mu.Lock()
	defer s.mu.Unlock()
	s.guests = slices.DeleteFunc(slices.Clone(s.guests), func(other *Guest) bool { return other == g })
}
