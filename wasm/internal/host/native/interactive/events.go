//go:build !js

package interactive

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"buttercup/wasm/internal/host/native/interactive/draw"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/mention"
)

// receive shows a message of the worker, or of one of the model's own commands.
func (m *model) receive(msg tea.Msg) {
	switch msg := msg.(type) {
	case elsewhere:
		m.follow(msg.Event)
	case protocol.Event:
		m.ownEvent(msg)
	case waitsForTurn:
		if m.turn.waits = bool(msg); !m.turn.waits {
			m.echo()
		}
	case opened:
		m.turn.opened = true
	case ended:
		m.end(msg)
	case recap:
		m.showRecap(msg)
	case checked:
		m.showCheck(msg)
	case commandList:
		m.menu.setCommands(msg)
		m.menu.update(&m.editor)
	case mention.Index:
		m.menu.files = msg
		m.menu.update(&m.editor)
	case helpText:
		m.scroll.finished(protocol.Item{Kind: protocol.CommandItem, Text: string(msg)})
	case signalled:
		m.leave(nil)
	}
}

// ownEvent leaves out what the user has seen already: their line, and the notices of opening the session.
func (m *model) ownEvent(e protocol.Event) {
	item, _ := e.(protocol.Item)
	switch {
	case m.turn == nil:
	case item.Draft != "":
		m.editor.prepend(item.Draft)
	case item.Kind == protocol.UserItem && item.Text == m.turn.line:
		return
	case item.Kind == protocol.NoticeItem && !m.turn.opened:
		if m.told[item.Text] {
			return
		}
		m.told[item.Text] = true
	case item.Kind == protocol.ErrorItem || item.Ending != "":
		m.turn.failure, m.turn.paused = item.Text, item.Ending == protocol.Paused
	}
	m.event(e)
}

// follow shows an event of another process's turn.
func (m *model) follow(e protocol.Event) {
	if status, ok := e.(protocol.Status); ok && status.Phase != protocol.Idle && !m.other {
		m.other, m.since = true, time.Now()
	}
	if item, _ := e.(protocol.Item); item.Kind == protocol.NoticeItem && m.told[item.Text] {
		return
	}
	if e == nil {
		m.other = false
		m.closeTurn()
		return
	}
	m.event(e)
}

func (m *model) event(e protocol.Event) {
	m.scroll.event(e)
	switch e := e.(type) {
	case protocol.Status:
		if e.Model == "" { // a session that has just been opened has not asked its server yet
			e.Model, e.Window = m.status.Model, m.status.Window
		}
		m.status = e
	case protocol.Item:
		if e.Ending == protocol.Paused && len(e.Actions) > 0 {
			m.scroll.add(draw.Text("  ", draw.Dim, "Send “continue” to go on.", m.width))
		}
	case protocol.Question:
		m.questions.add(e, m.editor.text() != "")
	case protocol.Answered:
		if m.asks() && m.questions.first().ID == e.ID {
			m.dropSecret()
		}
		if m.questions.remove(e.ID) && (m.turn == nil || m.turn.ctx.Err() == nil) {
			m.scroll.add(draw.Text("  ", draw.Dim, "Answered elsewhere.", m.width))
		}
	}
}

func (m *model) closeTurn() {
	m.scroll.close()
	m.questions, m.status.Phase, m.menu.filesFresh = questions{}, protocol.Idle, false
}

func (m *model) showRecap(r recap) {
	if len(r.items) == 0 {
		return
	}
	head := "Going on with “" + draw.Row(r.title) + "”."
	if r.title == "" {
		head = "Going on."
	}
	if r.earlier > 0 {
		head += fmt.Sprintf(" /log shows more than this, the last of %d requests.", r.earlier+1)
	}
	m.scroll.tell(draw.Dim, head)
	for _, item := range r.items {
		m.scroll.finished(item)
	}
}

// showCheck keeps quiet once a line has been sent, whose own outcome says more.
func (m *model) showCheck(c checked) {
	switch {
	case c.err != nil && m.ctx.Err() == nil && m.status.Model == "":
		if !m.sentAny {
			m.scroll.finished(protocol.Item{Kind: protocol.ErrorItem, Text: c.err.Error()})
		}
		m.scroll.tell(draw.Style{}, m.options.Home.HowToChoose())
	case c.err == nil && !m.sentAny && !m.other:
		m.scroll.tell(draw.Dim, c.text)
	}
}

func (m *model) checkModel() tea.Msg {
	choice, err := m.options.Choice, error(nil)
	if s := m.options.Session; s.ID != "" {
		if choice, err = s.Choose(choice); err != nil {
			return checked{err: err}
		}
	}
	text, err := m.options.Home.CheckModel(m.ctx, choice)
	return checked{text, err}
}
