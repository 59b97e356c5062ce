package archive

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

// A backup is a ZIP; docs/files.md describes it. It has the lowest format that holds all of it,
// so that an older ButterCup restores it whole or refuses it.
const (
	oneChatFormat   = 1
	manyChatsFormat = 2
	manifestName    = "buttercup-backup.json"
)

// Workspace is one workspace of a backup.
type Workspace struct {
	Name  string
	Files []vfs.Change
	// Title and Messages are those of the first chat, and Chats are the further ones.
	Title    string
	Messages []llm.Message
	Chats    []Chat
	// Current is the chat that was open: 0 for the first, n for Chats[n-1].
	Current int
}

// Chat is one conversation of a workspace.
type Chat struct {
	Title    string
	Messages []llm.Message
}

// AllChats gives the first chat and then the further ones, so that Current is an index of the result.
func (ws Workspace) AllChats() []Chat {
	return append([]Chat{{Title: ws.Title, Messages: ws.Messages}}, ws.Chats...)
}

type manifest struct {
	Format     int      `json:"format"`
	Workspaces []listed `json:"workspaces"`
}

// listed has counts so that a backup which has lost an entry is known to be damaged.
type listed struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	listedChat
	Chats   []listedChat `json:"chats,omitempty"`
	Current int          `json:"current,omitempty"`
}

type listedChat struct {
	Title    string `json:"title,omitempty"`
	Messages int    `json:"messages"`
}

func filesFolder(i int) string { return fmt.Sprintf("%d/files/", i+1) }

func conversationName(i, chat int) string {
	if chat == 0 {
		return fmt.Sprintf("%d/conversation.jsonl", i+1)
	}
	return fmt.Sprintf("%d/conversation-%d.jsonl", i+1, chat+1)
}

// WriteBackup writes workspaces, and nothing else: no key and no setting. It refuses what ReadBackup would.
func WriteBackup(w io.Writer, all []Workspace) (err error) {
	m, entries := manifest{Format: oneChatFormat}, []vfs.Change{{Path: manifestName}}
	for i, ws := range all {
		var chats []listedChat
		for n, chat := range ws.AllChats() {
			lines, err := EncodeConversation(chat.Messages)
			if err != nil {
				return err
			}
			chats = append(chats, listedChat{Title: chat.Title, Messages: len(chat.Messages)})
			entries = append(entries, vfs.Change{Path: conversationName(i, n), Data: lines})
		}
		m.Workspaces = append(m.Workspaces, listed{Name: ws.Name, Files: len(ws.Files), listedChat: chats[0], Chats: chats[1:], Current: ws.Current})
		if len(chats) > 1 {
			m.Format = manyChatsFormat
		}
		for _, file := range ws.Files {
			entries = append(entries, vfs.Change{Path: filesFolder(i) + file.Path, Data: file.Data})
		}
	}
	if entries[0].Data, err = json.MarshalIndent(m, "", "  "); err != nil {
		return err
	}
	var total budget
	for _, entry := range entries {
		if total.addBytes(int64(len(entry.Data))) != nil {
			return fmt.Errorf("a backup of more than %s could not be restored; export the large workspaces as ZIPs", vfs.Size(vfs.MaxImportSize))
		}
	}
	return WriteZip(w, entries)
}

// ReadBackup returns all of a backup, or an error.
func ReadBackup(data []byte) ([]Workspace, error) {
	r, err := openZip(data)
	if err != nil {
		return nil, err
	}
	if !isBackup(r) {
		return nil, errors.New("it is not a ButterCup backup: it has no " + manifestName)
	}
	return readBackup(r, &budget{})
}

func isBackup(r *zip.Reader) bool {
	return slices.ContainsFunc(r.File, func(f *zip.File) bool { return f.Name == manifestName })
}

func readBackup(r *zip.Reader, total *budget) ([]Workspace, error) {
	entries := map[string]*zip.File{}
	for _, f := range r.File {
		if err := errors.Join(checkInside(f.Name), total.addBytes(size(f))); err != nil {
			return nil, err
		}
		entries[f.Name] = f
	}
	var m manifest
	data, err := extract(entries[manifestName])
	if err == nil {
		err = problem.JSON(manifestName, string(data), &m)
	}
	if m.Format > manyChatsFormat {
		return nil, errors.New("this backup was made by a newer ButterCup; restore it with that version")
	}
	if err == nil && (m.Format < 1 || len(m.Workspaces) == 0) {
		err = errors.New(manifestName + " lists no format or no workspaces")
	}
	all := make([]Workspace, len(m.Workspaces))
	for i := 0; err == nil && i < len(all); i++ {
		all[i], err = readWorkspace(r, entries, i, m.Workspaces[i])
	}
	if err != nil {
		return nil, fmt.Errorf("this backup is damaged: %w", err)
	}
	return all, nil
}

func readWorkspace(r *zip.Reader, entries map[string]*zip.File, i int, want listed) (ws Workspace, err error) {
	var chats []Chat
	for n, chat := range append([]listedChat{want.listedChat}, want.Chats...) {
		messages, err := readConversation(entries, conversationName(i, n), chat.Messages)
		if err != nil {
			return ws, err
		}
		chats = append(chats, Chat{Title: chat.Title, Messages: messages})
	}
	ws = Workspace{Name: want.Name, Title: chats[0].Title, Messages: chats[0].Messages}
	ws.Chats = append(ws.Chats, chats[1:]...)
	if want.Current > 0 && want.Current < len(chats) {
		ws.Current = want.Current
	}
	folder := filesFolder(i)
	for _, f := range r.File {
		if name, ok := strings.CutPrefix(f.Name, folder); ok && !isFolder(f) {
			data, err := extract(f)
			if err != nil {
				return ws, err
			}
			ws.Files = append(ws.Files, vfs.Change{Path: name, Data: data})
		}
	}
	if len(ws.Files) != want.Files {
		return ws, fmt.Errorf("the workspace %q has %d of %d files", want.Name, len(ws.Files), want.Files)
	}
	return ws, Check(ws.Files)
}

func readConversation(entries map[string]*zip.File, name string, want int) ([]llm.Message, error) {
	if entries[name] == nil {
		return nil, fmt.Errorf("%s is missing", name)
	}
	data, err := extract(entries[name])
	if err != nil {
		return nil, err
	}
	messages, err := DecodeConversation(name, data)
	if err == nil && len(messages) != want {
		err = fmt.Errorf("%s has %d of %d messages", name, len(messages), want)
	}
	return messages, err
}
