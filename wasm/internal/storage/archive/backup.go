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

// A backup is a ZIP; docs/files.md describes it. A change that older code would misread must raise backupFormat.
const (
	backupFormat = 1
	manifestName = "buttercup-backup.json"
)

// Workspace is one workspace of a backup. It converts to workspace.Contents.
type Workspace struct {
	Name     string
	Files    []vfs.Change
	Messages []llm.Message
}

type manifest struct {
	Format     int      `json:"format"`
	Workspaces []listed `json:"workspaces"`
}

// listed has counts so that a backup which has lost an entry is known to be damaged.
type listed struct {
	Name     string `json:"name"`
	Files    int    `json:"files"`
	Messages int    `json:"messages"`
}

func filesFolder(i int) string      { return fmt.Sprintf("%d/files/", i+1) }
func conversationName(i int) string { return fmt.Sprintf("%d/conversation.jsonl", i+1) }

// WriteBackup writes workspaces, and nothing else: no key and no setting. It refuses what ReadBackup would.
func WriteBackup(w io.Writer, all []Workspace) (err error) {
	m, entries := manifest{Format: backupFormat}, []vfs.Change{{Path: manifestName}}
	for i, ws := range all {
		m.Workspaces = append(m.Workspaces, listed{Name: ws.Name, Files: len(ws.Files), Messages: len(ws.Messages)})
		lines, err := EncodeConversation(ws.Messages)
		if err != nil {
			return err
		}
		entries = append(entries, vfs.Change{Path: conversationName(i), Data: lines})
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
	if m.Format > backupFormat {
		return nil, errors.New("this backup was made by a newer ButterCup; restore it with that version")
	}
	if err == nil && (m.Format < 1 || len(m.Workspaces) == 0) {
		err = errors.New(manifestName + " lists no format or no workspaces")
	}
	all := make([]Workspace, len(m.Workspaces))
	for i := 0; err == nil && i < len(all); i++ {
		all[i], err = readWorkspace(r, entries[conversationName(i)], i, m.Workspaces[i])
	}
	if err != nil {
		return nil, fmt.Errorf("this backup is damaged: %w", err)
	}
	return all, nil
}

func readWorkspace(r *zip.Reader, conversation *zip.File, i int, want listed) (ws Workspace, err error) {
	if conversation == nil {
		return ws, fmt.Errorf("%s is missing", conversationName(i))
	}
	if ws.Messages, err = readConversation(conversation); err != nil {
		return ws, err
	}
	ws.Name = want.Name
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
	if len(ws.Files) != want.Files || len(ws.Messages) != want.Messages {
		return ws, fmt.Errorf("the workspace %q has %d of %d files and %d of %d messages",
			want.Name, len(ws.Files), want.Files, len(ws.Messages), want.Messages)
	}
	return ws, Check(ws.Files)
}

func readConversation(f *zip.File) ([]llm.Message, error) {
	data, err := extract(f)
	if err != nil {
		return nil, err
	}
	return DecodeConversation(f.Name, data)
}
