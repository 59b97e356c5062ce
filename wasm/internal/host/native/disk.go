//go:build !js

package native

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"buttercup/wasm/internal/host/native/folder"
	"buttercup/wasm/internal/host/native/hostpath"
	"buttercup/wasm/internal/storage/vfs"
)

// openFolder opens the session's workspace with what earlier processes have learnt of it. Notify hears each text once.
func (s Session) openFolder(notify func(text string)) (f *folder.Folder, err error) {
	if err := s.checkPlace(); err != nil {
		return nil, err
	}
	told := map[string]bool{}
	o := folder.Options{
		Dir: s.Folder(), InPlace: s.Dir != "", AgentDir: s.AgentFolder(), Home: hostpath.Resolved(string(s.home)), Private: s.path(),
		SaveModes: func() error { return writeJSON(s.path(modesFile), f.Memory.Removed) },
		Notify: func(text string) {
			if !told[text] {
				told[text] = true
				notify(text)
			}
		},
	}
	if readJSON(s.path(knownFile), &o.Memory.Known) != nil {
		o.Memory.Known = nil // the files are read again
	}
	if readJSON(s.path(modesFile), &o.Memory.Removed) != nil {
		o.Memory.Removed = nil
	}
	return folder.Open(o)
}

// putFiles writes into a folder, which it makes if need be. With onlyNew it passes over the files that are there.
func putFiles(dir string, files []vfs.Change, onlyNew bool) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := folder.Open(folder.Options{Dir: dir})
	if err != nil {
		return err
	}
	return cmp.Or(f.Put(files, onlyNew), f.Close())
}

// missingRoots lists the topmost files and folders that writing some files into a folder would make.
// Removing them takes the writing back.
func missingRoots(dir string, files []vfs.Change) (roots []string) {
	if isMissing(dir) {
		return []string{dir}
	}
	for _, file := range files {
		at := dir
		for part := range strings.SplitSeq(file.Path, "/") {
			if at = filepath.Join(at, part); isMissing(at) {
				roots = append(roots, at)
				break
			}
		}
	}
	return roots
}

// removeUnfinished removes from a folder what a killed process was writing. A younger file may be a living one's.
func removeUnfinished(dir string) {
	entries, _ := os.ReadDir(dir) // such a file does no harm where it is
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), folder.Unfinished) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// stamp tells that one of the session's own files is as it was, without reading it.
type stamp struct {
	Size int64 `json:"size"`
	Time int64 `json:"time"`
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), Time: info.ModTime().UnixNano()}
}
