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

// What a Journal keeps of each end of the output, and of the faults between them.
const (
	endLines  = 100
	endBytes  = 16 << 10
	maxFaults = 20
)

// Journal collects console lines in bounded space: the first, the last, and
// the faults between them, which a flood of output must not wash away. The zero value is empty.
type Journal struct {
	head, faults, tail   []Line
	headBytes, tailBytes int
	dropped              int
}

// Add appends a line, or counts it if it repeats the one before or an earlier fault.
func (j *Journal) Add(line Line) {
	line.Text = clip(line.Text, endBytes)
	if same := j.earlier(line); same != nil {
		same.Repeats++
		return
	}
	if len(j.tail) == 0 && len(j.head) < endLines && j.headBytes < endBytes {
		j.head = append(j.head, line)
		j.headBytes += len(line.Text)
		return
	}
	j.tail = append(j.tail, line)
	j.tailBytes += len(line.Text)
	for len(j.tail) > endLines || (j.tailBytes > endBytes && len(j.tail) > 1) {
		j.evict()
	}
}

func (j *Journal) evict() {
	oldest := j.tail[0]
	j.tail = j.tail[1:]
	j.tailBytes -= len(oldest.Text)
	if oldest.Fault() && len(j.faults) < maxFaults {
		oldest.Text = clip(oldest.Text, endBytes/maxFaults)
		j.faults = append(j.faults, oldest)
	} else {
		j.dropped += oldest.Repeats + 1
	}
}

func (j *Journal) earlier(line Line) *Line {
	for _, part := range [][]Line{j.tail, j.faults, j.head} {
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
func (j *Journal) Lines() []Line {
	var gap []Line
	if j.dropped > 0 {
		gap = []Line{{Kind: Notice, Text: fmt.Sprintf("%d lines left out here", j.dropped)}}
	}
	return slices.Concat(j.head, j.faults, gap, j.tail)
}

// clip shortens text to about limit bytes, and says so.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
}
