package sandbox

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// recorder turns the notes of one frame into console lines.
type recorder struct {
	policy framePolicy
	locate Locator
	// show, if set, is given each line as it comes.
	show func(Line)
	// reported holds the linker's problems, so that a file which it missed is not reported twice.
	reported string

	mu      sync.Mutex
	buffer  LineBuffer
	faults  LineBuffer // all of them, taken or not
	blocked []string   // origins that the policy kept the frame from
	taken   int        // how many of them takeBlocked has given out
}

func (r *recorder) receive(note Note) {
	switch kind := Kind(note.Kind); kind {
	case Log, Warn, Error, Uncaught, Dialog, Notice:
		r.add(Line{Kind: kind, Text: locateWithin(note.Text, r.locate) + trace(note.Stack, r.locate)})
	case Blocked, "unreachable":
		r.failedRequest(note)
	}
}

// missing reports a file that is not there, with the place that asked for it.
func (r *recorder) missing(name string, why error, stack string) {
	if place := trace(stack, r.locate); place != "" || !strings.Contains(r.reported, path.Base(name)) {
		r.add(Line{Kind: Missing, Text: why.Error() + place})
	}
}

func (r *recorder) failedRequest(note Note) {
	switch origin := originOf(note.Text); {
	case origin == "":
	case !r.policy.admits(origin):
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.blocked) < maxFaults && !slices.Contains(r.blocked, origin) {
			r.blocked = append(r.blocked, origin)
		}
	case Kind(note.Kind) != Blocked:
		r.add(Line{Kind: Error, Text: "could not load " + clip(note.Text, 200) +
			": the server is down, lacks it, or does not allow requests from other origins (CORS)"})
	}
}

func (r *recorder) add(lines ...Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range lines {
		r.buffer.Add(line)
		if line.Fault() {
			r.faults.Add(line)
		}
		if r.show != nil {
			r.show(line)
		}
	}
}

// inherit keeps lines that were shown for an earlier frame, and that nobody has taken yet.
func (r *recorder) inherit(lines []Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range lines {
		r.buffer.Add(line)
	}
}

// takeLines gives the lines since it was last called.
func (r *recorder) takeLines() []Line {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines := r.buffer.Lines()
	r.buffer = LineBuffer{}
	return lines
}

// takeFaults is takeLines for the faults alone.
func (r *recorder) takeFaults() (faults []Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines := r.buffer.Lines()
	r.buffer = LineBuffer{}
	for _, line := range lines {
		if line.Fault() {
			faults = append(faults, line)
		} else {
			r.buffer.Add(line)
		}
	}
	return faults
}

func (r *recorder) allFaults() []Line {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.faults.Lines()
}

// takeBlocked gives the origins blocked since it was last called.
func (r *recorder) takeBlocked() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	fresh := slices.Clone(r.blocked[r.taken:])
	r.taken = len(r.blocked)
	return fresh
}

// anyBlocked reports whether takeBlocked has something to give.
func (r *recorder) anyBlocked() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.taken < len(r.blocked)
}
