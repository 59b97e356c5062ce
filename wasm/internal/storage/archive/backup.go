package archive

import (
	"encoding/json"
	"fmt"
	"io"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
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
	// Costs are the chats' counts of tokens, which only package cost reads. They may be nil.
	Costs json.RawMessage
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
	Chats   []listedChat    `json:"chats,omitempty"`
	Current int             `json:"current,omitempty"`
	Costs   json.RawMessage `json:"costs,omitempty"`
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
func WriteBackup(w io.Writer, all []Workspace) error {
	entries, err := BackupEntries(all)
	if err != nil {
		return err
	}
	return WriteZip(w, entries)
}

// BackupEntries lists the files of a backup's ZIP.
func BackupEntries(all []Workspace) (_ []vfs.Change, err error) {
	m, entries := manifest{Format: oneChatFormat}, []vfs.Change{{Path: manifestName}}
	for i, ws := range all {
		var chats []listedChat
		for n, chat := range ws.AllChats() {
			lines, err := EncodeConversation(chat.Messages)
			if err != nil {
				return nil, err
			}
			chats = append(chats, listedChat{Title: chat.Title, Messages: len(chat.Messages)})
			entries = append(entries, vfs.Change{Path: conversationName(i, n), Data: lines})
		}
		m.Workspaces = append(m.Workspaces, listed{Name: ws.Name, Files: len(ws.Files), listedChat: chats[0], Chats: chats[1:], Current: ws.Current, Costs: ws.Costs})
		if len(chats) > 1 {
			m.Format = manyChatsFormat
		}
		for _, file := range ws.Files {
			entries = append(entries, vfs.Change{Path: filesFolder(i) + file.Path, Data: file.Data})
		}
	}
	if entries[0].Data, err = json.MarshalIndent(m, "", "  "); err != nil {
		return nil, err
	}
	var total Budget
	for _, entry := range entries {
		if total.addBytes(int64(len(entry.Data))) != nil {
			return nil, fmt.Errorf("a backup of more than %s could not be restored; export the large workspaces as ZIPs", vfs.Size(vfs.MaxImportSize))
		}
	}
	return entries, nil
}
