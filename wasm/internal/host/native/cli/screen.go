//go:build !js

package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"buttercup/wasm/internal/host/native/safetext"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

// say writes one line for a person. There is nowhere to report that it could not.
func say(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, safetext.Plain(fmt.Sprintf(format, args...)))
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func toolLine(ok bool, name, title, outcome string) string {
	mark := "✗"
	if ok {
		mark = "✓"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", mark, excerpt(name+" "+title), excerpt(outcome)), ": ")
}

// progress words an event that is neither a reply nor a line's own failure, or is "".
func progress(e protocol.Event) string {
	item, _ := e.(protocol.Item)
	switch card := item.Card; {
	case card != nil && (card.State == protocol.CardDone || card.State == protocol.CardFailed):
		return toolLine(card.State == protocol.CardDone, card.Name, card.Title, card.Summary)
	case item.Kind == protocol.NoticeItem && item.Ending != protocol.Stopped, item.Kind == protocol.ChangesItem:
		return item.Text
	case item.Kind == protocol.NoteItem:
		return "note: " + excerpt(item.Text)
	case item.Kind == protocol.SummaryItem:
		return "Compacted the conversation."
	}
	return ""
}

// screen shows a request: what the model says on standard output as it arrives, and the rest on standard error.
type screen struct {
	// live is set where a person watches standard error, and is shown reasoning and the running tool too.
	live bool
	// filter is applied to standard output. A pipe gets the reply exactly.
	filter func(string) string

	streaming string   // the ID of the item whose text is arriving
	to        *os.File // where that goes
	written   strings.Builder
	// held is the last error or ending, kept back in case it is the line's failure, which the caller tells.
	held string
	// ended is true once an ending has come, after which no work goes on.
	ended bool
	// showsOutput is true while a running program's last lines stand below the cursor.
	showsOutput bool
}

func newScreen() *screen {
	s := &screen{live: isTerminal(os.Stderr), filter: func(text string) string { return text }}
	if isTerminal(os.Stdout) {
		s.filter = safetext.Plain
	}
	return s
}

// emit is a protocol.Sink.
func (s *screen) emit(e protocol.Event) {
	switch e := e.(type) {
	case protocol.Done:
		if s.clearOutput(); !e.OK {
			s.held = ""
		}
		s.flush()
	case protocol.Status:
		if e.Phase != protocol.Idle && !s.ended {
			s.flush()
		}
	case protocol.Question:
		s.flush()
	case protocol.Delta:
		if e.ID == s.streaming {
			s.write(e.Text)
		}
	case protocol.Retract:
		if e.ID == s.streaming {
			s.endText()
		}
	case protocol.Item:
		s.item(e)
	}
}

func (s *screen) flush() {
	if s.held != "" {
		s.tell(s.held)
	}
	s.held = ""
}

func (s *screen) item(item protocol.Item) {
	s.clearOutput()
	s.flush()
	s.ended = item.Ending != ""
	switch text := progress(item); {
	case item.Kind == protocol.AssistantItem || item.Kind == protocol.CommandItem:
		s.text(item, os.Stdout)
	case item.Kind == protocol.ReasoningItem && s.live && item.Streaming:
		s.text(item, os.Stderr)
	case item.Kind == protocol.ErrorItem:
		s.held = item.Text
	case s.ended:
		s.held = text
	case text != "":
		s.tell(text)
	case s.live && item.Card != nil && item.Card.Output != "":
		s.showOutput(item.Card.Output)
	case s.live && item.Card != nil && item.Card.State == protocol.CardRunning && len(item.Card.Steps) == 0:
		s.tell("… " + excerpt(item.Card.Name+" "+item.Card.Title))
	}
}

// showOutput draws a running program's last lines, dim and unwrapped, and goes back to the first of them.
func (s *screen) showOutput(output string) {
	const mostLines = 8
	lines := strings.Split(safetext.Plain(output), "\n")
	lines = lines[max(len(lines)-mostLines, 0):]
	_, _ = fmt.Fprintf(os.Stderr, "\x1b[?7l\x1b[2m  %s\x1b[0m\x1b[?7h\n\x1b[%dA", strings.Join(lines, "\n  "), len(lines)) // as in say
	s.showsOutput = true
}

func (s *screen) clearOutput() {
	if s.showsOutput {
		_, _ = os.Stderr.WriteString("\r\x1b[J") // as in say
	}
	s.showsOutput = false
}

// text begins an item that streams, or writes what has not been written of a finished one.
func (s *screen) text(item protocol.Item, to *os.File) {
	if item.ID != s.streaming {
		s.endText()
		s.streaming, s.to = item.ID, to
	}
	if item.Streaming {
		return
	}
	whole, written := strings.TrimSpace(item.Text), strings.TrimSpace(s.written.String())
	if rest, continues := strings.CutPrefix(item.Text, s.written.String()); continues {
		s.write(rest)
	} else if rest, continues := strings.CutPrefix(whole, written); continues {
		s.write(rest)
	} else if !strings.Contains(written, whole) {
		s.write("\n" + item.Text)
	}
	s.endText()
}

func (s *screen) write(text string) {
	s.written.WriteString(text)
	if s.to == os.Stderr {
		text = "\x1b[2m" + safetext.Plain(text) + "\x1b[0m"
	} else {
		text = s.filter(text)
	}
	_, _ = s.to.WriteString(text) // a closed pipe ends the program by itself
}

func (s *screen) endText() {
	if text := s.written.String(); text != "" && !strings.HasSuffix(text, "\n") {
		s.write("\n")
	}
	s.streaming = ""
	s.written.Reset()
}

func (s *screen) tell(text string) {
	if s.live && s.written.Len() > 0 && !strings.HasSuffix(s.written.String(), "\n") {
		text = "\n" + text
	}
	say(os.Stderr, "%s", text)
}

// excerpt is as much of a text as a row of a terminal shows.
func excerpt(text string) string { return phrase.OneLine(text, 100) }
