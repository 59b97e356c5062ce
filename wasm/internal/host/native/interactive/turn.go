//go:build !js

package interactive

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/interactive/draw"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

// turn is what the screen knows of the line that is being worked on.
type turn struct {
	*job
	waits, opened, echoed bool
	// failure is the last error or ending that was shown.
	failure string
	paused  bool
}

// send runs a line, or has it wait for those before it.
func (m *model) send(line string) {
	if m.turn != nil {
		m.queue = append(m.queue, line)
		return
	}
	ctx, stop := context.WithCancelCause(m.ctx)
	m.turn, m.since, m.sentAny = &turn{job: &job{line: line, ctx: ctx, stop: stop}}, time.Now(), true
	m.worker.jobs <- m.turn.job
}

// echo waits for the turn, so that the line comes after what another process was doing.
func (m *model) echo() {
	if !m.turn.echoed {
		m.turn.echoed = true
		m.scroll.finished(protocol.Item{Kind: protocol.UserItem, Text: m.turn.line})
	}
}

// end goes on with the queue. After a stop or a failure those lines go back to the editor instead, because
// they build on work that did not happen. So does a message that never reached the conversation.
func (m *model) end(e ended) {
	t := m.turn
	m.dropSecret()
	m.notice.failed, m.notice.paused = e.err != nil, t.paused
	if m.turn = nil; !m.other {
		m.closeTurn()
	}
	if e.err == nil {
		if len(m.queue) > 0 {
			next := m.queue[0]
			m.queue = m.queue[1:]
			m.send(next)
		}
		return
	}
	m.showFailure(e.err, t.failure)
	if !e.recorded && !strings.HasPrefix(t.line, "/") {
		m.queue = slices.Insert(m.queue, 0, t.line)
	}
	if len(m.queue) > 0 {
		m.editor.prepend(strings.Join(m.queue, "\n"))
		m.queue, m.hint = nil, "Not sent. Enter sends it, Ctrl+C clears it"
	}
}

// showFailure prints as much of an error as the core has not shown.
func (m *model) showFailure(err error, shown string) {
	rest, known := strings.CutPrefix(err.Error(), shown)
	switch {
	case errors.Is(err, errStopped) && shown == "":
		m.scroll.finished(protocol.Item{Kind: protocol.NoticeItem, Text: "Stopped."})
	case errors.Is(err, errStopped), errors.Is(err, native.ErrStopped) && shown != "":
	case known && shown != "":
		if rest = strings.TrimSpace(rest); rest != "" {
			m.scroll.add(draw.Text("  ", draw.Red, rest, m.width))
		}
	default:
		m.scroll.finished(protocol.Item{Kind: protocol.ErrorItem, Text: phrase.Sentence(err)})
	}
}
