package sandbox

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// witness turns the notes of one frame into console lines.
type witness struct {
	fence  fence
	locate Locator
	// show, if set, is given each line as it comes.
	show func(Line)
	// foreseen holds the linker's problems, so that a file which it missed is not reported twice.
	foreseen string

	mu      sync.Mutex
	journal Journal
	shut    []string // origins that the fence kept the frame from
	taken   int      // how many of them takeShut has given out
}

func (w *witness) hear(note Note) {
	switch kind := Kind(note.Kind); kind {
	case Log, Warn, Error, Uncaught, Dialog, Notice:
		w.add(Line{Kind: kind, Text: note.Text + trace(note.Stack, w.locate)})
	case Blocked, "unreachable":
		w.failedRequest(note)
	}
}

// missing reports a file that is not there, with the place that asked for it.
func (w *witness) missing(name string, why error, stack string) {
	if place := trace(stack, w.locate); place != "" || !strings.Contains(w.foreseen, path.Base(name)) {
		w.add(Line{Kind: Missing, Text: why.Error() + place})
	}
}

func (w *witness) failedRequest(note Note) {
	switch origin := originOf(note.Text); {
	case origin == "":
	case !w.fence.admits(origin):
		w.mu.Lock()
		defer w.mu.Unlock()
		if len(w.shut) < maxFaults && !slices.Contains(w.shut, origin) {
			w.shut = append(w.shut, origin)
		}
	case Kind(note.Kind) != Blocked:
		w.add(Line{Kind: Error, Text: "could not load " + clip(note.Text, 200) +
			": the server is down, lacks it, or does not allow requests from other origins (CORS)"})
	}
}

func (w *witness) add(lines ...Line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, line := range lines {
		w.journal.Add(line)
		if w.show != nil {
			w.show(line)
		}
	}
}

// inherit keeps lines that were shown for an earlier frame, and that nobody has taken yet.
func (w *witness) inherit(lines []Line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, line := range lines {
		w.journal.Add(line)
	}
}

// takeLines gives the lines since it was last called.
func (w *witness) takeLines() []Line {
	w.mu.Lock()
	defer w.mu.Unlock()
	lines := w.journal.Lines()
	w.journal = Journal{}
	return lines
}

// takeShut gives the origins blocked since it was last called.
func (w *witness) takeShut() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	fresh := slices.Clone(w.shut[w.taken:])
	w.taken = len(w.shut)
	return fresh
}

// anyShut reports whether takeShut has something to give.
func (w *witness) anyShut() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.taken < len(w.shut)
}
