package recovery

import (
	"context"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	blanks     = " \t\r\n"
)

// inlineThinking turns <think>…</think> at the start of a reply into reasoning.
type inlineThinking struct{ next llm.Model }

func (t inlineThinking) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	live := newSplitter(emit)
	reply, err := t.next.Stream(ctx, req, func(delta llm.Delta) {
		if delta.Type == llm.TextDelta {
			live.feed(delta.Text, true)
		} else {
			emit(delta)
		}
	})
	live.feed("", false)

	var parts []llm.Part
	for _, part := range reply.Parts {
		if part.Type == llm.TextPart && part.Replay == nil {
			parts = append(parts, splitThinking(part.Text)...)
		} else {
			parts = append(parts, part)
		}
	}
	reply.Parts = parts
	return reply, err
}

// splitThinking divides a whole text into reasoning and answer.
func splitThinking(text string) []llm.Part {
	if opensInTemplate(text) {
		text = thinkOpen + text
	}
	var parts []llm.Part
	newSplitter(func(delta llm.Delta) {
		if delta.Type == llm.ReasoningDelta {
			parts = append(parts, llm.Part{Type: llm.ReasoningPart, Text: delta.Text})
		} else {
			parts = append(parts, textPart(delta.Text))
		}
	}).feed(text, false)
	return parts
}

// opensInTemplate reports whether text closes a thought that it never opened,
// as happens when the chat template writes <think> for the model. That shows
// only at the closing tag, so such reasoning streams as text at first.
func opensInTemplate(text string) bool {
	scan, called := scanner{marks: []string{thinkOpen, thinkClose, callOpen, functionOpen}}, false
	for {
		switch mark := scan.next(text, false); mark {
		case "", thinkOpen:
			return false
		case thinkClose:
			// In the middle of a sentence the tag may be only mentioned, but no call before it may run.
			after := text[scan.pos+len(thinkClose):]
			return called || !scan.midLine || after == "" || after[0] == '\n'
		default:
			written := text[scan.pos:]
			_, rest := readAt(written, mark, false, false)
			if written = written[:len(written)-len(rest)]; !enclosed(written) {
				written = mark
			}
			scan.pos, called = scan.pos+len(written), true // a tag inside a whole call is a file's text
		}
	}
}

// splitter passes text on as it arrives, holding back only what may be the start of a tag.
type splitter struct {
	emit func(llm.Delta)
	text strings.Builder
	sent int
	// answering is set once there is an answer or a call. A tag is then part of it.
	answering, thinking, afterTag bool
}

func newSplitter(emit func(llm.Delta)) *splitter { return &splitter{emit: emit} }

func (s *splitter) feed(piece string, more bool) {
	s.text.WriteString(piece)
	text := s.text.String()
	for {
		rest := text[s.sent:]
		trimmed := strings.TrimLeft(rest, blanks)
		switch {
		case s.answering:
			s.send(llm.TextDelta, rest)
			return
		case s.thinking:
			thought, _, closed := strings.Cut(rest, thinkClose)
			if i := strings.LastIndexByte(rest, '<'); !closed && more && i >= 0 && strings.HasPrefix(thinkClose, rest[i:]) {
				thought = rest[:i]
			}
			s.send(llm.ReasoningDelta, thought)
			if !closed {
				return
			}
			s.sent += len(thinkClose)
			s.thinking, s.afterTag = false, true
		case strings.HasPrefix(trimmed, thinkOpen):
			s.sent += len(rest) - len(trimmed) + len(thinkOpen)
			s.thinking, s.afterTag = true, true
		case more && strings.HasPrefix(thinkOpen, trimmed):
			return
		default:
			s.answering = true
		}
	}
}

// send passes on the next piece, less the blanks that follow a tag.
func (s *splitter) send(kind llm.DeltaType, piece string) {
	s.sent += len(piece)
	if s.afterTag {
		piece = strings.TrimLeft(piece, blanks)
	}
	if piece != "" {
		s.afterTag = false
		s.emit(llm.Delta{Type: kind, Text: piece})
	}
}
