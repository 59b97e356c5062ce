//go:build !js

package native

import (
	"io/fs"
	"path"

	"buttercup/wasm/internal/storage/vfs"
)

// removed is what a file or a folder was when it was taken away, or what a copy is to be. The store knows nothing of permissions.
type removed struct {
	Mode fs.FileMode `json:"mode"`
	// Version is empty for a folder.
	Version string `json:"version,omitempty"`
}

// keepModes has the folder keep the permissions of what it removes in a file, where a later process finds them for /undo.
func (f *folder) keepModes(file string) {
	f.modesFile = file
	if saved := (map[string]removed{}); readJSON(file, &saved) == nil && saved != nil {
		f.removed = saved
	}
}

// noteModes saves the permissions of files that are about to go, and of the folders that may go with them.
func (f *folder) noteModes(names []string, from vfs.Tree) error {
	for _, name := range names {
		for at := name; at != "."; at = path.Dir(at) {
			if info, err := f.root.Lstat(at); err == nil && unfit(info) == "" && info.IsDir() == (at != name) {
				f.removed[at] = removed{Mode: info.Mode().Perm(), Version: from.Version(at)}
			}
		}
	}
	return f.saveModes(len(names) > 0)
}

func (f *folder) saveModes(changed bool) error {
	if !changed || f.modesFile == "" {
		return nil
	}
	return writeJSON(f.modesFile, f.removed)
}

// inheritModes gives what is copied or moved the permissions of its source, and so the folders that come with it.
// They are saved before the change is, for whichever process writes it out.
func (f *folder) inheritModes(changes []vfs.Change) error {
	going, changed := map[string]bool{}, false
	for _, change := range changes {
		going[change.Path] = going[change.Path] || change.Remove
	}
	for _, change := range changes {
		from, to := change.Source, change.Path
		info, err := f.root.Lstat(from)
		if err != nil || from == to || !info.Mode().IsRegular() {
			continue
		}
		mode := info.Mode().Perm()
		if !within(from, going) {
			mode |= 0o200 // no tool could make a read-only copy writable
		}
		f.removed[to], changed = removed{Mode: mode, Version: vfs.VersionOf(change.Data)}, true
		for path.Base(from) == path.Base(to) {
			if from, to = path.Dir(from), path.Dir(to); from == "." || f.isFolder(to) {
				break
			}
			if info, err := f.root.Lstat(from); err == nil {
				f.removed[to] = removed{Mode: info.Mode().Perm()}
			}
		}
	}
	return f.saveModes(changed)
}

// within reports whether a path, or a folder above it, is in a set.
func within(name string, set map[string]bool) bool {
	return set[name] || path.Dir(name) != name && within(path.Dir(name), set)
}

// modeFor gives the permissions for a version of a file, or 0 for the usual ones. present is 0 if the file is not on disk.
func (f *folder) modeFor(name, version string, present fs.FileMode) fs.FileMode {
	switch was := f.removed[name]; {
	case present != 0: // it keeps its own, but nobody gets to read by it what they could not read before
		for _, who := range []fs.FileMode{0o070, 0o007} {
			if was.Version == version && was.Mode&who == 0 {
				present &^= who
			}
		}
		return present
	case was.Version == version:
		return was.Mode
	case f.moved[version] != 0:
		return f.moved[version]
	case was.Version != "" && was.Mode&0o200 != 0: // it may have been edited before it went, unless it was read-only
		return was.Mode
	}
	return 0
}

// makeFolder makes a folder and those above it. One that comes back has the permissions that it had.
func (f *folder) makeFolder(name string) error {
	if f.isFolder(name) {
		return nil
	}
	if err := f.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	err := f.root.MkdirAll(name, 0o777)
	if was := f.removed[name]; err == nil && was.Mode != 0 && was.Version == "" {
		return f.root.Chmod(name, was.Mode|0o700)
	}
	return err
}
