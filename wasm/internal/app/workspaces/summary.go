package workspaces

import (
	"reflect"
	"slices"
	"sync"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/workspace"
)

// summary is what is kept between one summary of the workspaces and the next.
type summary struct {
	mu sync.Mutex // held while one is made and sent, so that the last to be sent is the newest
	// sent spares a client a summary that says nothing new.
	sent map[*broadcast.Client]sentSummary
	// agents are the templates of the tree agentsOf.
	agents   []protocol.Agent
	agentsOf store.ID
}

type sentSummary struct {
	where protocol.Where
	event protocol.Workspaces
}

// Summarise tells each client of every workspace, if anything has changed.
func (s *Set) Summarise() {
	m := &s.summary
	m.mu.Lock()
	defer m.mu.Unlock()
	all, list := s.Library.List(), []protocol.Workspace{}
	for _, ws := range all {
		list = append(list, s.describe(ws))
	}
	sent := map[*broadcast.Client]sentSummary{}
	for _, client := range s.Clients.All() {
		where := client.Where()
		i := slices.IndexFunc(all, func(ws *workspace.Workspace) bool { return ws.ID() == where.Workspace })
		if i < 0 || client.EventsOnly() {
			continue // it has not subscribed yet, or is about to be turned elsewhere
		}
		undo, redo := all[i].Next()
		sent[client] = sentSummary{where, protocol.Workspaces{
			Active: where.Workspace, List: list, Agents: s.agents(), UndoStep: undo.ID, RedoStep: redo.ID,
			Undo: Label(all[i], undo, where.Chat), Redo: Label(all[i], redo, where.Chat),
		}}
		if client.TakeTurned() || !reflect.DeepEqual(sent[client], m.sent[client]) {
			client.SendAbout(where, sent[client].event)
		}
	}
	m.sent = sent
}

// Label names a step of undo as seen from a chat: with its own chat, if that is another.
func Label(ws *workspace.Workspace, step workspace.Step, from string) string {
	if other := ws.Chat(step.Chat); other != nil && step.Chat != from {
		return step.Label + " (in the chat “" + other.Title() + "”)"
	}
	return step.Label
}

func (s *Set) describe(ws *workspace.Workspace) protocol.Workspace {
	byNeed := []protocol.Activity{protocol.ChatIdle, protocol.ChatFailed, protocol.ChatQueued, protocol.ChatRunning, protocol.ChatWaiting}
	shown := protocol.Workspace{ID: ws.ID(), Name: ws.Name(), State: protocol.ChatIdle, Chat: ws.LastShown().ID()}
	for _, log := range ws.Chats() {
		state, saved := s.Activity(log)
		if slices.Index(byNeed, state) > slices.Index(byNeed, shown.State) {
			shown.State = state
		}
		row := protocol.Chat{ID: log.ID(), Title: log.Title(), State: state}
		if c := s.Opened(log); c != nil && state == protocol.ChatIdle {
			row.Paused = c.Paused()
		}
		shown.Unsaved, shown.Chats = shown.Unsaved || !saved, append(shown.Chats, row)
	}
	return shown
}

// Activity is what a chat is doing, and whether all of it has been saved.
func (s *Set) Activity(log *workspace.Chat) (_ protocol.Activity, saved bool) {
	if c := s.Opened(log); c != nil {
		return c.Activity()
	}
	return chat.ActivityAtRest(log), true
}

func (s *Set) agents() []protocol.Agent {
	m, own := &s.summary, store.ID{}
	if ws := s.TemplatesWorkspace(); ws != nil {
		own = ws.Tree().ID()
	}
	if m.agents == nil || m.agentsOf != own {
		m.agents, m.agentsOf = nil, own
		for _, t := range s.Templates().List() {
			m.agents = append(m.agents, protocol.Agent{Name: t.Name, Description: t.Description})
		}
	}
	return m.agents
}
