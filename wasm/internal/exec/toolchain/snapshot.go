package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"

	"buttercup/wasm/internal/storage/vfs"
)

// entry describes a file or a folder to an instance. It is an fs.FileInfo.
type entry struct {
	Base   string
	Bytes  int64
	Folder bool `json:",omitempty"`
	// Missing is for an answer among many, where nil says nothing.
	Missing bool `json:",omitempty"`
	// Children is set for a folder that was opened.
	Children []entry `json:",omitempty"`
}

func (e entry) Name() string     { return e.Base }
func (e entry) Size() int64      { return e.Bytes }
func (e entry) IsDir() bool      { return e.Folder }
func (entry) ModTime() time.Time { return time.Time{} }
func (entry) Sys() any           { return nil }

func (e entry) Mode() fs.FileMode {
	if e.Folder {
		return fs.ModeDir | 0o755
	}
	return 0o644
}

// stat gives nil for what is not there: an error would lose its type on the way.
func stat(files fs.FS, name string) (*entry, error) {
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &entry{Base: path.Base(name), Bytes: info.Size(), Folder: info.IsDir()}, nil
}

// open is stat with a file's bytes or a folder's children, since each question crosses two threads twice.
func open(files fs.FS, name string) (*entry, []byte, error) {
	found, err := stat(files, name)
	if found == nil {
		return nil, nil, err
	}
	if !found.Folder {
		data, err := fs.ReadFile(files, name)
		return found, data, err
	}
	children, err := fs.ReadDir(files, name)
	for _, child := range children {
		info, err := child.Info()
		if err != nil {
			return nil, nil, err
		}
		found.Children = append(found.Children, entry{Base: info.Name(), Bytes: info.Size(), Folder: info.IsDir()})
	}
	return found, nil, err
}

func (h Host) find(question, name string) (entry, []byte, error) {
	var err error
	found := h.needs.file(lookup{question, name})
	if found.entry == nil {
		found.entry, found.data, err = ask[*entry](h, question, name)
	}
	if err == nil && (found.entry == nil || found.Missing) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return entry{}, nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return *found.entry, found.data, nil
}

// Stat implements fs.StatFS, without moving the file's bytes.
func (h Host) Stat(name string) (fs.FileInfo, error) {
	found, _, err := h.find(askStat, name)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// Open implements fs.FS.
func (h Host) Open(name string) (fs.File, error) {
	found, data, err := h.find(askOpen, name)
	switch {
	case err != nil:
		return nil, err
	case found.Folder:
		return &openFolder{opened{found}, found.Children}, nil
	}
	return openFile{opened{found}, bytes.NewReader(data)}, nil
}

type opened struct{ info fs.FileInfo }

func (o opened) Stat() (fs.FileInfo, error) { return o.info, nil }
func (opened) Close() error                 { return nil }

type openFile struct {
	opened
	*bytes.Reader
}

type openFolder struct {
	opened
	unread []entry
}

func (f *openFolder) Read([]byte) (int, error) {
	return 0, fmt.Errorf("%s is a folder", f.info.Name())
}

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	entries := make([]fs.DirEntry, n)
	for i, e := range f.unread[:n] {
		entries[i] = fs.FileInfoToDirEntry(e)
	}
	f.unread = f.unread[n:]
	return entries, nil
}

// Commit saves a reply's changes as one, unless something that they touch is no
// longer as it was in pinned, the snapshot that the instance read.
func Commit(ctx context.Context, files vfs.FS, pinned vfs.Tree, changes []vfs.Change) error {
	based := make([]vfs.Change, len(changes))
	for i, change := range changes {
		based[i] = change.BasedOn(pinned)
	}
	return files.Apply(ctx, based...)
}
