package vfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"time"
)

// info is an entry as fs.FileInfo. Files have no times or modes: equal bytes are equal files.
type info struct{ entry entry }

func (i info) Name() string       { return i.entry.name }
func (i info) IsDir() bool        { return i.entry.folder }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) Sys() any           { return nil }

func (i info) Size() int64 {
	if i.entry.folder {
		return 0
	}
	return i.entry.size
}

func (i info) Mode() fs.FileMode {
	if i.entry.folder {
		return fs.ModeDir | 0o755
	}
	return 0o644
}

type openFile struct {
	*bytes.Reader
	info info
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

type openFolder struct {
	info   info
	tree   Tree
	path   string
	listed bool
	rest   []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.path, Err: errors.New("it is a folder")}
}

// ReadDir gives what survives of a damaged folder beside its error.
func (f *openFolder) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !f.listed {
		var found []File
		found, err = f.tree.walk([]File{{Path: f.path, entry: f.info.entry}}, false)
		for _, file := range found {
			f.rest = append(f.rest, fs.FileInfoToDirEntry(info{file.entry}))
		}
		f.listed = true
	}
	if n > 0 && len(f.rest) == 0 && err == nil {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	entries, f.rest = f.rest[:n:n], f.rest[n:]
	return entries, err
}
