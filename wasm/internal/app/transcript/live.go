package transcript

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/markdown"
)

// frame is how long pieces gather before they are rendered together.
const frame = 16 * time.Millisecond

// Live draws the growing end of one conversation.
type Live struct {
	emit protocol.Sink
	// crashed is given a panic of the goroutine that draws gathered pieces, which no caller could recover.
	crashed func(any)

	mu      sync.Mutex
	id      string          // of the reply that is arriving
	streams []*stream       // its items so far
	cards   []protocol.Item // calls of the last reply that have no result yet
	timer   *time.Timer
}

// stream is one item of a reply that is arriving.
type stream struct {
	kind     llm.DeltaType
	call     int
	item     protocol.Item
	text     strings.Builder
	sent     int // how much of text has been drawn
	markdown markdown.Stream
}

// NewLive returns a Live that draws to emit.
func NewLive(emit protocol.Sink, crashed func(any)) *Live { return &Live{emit: emit, crashed: crashed} }

// Begin starts a reply that will have the given index in the log, taking back an attempt that failed.
func (l *Live) Begin(index int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replace(nil)
	l.id = ItemID(index)
}

// End takes back whatever was streamed and never recorded, and fails the calls that got no result.
func (l *Live) End() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replace(nil)
	for _, card := range l.cards {
		l.emit(shown(card, protocol.CardFailed, llm.Display{Title: card.Card.Title, Summary: interrupted}))
	}
	l.cards = nil
}

// Partial is the words of the reply that is arriving, as far as they have come.
func (l *Live) Partial() (parts []llm.Part) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.streams {
		switch s.kind {
		case llm.ReasoningDelta:
			parts = append(parts, llm.Part{Type: llm.ReasoningPart, Text: s.text.String()})
		case llm.TextDelta:
			parts = append(parts, llm.Part{Type: llm.TextPart, Text: s.text.String()})
		}
	}
	return parts
}

// Write adds a piece to the reply.
func (l *Live) Write(d llm.Delta) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streamFor(d).text.WriteString(d.Text)
	if l.timer == nil {
		l.timer = time.AfterFunc(frame, l.flush)
	}
}

func (l *Live) streamFor(d llm.Delta) *stream {
	for _, s := range l.streams {
		if s.kind == d.Type && s.call == d.Call {
			return s
		}
	}
	item := protocol.Item{ID: l.id + ".assistant", Kind: "assistant", Streaming: true}
	switch d.Type {
	case llm.ReasoningDelta:
		item.ID, item.Kind = l.id+".reasoning", "reasoning"
	case llm.CallDelta:
		item = protocol.Item{ID: callID(l.id, d.Call), Kind: "tool", Card: &protocol.Card{Name: d.Name, State: "streaming"}}
	}
	l.drawGathered() // a client that can only append needs the items' texts in their order
	s := &stream{kind: d.Type, call: d.Call, item: item}
	l.streams = append(l.streams, s)
	l.emit(item)
	return s
}

func (l *Live) flush() {
	defer func() {
		if p := recover(); p != nil {
			l.crashed(p)
		}
	}()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = nil
	l.drawGathered()
}

func (l *Live) drawGathered() {
	for _, s := range l.streams {
		if s.sent < s.text.Len() {
			l.emit(s.next())
		}
	}
}

// next draws the text that has arrived since the last call.
func (s *stream) next() protocol.Event {
	delta := protocol.Delta{ID: s.item.ID, Text: s.text.String()[s.sent:]}
	s.sent = s.text.Len()
	switch s.item.Kind {
	case "tool":
		return shown(s.item, "streaming", llm.Display{Summary: fmt.Sprintf("%d bytes", s.sent)})
	case "assistant":
		delta.Settled, delta.Open = s.markdown.Write(delta.Text)
	}
	return delta
}

// Record draws a message that was appended to the log at the given index.
func (l *Live) Record(index int, m llm.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.Role == llm.Tool {
		for _, p := range m.Parts {
			if len(l.cards) > 0 {
				l.emit(answered(l.cards[0], *p.Result))
				l.cards = l.cards[1:]
			}
		}
		return
	}
	final := itemsOf(ItemID(index), m, l.render)
	l.replace(final)
	l.cards = slices.DeleteFunc(final, func(item protocol.Item) bool { return item.Card == nil })
}

// render gives a reply's final HTML. Where it can, it completes what was streamed, so that
// a long reply is neither rendered nor drawn a second time.
func (l *Live) render(text string) string {
	for _, s := range l.streams {
		if s.item.Kind == "assistant" && s.sent > 0 && s.text.String() == text {
			rest, whole := s.markdown.Close(text[s.sent:])
			if s.markdown.DefinesLinks() {
				break
			}
			l.emit(protocol.Delta{ID: s.item.ID, Text: text[s.sent:], Settled: rest})
			return whole
		}
	}
	return markdown.Render(text)
}

// replace swaps the streamed items for their final form.
func (l *Live) replace(final []protocol.Item) {
	for _, s := range l.streams {
		if !slices.ContainsFunc(final, func(item protocol.Item) bool { return item.ID == s.item.ID }) {
			l.emit(protocol.Retract{ID: s.item.ID})
		}
	}
	l.streams = nil
	for _, item := range final {
		l.emit(item)
	}
}

// Running shows the next unanswered call at work.
func (l *Live) Running(d llm.Display) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.cards) > 0 {
		l.cards[0] = shown(l.cards[0], "running", d)
		l.emit(l.cards[0])
	}
}

// Output shows the end of what the running call has printed.
func (l *Live) Output(latest string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.cards) > 0 {
		card := *l.cards[0].Card
		card.Output, l.cards[0].Card = latest, &card
		l.emit(l.cards[0])
	}
}

// Redraw lets first draw the conversation afresh, and then sends again all that is unfinished. Nothing else is drawn in between.
func (l *Live) Redraw(first func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	first()
	for _, card := range l.cards {
		l.emit(card)
	}
	for _, s := range l.streams {
		s.sent, s.markdown = 0, markdown.Stream{}
		l.emit(s.item)
		l.emit(s.next())
	}
}
