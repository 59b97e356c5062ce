//go:build !js

package native

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// mirror keeps a session's folder and context.jsonl in step with its store. It implements workspace.Mirror.
//
// A change is saved in the store first, whole, then written out, and then noted in mirror.json.
// So where that note is behind the store, a process was killed, and its writing is finished;
// where it is not, whatever differs on disk was done from outside, and the disk is right.
type mirror struct {
	*folder
	session Session
	ws      *workspace.Workspace
	// tell is given the news of a repair.
	tell func(text string)

	shown shown
	lines int    // in context.jsonl
	last  []byte // the last of them
}

// shown is mirror.json.
type shown struct {
	Tree         store.ID `json:"tree"`
	Conversation store.ID `json:"conversation"`
	Context      stamp    `json:"context"`
}

// reconcile makes the store and the disk agree, but for changes to files, which the app adopts and tells the model of.
func (m *mirror) reconcile(ctx context.Context, s *store.Store) error {
	tidy(m.session.Folder())
	tidy(m.session.path())
	note := m.session.path(mirrorFile)
	if s.Root() == nil || !exists(note) || readJSON(note, &m.shown) != nil {
		return m.rebuild(ctx)
	}
	_ = m.carry(vfs.At(s, m.shown.Tree), m.ws.Tree()) // what it has to leave is adopted
	killed, edited := m.shown.Conversation != m.ws.LastShown().ConversationID(), m.shown.Context != m.contextStamp()
	if !killed && edited && exists(m.session.path(contextFile)) {
		if err := m.takeConversation(ctx, "the edit of "+contextFile); err != nil {
			return err
		}
	}
	m.ws.SetMirror(m)
	if killed || edited {
		return cmp.Or(m.writeConversation(0), m.Settle())
	}
	return m.noteEnd()
}

// rebuild fills a store from the disk alone: for a new session, or one whose store was deleted.
func (m *mirror) rebuild(ctx context.Context) error {
	if err := unlessMissing(os.Remove(m.session.path(mirrorFile))); err != nil {
		return err
	}
	if err := m.takeConversation(ctx, ""); err != nil {
		return err
	}
	if err := m.writeConversation(0); err != nil {
		return err
	}
	m.ws.SetMirror(m)
	if _, err := m.ws.Adopt(ctx); err != nil {
		return err
	}
	return m.Settle()
}

// takeConversation saves what context.jsonl says. If that differs, it is a step of undo with this label.
func (m *mirror) takeConversation(ctx context.Context, label string) error {
	messages, err := m.session.Conversation()
	if err != nil {
		return m.setAside(err)
	}
	m.ws.LastShown().Begin(workspace.Checkpoint{Label: label})
	defer m.ws.LastShown().End()
	return m.ws.LastShown().Replace(ctx, messages)
}

// setAside copies a context.jsonl that cannot be understood, so that the caller can write the store's conversation over it.
func (m *mirror) setAside(cause error) error {
	name := m.session.path(contextFile)
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if m.ws.LastShown().Len() == 0 && !exists(m.session.path(mirrorFile)) {
		return fmt.Errorf("%w, and %s has no copy of the conversation; correct or delete that line", cause, storeFile)
	}
	kept := name + ".damaged"
	for n := 2; exists(kept); n++ {
		kept = fmt.Sprintf("%s.damaged-%d", name, n)
	}
	if err := ReplaceFile(kept, data); err != nil {
		return err
	}
	m.tell(fmt.Sprintf("The conversation was written again from %s, because %v. The damaged file is kept as %s.", storeFile, cause, kept))
	return nil
}

// Settle is part of workspace.Mirror.
func (m *mirror) Settle() error {
	if m.shown.Conversation != m.ws.LastShown().ConversationID() {
		from := 0
		if last, _ := m.encode(m.lines-1, m.lines); last != nil && bytes.Equal(last, m.last) && m.shown.Context == m.contextStamp() {
			from = m.lines
		}
		if err := m.writeConversation(from); err != nil {
			return err
		}
	}
	m.shown.Tree = m.ws.Tree().ID()
	return writeJSON(m.session.path(mirrorFile), m.shown)
}

// writeConversation appends the messages from an index on. From 0, it replaces the file.
func (m *mirror) writeConversation(from int) error {
	data, err := m.encode(from, m.ws.LastShown().Len())
	if err != nil {
		return err
	}
	if name := m.session.path(contextFile); from == 0 {
		err = ReplaceFile(name, data)
	} else {
		err = appendFile(name, data)
	}
	if err != nil {
		return err
	}
	m.shown.Conversation, m.shown.Context = m.ws.LastShown().ConversationID(), m.contextStamp()
	return m.noteEnd()
}

func (m *mirror) noteEnd() (err error) {
	m.lines = m.ws.LastShown().Len()
	m.last, err = m.encode(max(m.lines-1, 0), m.lines)
	return err
}

func (m *mirror) encode(from, to int) ([]byte, error) {
	messages, err := m.ws.LastShown().Messages(from, to)
	if err != nil {
		return nil, err
	}
	return archive.EncodeConversation(messages)
}

func (m *mirror) contextStamp() stamp {
	info, err := os.Stat(m.session.path(contextFile))
	if err != nil {
		return stamp{}
	}
	return stampOf(info, "")
}

func appendFile(name string, data []byte) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return fill(f, data)
}

// wholeLines drops a last line that was cut short. One that an editor left without its line end is whole.
func wholeLines(data []byte) []byte {
	end := bytes.LastIndexByte(data, '\n') + 1
	if json.Valid(data[end:]) {
		return append(data, '\n')
	}
	return data[:end]
}
