package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// Kind classes a Line.
type Kind string

// The kinds of Line. Those from Error on are faults.
const (
	Log      Kind = "log"
	Warn     Kind = "warn"
	Dialog   Kind = "dialog"
	Notice   Kind = "note" // the sandbox's own remark
	Error    Kind = "error"
	Uncaught Kind = "uncaught"
	Missing  Kind = "missing"
	Blocked  Kind = "blocked"
)

// Line is one line of a console.
type Line struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Repeats counts the further times that it was said.
	Repeats int `json:"repeats,omitempty"`
}

// Fault reports whether the line tells of something that went wrong.
func (l Line) Fault() bool {
	return l.Kind == Error || l.Kind == Uncaught || l.Kind == Missing || l.Kind == Blocked
}

// String marks every line but plain output with its kind.
func (l Line) String() string {
	text := l.Text
	if l.Kind != Log {
		text = fmt.Sprintf("[%s] %s", l.Kind, text)
	}
	if l.Repeats > 0 {
		first, rest, more := strings.Cut(text, "\n")
		text = fmt.Sprintf("%s (%d times)", first, l.Repeats+1)
		if more {
			text += "\n" + rest
		}
	}
	return text
}

// What a LineBuffer keeps of each end of the output, and of the faults between them.
const (
	endLines  = 100
	endBytes  = 16 << 10
	maxFaults = 20
)

// LineBuffer collects console lines in bounded space: the first, the last, and
// the faults between them, which a flood of output must not push out. The zero value is empty.
type LineBuffer struct {
	head, faults, tail   []Line
	headBytes, tailBytes int
	dropped              int
}

// Add appends a line, or counts it if it repeats the one before or an earlier fault.
func (b *LineBuffer) Add(line Line) {
	line.Text = clip(line.Text, endBytes)
	if same := b.earlier(line); same != nil {
		same.Repeats++
		return
	}
	if len(b.tail) == 0 && len(b.head) < endLines && b.headBytes < endBytes {
		b.head = append(b.head, line)
		b.headBytes += len(line.Text)
		return
	}
	b.tail = append(b.tail, line)
	b.tailBytes += len(line.Text)
	for len(b.tail) > endLines || (b.tailBytes > endBytes && len(b.tail) > 1) {
		b.evict()
	}
}

func (b *LineBuffer) evict() {
	oldest := b.tail[0]
	b.tail = b.tail[1:]
	b.tailBytes -= len(oldest.Text)
	if oldest.Fault() && len(b.faults) < maxFaults {
		oldest.Text = clip(oldest.Text, endBytes/maxFaults)
		b.faults = append(b.faults, oldest)
	} else {
		b.dropped += oldest.Repeats + 1
	}
}

func (b *LineBuffer) earlier(line Line) *Line {
	for _, part := range [][]Line{b.tail, b.faults, b.head} {
		for i, old := range slices.Backward(part) {
			if old.Kind == line.Kind && old.Text == line.Text {
				return &part[i]
			}
			if !line.Fault() {
				return nil
			}
		}
	}
	return nil
}

// Lines gives what was kept, in order.
func (b *LineBuffer) Lines() []Line {
	var gap []Line
	if b.dropped > 0 {
		gap = []Line{{Kind: Notice, Text: fmt.Sprintf("%d lines left out here", b.dropped)}}
	}
	return slices.Concat(b.head, b.faults, gap, b.tail)
}

// clip shortens text to about limit bytes, and says so.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
}
