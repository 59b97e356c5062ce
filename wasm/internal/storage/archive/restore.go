package archive

import (
	"archive/zip"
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
	r, err := openZip(data)
	if err != nil {
		return nil, err
	}
	b, ok := zippedBackup(r)
	if !ok {
		return nil, errors.New("it is not a ButterCup backup: it has no " + manifestName)
	}
	return b.read(&budget{})
}

// entry is a file in a ZIP or in a dropped folder, not yet read.
type entry struct {
	name string
	size int64
	read func() ([]byte, error)
}

// backup is the entries of a backup, named from the folder of its manifest.
type backup []entry

func zippedBackup(r *zip.Reader) (backup, bool) {
	var all backup
	for _, f := range r.File {
		if !isFolder(f) {
			all = append(all, entry{slashed(f.Name), size(f), func() ([]byte, error) { return extract(f) }})
		}
	}
	if slices.ContainsFunc(all, func(e entry) bool { return e.name == manifestName }) {
		return all, true
	}
	return findBackup(all)
}

func unzippedBackup(files []vfs.Change) (backup, bool) {
	all := make([]entry, len(files))
	for i, file := range files {
		all[i] = entry{file.Path, int64(len(file.Data)), func() ([]byte, error) { return file.Data, nil }}
	}
	return findBackup(all)
}

// findBackup recognises a backup that was unzipped: a manifest, numbered folders beside it, and nothing else but litter.
func findBackup(all []entry) (b backup, ok bool) {
	var top string
	for _, e := range all {
		if folder, name := path.Split(e.name); name == manifestName && (!ok || len(folder) < len(top)) {
			top, ok = folder, true
		}
	}
	if !ok {
		return nil, false
	}
	for _, e := range all {
		name, inside := strings.CutPrefix(e.name, top)
		first, _, _ := strings.Cut(name, "/")
		if inside && (name == manifestName || strings.Trim(first, "0123456789") == "") {
			b = append(b, entry{name, e.size, e.read})
		} else if !slices.ContainsFunc(strings.Split(e.name, "/"), Litter) {
			return nil, false
		}
	}
	return b, len(b) > 1
}

func (b backup) file(name string) ([]byte, error) {
	i := slices.IndexFunc(b, func(e entry) bool { return e.name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s is missing", name)
	}
	return b[i].read()
}

func (b backup) read(total *budget) ([]Workspace, error) {
	for _, e := range b {
		if err := errors.Join(checkInside(e.name), total.addBytes(e.size)); err != nil {
			return nil, err
		}
	}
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
	ws = Workspace{Name: want.Name, Title: chats[0].Title, Messages: chats[0].Messages}
	ws.Chats = append(ws.Chats, chats[1:]...)
	if want.Current > 0 && want.Current < len(chats) {
		ws.Current = want.Current
	}
	if ws.Files, err = b.files(filesFolder(i), want.Files); err != nil {
		return ws, err
	}
	if len(ws.Files) < want.Files {
		return ws, fmt.Errorf("the workspace %q has %d of %d files", want.Name, len(ws.Files), want.Files)
	}
	return ws, Check(ws.Files)
}

// files passes over as much litter as there are files too many: a desktop adds it to a folder that is looked at.
func (b backup) files(folder string, want int) (files []vfs.Change, err error) {
	inside := slices.DeleteFunc(slices.Clone(b), func(e entry) bool { return !strings.HasPrefix(e.name, folder) })
	surplus := len(inside) - want
	for _, e := range inside {
		if surplus > 0 && Litter(path.Base(e.name)) {
			surplus--
			continue
		}
		data, err := e.read()
		if err != nil {
			return nil, err
		}
		files = append(files, vfs.Change{Path: e.name[len(folder):], Data: data})
	}
	return files, nil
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
