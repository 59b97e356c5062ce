package archive

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

// ReadBackup returns all of a backup, or an error.
func ReadBackup(data []byte) ([]Workspace, error) {
	z, err := Unzip(data, Budget{})
	if err != nil {
		return nil, err
	}
	b, ok := zippedBackup(z.Files)
	if !ok {
		return nil, errors.New("it is not a ButterCup backup: it has no " + manifestName)
	}
	return b.read()
}

// backup is the entries of a backup, named from the folder of its manifest.
type backup []vfs.Change

// zippedBackup takes a ZIP with a manifest at its top for a backup, whatever else it holds or lacks.
func zippedBackup(all []vfs.Change) (backup, bool) {
	if _, err := backup(all).file(manifestName); err == nil {
		return all, true
	}
	return findBackup(all)
}

// findBackup recognises a backup that was unzipped: a manifest, numbered folders beside it, and nothing else but litter.
func findBackup(all []vfs.Change) (b backup, ok bool) {
	var top string
	for _, e := range all {
		if folder, name := path.Split(e.Path); name == manifestName && (!ok || len(folder) < len(top)) {
			top, ok = folder, true
		}
	}
	if !ok {
		return nil, false
	}
	for _, e := range all {
		name, inside := strings.CutPrefix(e.Path, top)
		first, _, _ := strings.Cut(name, "/")
		if inside && (name == manifestName || strings.Trim(first, "0123456789") == "") {
			b = append(b, vfs.Change{Path: name, Data: e.Data})
		} else if !slices.ContainsFunc(strings.Split(e.Path, "/"), Litter) {
			return nil, false
		}
	}
	return b, len(b) > 1
}

func (b backup) file(name string) ([]byte, error) {
	i := slices.IndexFunc(b, func(e vfs.Change) bool { return e.Path == name })
	if i < 0 {
		return nil, fmt.Errorf("%s is missing", name)
	}
	return b[i].Data, nil
}

func (b backup) read() ([]Workspace, error) {
	var m manifest
	data, err := b.file(manifestName)
	if err == nil {
		err = problem.JSON(manifestName, strings.TrimPrefix(string(data), "\ufeff"), &m)
	}
	if m.Format > manyChatsFormat {
		return nil, errors.New("this backup was made by a newer ButterCup; restore it with that version")
	}
	if err == nil && (m.Format < 1 || len(m.Workspaces) == 0) {
		err = errors.New(manifestName + " lists no format or no workspaces")
	}
	all := make([]Workspace, len(m.Workspaces))
	for i := 0; err == nil && i < len(all); i++ {
		all[i], err = b.workspace(i, m.Workspaces[i])
	}
	if err != nil {
		return nil, fmt.Errorf("this backup is damaged: %w", err)
	}
	return all, nil
}

func (b backup) workspace(i int, want listed) (ws Workspace, err error) {
	var chats []Chat
	for n, chat := range append([]listedChat{want.listedChat}, want.Chats...) {
		messages, err := b.conversation(conversationName(i, n), chat.Messages)
		if err != nil {
			return ws, err
		}
		chats = append(chats, Chat{Title: chat.Title, Messages: messages})
	}
	ws = Workspace{Name: want.Name, Title: chats[0].Title, Messages: chats[0].Messages, Costs: want.Costs}
	ws.Chats = append(ws.Chats, chats[1:]...)
	if want.Current > 0 && want.Current < len(chats) {
		ws.Current = want.Current
	}
	if ws.Files = b.files(filesFolder(i), want.Files); len(ws.Files) < want.Files {
		return ws, fmt.Errorf("the workspace %q has %d of %d files", want.Name, len(ws.Files), want.Files)
	}
	return ws, Check(ws.Files)
}

// files passes over as much litter as there are files too many: a desktop adds it to a folder that is looked at.
func (b backup) files(folder string, want int) (files []vfs.Change) {
	inside := slices.DeleteFunc(slices.Clone(b), func(e vfs.Change) bool { return !strings.HasPrefix(e.Path, folder) })
	surplus := len(inside) - want
	for _, e := range inside {
		if surplus > 0 && Litter(path.Base(e.Path)) {
			surplus--
		} else {
			files = append(files, vfs.Change{Path: e.Path[len(folder):], Data: e.Data})
		}
	}
	return files
}

func (b backup) conversation(name string, want int) ([]llm.Message, error) {
	data, err := b.file(name)
	if err != nil {
		return nil, err
	}
	messages, err := DecodeConversation(name, data)
	if err == nil && len(messages) != want {
		err = fmt.Errorf("%s has %d of %d messages", name, len(messages), want)
	}
	return messages, err
}
