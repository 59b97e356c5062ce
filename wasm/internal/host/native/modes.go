//go:build !js

package native

import (
	"io/fs"
	"path"

	"buttercup/wasm/internal/storage/vfs"
)

// removed is what a file or a folder was when it was taken away. The store knows nothing of permissions.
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
	if len(names) == 0 || f.modesFile == "" {
		return nil
	}
	return writeJSON(f.modesFile, f.removed)
}

// modeOf gives the permissions for a file that is not on disk, or 0 for the usual ones.
func (f *folder) modeOf(name, version string) fs.FileMode {
	switch was := f.removed[name]; {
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
	if info, err := f.root.Lstat(name); err == nil && info.IsDir() || name == "." {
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
