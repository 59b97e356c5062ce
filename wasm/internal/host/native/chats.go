//go:build !js

package native

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/archive"
)

// Chat is one of a session's conversations, as chats.json lists it.
type Chat struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Named is true if the user gave the title. Otherwise it is the first line.
	Named bool `json:"named,omitempty"`
	// Current marks the one that the next message continues.
	Current bool `json:"current,omitempty"`
	// File holds the messages, in chatsFolder. It is named after them, so it never changes. The current
	// chat has none and is in context.jsonl, except while that is being replaced by it.
	File string `json:"file,omitempty"`

	Messages []llm.Message `json:"-"`
}

// ChatList lists the chats, oldest first and without their messages. Format 1 has no chats.json, and one chat.
func (s Session) ChatList() (chats []Chat, err error) {
	if err := readJSON(s.path(chatsFile), &chats); err != nil {
		return nil, err
	}
	if len(chats) > 0 && !slices.ContainsFunc(chats, isCurrent) {
		return nil, fmt.Errorf("%s marks no chat as current", s.path(chatsFile))
	}
	if len(chats) == 0 {
		return []Chat{{Current: true}}, nil
	}
	return chats, nil
}

func isCurrent(c Chat) bool { return c.Current }

func (c Chat) inContext() bool { return c.Current && c.File == "" }

func (s Session) hasFilesOf(chats []Chat) bool {
	return !slices.ContainsFunc(chats, func(c Chat) bool { return !c.inContext() && !exists(s.path(chatsFolder, c.File)) })
}

// Chats reads every chat, as they all were at one moment. It need not wait for a running request.
func (s Session) Chats() ([]Chat, error) {
	for {
		chats, err := s.ChatList()
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(chats) && err == nil; i++ {
			chats[i].Messages, err = s.readChat(chats[i])
		}
		if again, _ := s.ChatList(); sameChats(chats, again) {
			return chats, err
		}
	}
}

func sameChats(a, b []Chat) bool {
	return slices.EqualFunc(a, b, func(a, b Chat) bool {
		return a.ID == b.ID && a.Title == b.Title && a.Named == b.Named && a.Current == b.Current && a.File == b.File
	})
}

func (s Session) readChat(c Chat) ([]llm.Message, error) {
	if c.inContext() {
		return s.Conversation()
	}
	data, err := os.ReadFile(s.path(chatsFolder, c.File))
	if err != nil {
		return nil, fmt.Errorf("the chat %q cannot be read: %w", c.Title, err)
	}
	return archive.DecodeConversation(s.path(chatsFolder, c.File), data)
}

// FindChat picks a chat as /resume does. Without ref it picks the current one.
func (s Session) FindChat(chats []Chat, ref string) (index int, err error) {
	if ref == "" {
		return slices.IndexFunc(chats, isCurrent), nil
	}
	var titles, ids []string
	for _, c := range chats {
		titles, ids = append(titles, c.Title), append(ids, c.ID)
	}
	return workspaces.PickChat(s.ID, ref, titles, ids)
}

// writeChatList replaces chats.json, and then removes the files that it no longer names.
// The format is raised first: an older version would export one chat as if it were all.
func (s Session) writeChatList(chats []Chat) error {
	if len(chats) > 1 && s.Format < manyChatsFormat {
		s.Format = manyChatsFormat
		if err := writeJSON(s.path(manifestFile), s.Manifest); err != nil {
			return err
		}
	}
	err := writeJSON(s.path(chatsFile), chats)
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(s.path(chatsFolder)) // there is none before a second chat
	for _, entry := range entries {
		if !slices.ContainsFunc(chats, func(c Chat) bool { return c.File == entry.Name() }) {
			err = cmp.Or(err, os.Remove(s.path(chatsFolder, entry.Name())))
		}
	}
	return err
}

// listFoundChats makes a chats.json of the files that there are, where no store is left to make it from.
func (s Session) listFoundChats() error {
	entries, err := os.ReadDir(s.path(chatsFolder))
	var chats []Chat
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" {
			chats = append(chats, Chat{File: entry.Name()})
		}
	}
	if err := unlessMissing(err); err != nil {
		return err
	}
	return writeJSON(s.path(chatsFile), append(chats, Chat{Current: true}))
}

func (s Session) writeChatFile(name string, messages []llm.Message) error {
	data, err := archive.EncodeConversation(messages)
	if err = cmp.Or(err, os.MkdirAll(s.path(chatsFolder), 0o700)); err != nil {
		return err
	}
	return ReplaceFile(s.path(chatsFolder, name), data)
}

// writeChats lays out the chats of a session that is being made. Its store is filled from them when it is first opened.
func (s Session) writeChats(ws archive.Workspace) error {
	var chats []Chat
	for i, c := range ws.AllChats() {
		listed := Chat{Title: c.Title, Named: c.Title != "", Current: i == ws.Current}
		if !listed.Current {
			listed.File = fmt.Sprintf("imported-%d.jsonl", i+1)
			if err := s.writeChatFile(listed.File, c.Messages); err != nil {
				return err
			}
		}
		chats = append(chats, listed)
	}
	lines, err := archive.EncodeConversation(ws.AllChats()[ws.Current].Messages)
	if err != nil {
		return err
	}
	return cmp.Or(ReplaceFile(s.path(contextFile), lines), writeJSON(s.path(chatsFile), chats))
}
