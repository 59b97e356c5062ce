package app

import (
	"context"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
)

// edits tells the model of the user's changes to files, and knows which of them it has not read.
//
// The record is the conversation itself: a note names the files, and a later result says
// that one was read. So undo, a reload and a backup keep it true with no state of its own.
type edits struct {
	mu      sync.Mutex
	held    bool          // a request is running, so notes wait for the end of its step
	waiting []llm.Message // notes that are not in the conversation yet
	seen    []string      // what the running call has read
}

// byUser makes a change of the user's own to the files, as one step of undo, and tells the model.
// A file that existed and was changed is then safe from being written over unread.
func (s *session) byUser(ctx context.Context, label string, changes ...vfs.Change) error {
	return s.changeFiles(ctx, label, false, s.disarmRevived, changes)
}

// byHand is byUser for the editor, where a new file is the user's own work too.
func (s *session) byHand(ctx context.Context, label string, changes ...vfs.Change) error {
	return s.changeFiles(ctx, label, true, s.armWritten, changes)
}

func (s *session) changeFiles(ctx context.Context, label string, guardNew bool, judgeCards func(context.Context, vfs.Tree), changes []vfs.Change) error {
	before := s.ws.Tree()
	s.ws.Checkpoint(label)
	if r := s.running(); r != nil {
		defer s.ws.Checkpoint(r.label) // the rest of the request is a step of its own
	}
	if err := s.ws.Apply(ctx, changes...); err != nil {
		return err
	}
	judgeCards(ctx, before)
	s.tellModel(ctx, difference(before, s.ws.Tree()), guardNew)
	s.app.showWorkspaces()
	return nil
}

// tellModel notes changes that did not come from the model.
func (s *session) tellModel(ctx context.Context, diff []vfs.Difference, guardNew bool) {
	if len(diff) == 0 {
		return
	}
	note := llm.Remark("The user " + describe(diff) + ".")
	for _, d := range diff {
		if d.Kind == vfs.Modified || (guardNew && d.Kind == vfs.Added) {
			note.Files.Edited = append(note.Files.Edited, d.Path)
		}
	}
	if len(note.Files.Edited) > 0 {
		note.Parts[0].Text += " Read a file again before you change it."
	}
	s.edits.mu.Lock()
	defer s.edits.mu.Unlock()
	if s.edits.held {
		s.edits.waiting = append(s.edits.waiting, note)
		return
	}
	if last, _ := s.ws.Messages(max(s.ws.Len()-1, 0), s.ws.Len()); len(last) == 0 || last[0].Text() != note.Text() {
		s.record(ctx, note) // but saving one file ten times is said once
	}
}

// describe puts changes into words: "added a.js and b.js; removed c.js".
func describe(diff []vfs.Difference) string {
	var phrases []string
	for _, kind := range []vfs.Kind{vfs.Added, vfs.Modified, vfs.Removed} {
		var paths []string
		for _, d := range diff {
			if d.Kind == kind {
				paths = append(paths, d.Path)
			}
		}
		if len(paths) > 0 {
			phrases = append(phrases, string(kind)+" "+some(paths))
		}
	}
	return strings.Join(phrases, "; ")
}

func (e *edits) hold() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.held = true
}

// release ends a hold and returns the notes that are still waiting.
func (e *edits) release() []llm.Message {
	e.mu.Lock()
	e.held = false
	e.mu.Unlock()
	return e.take()
}

func (e *edits) take() (notes []llm.Message) {
	e.mu.Lock()
	defer e.mu.Unlock()
	notes, e.waiting = e.waiting, nil
	return notes
}

// saw is called by a tool that has shown the model a file.
func (e *edits) saw(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.seen = append(e.seen, path)
	for i := range e.waiting {
		edited := &e.waiting[i].Files.Edited
		*edited = slices.DeleteFunc(*edited, func(p string) bool { return p == path })
	}
}

func (e *edits) takeSeen() (paths []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	paths, e.seen = e.seen, nil
	return paths
}

// unseen lists the files that hold a change of the user's which the model has not read.
func (s *session) unseen() []string {
	c, _ := compact.Load(s.ws) // a log that cannot be read is reported by the request that needs it
	paths := c.Files().Edited
	s.edits.mu.Lock()
	defer s.edits.mu.Unlock()
	for _, note := range s.edits.waiting {
		paths = append(paths, note.Files.Edited...)
	}
	return paths
}

// carryOver keeps files guarded after the conversation that knew of their changes has been cleared.
func (s *session) carryOver(ctx context.Context, paths []string) {
	if len(paths) == 0 {
		return
	}
	var diff []vfs.Difference
	for _, path := range paths {
		diff = append(diff, vfs.Difference{Path: path, Kind: vfs.Modified})
	}
	note := llm.Remark("The user " + describe(diff) + ". Read a file before you change it.")
	note.Files.Edited = paths
	s.edits.take()
	s.record(ctx, note)
}
