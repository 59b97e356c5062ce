// Package npm holds the shell's commands for a JavaScript project's packages and its build.
package npm

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// view is the shell's files, with what the script has changed so far, as an fs.FS.
type view struct{ files *overlay.FS }

// plain makes a path below a file one that does not exist, as it is in a workspace.
func (v view) plain(name string, err error) error {
	if errors.Is(err, overlay.ErrNotExist) || errors.Is(err, overlay.ErrNotDir) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return nil
}

func (v view) Stat(name string) (fs.FileInfo, error) {
	info, err := v.files.Stat(path.Join("/", name))
	return info, v.plain(name, err)
}

func (v view) ReadFile(name string) ([]byte, error) {
	data, err := v.files.ReadFile(path.Join("/", name))
	return bytes.Clone(data), v.plain(name, err)
}

func (v view) ReadDir(name string) (entries []fs.DirEntry, err error) {
	infos, err := v.files.ReadDir(path.Join("/", name))
	for _, info := range infos {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, v.plain(name, err)
}

// Open is not called by the functions of package fs, which prefer the methods above.
func (v view) Open(name string) (fs.File, error) { return nil, v.plain(name, errors.ErrUnsupported) }

// inWorkspace gives the workspace's name for an absolute path.
func inWorkspace(name string) string { return path.Join(".", name) }
