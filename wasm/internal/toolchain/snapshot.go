package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"time"

	"buttercup/wasm/internal/vfs"
)

// entry describes a file or a folder across the line. It is an fs.FileInfo.
type entry struct {
	Base   string
	Bytes  int64
	Folder bool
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
	return &entry{path.Base(name), info.Size(), info.IsDir()}, nil
}

func list(files fs.FS, name string) ([]entry, error) {
	children, err := fs.ReadDir(files, name)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(children))
	for i, child := range children {
		info, err := child.Info()
		if err != nil {
			return nil, err
		}
		entries[i] = entry{info.Name(), info.Size(), info.IsDir()}
	}
	return entries, nil
}

// Stat implements fs.StatFS, without moving the file's bytes.
func (h Host) Stat(name string) (fs.FileInfo, error) {
	info, _, err := ask[*entry](h, askStat, name)
	if err == nil && info == nil {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return *info, nil
}

// Open implements fs.FS.
func (h Host) Open(name string) (fs.File, error) {
	info, err := h.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		entries, _, err := ask[[]entry](h, askList, name)
		return &openFolder{opened{info}, entries}, err
	}
	_, data, err := ask[any](h, askRead, name)
	return openFile{opened{info}, bytes.NewReader(data)}, err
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
func Commit(ctx context.Context, files vfs.FS, pinned fs.FS, changes []vfs.Change) error {
	for _, change := range changes {
		then, errThen := contents(pinned, change.Path)
		now, errNow := contents(files, change.Path)
		if err := errors.Join(errThen, errNow); err != nil {
			return err
		}
		if !maps.EqualFunc(then, now, bytes.Equal) {
			return fmt.Errorf("%s was changed meanwhile, so nothing was saved", change.Path)
		}
	}
	return files.Apply(ctx, changes...)
}

// contents reads the file at root, or all the files under it.
func contents(files fs.FS, root string) (map[string][]byte, error) {
	found := map[string][]byte{}
	err := fs.WalkDir(files, root, func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			found[name], err = fs.ReadFile(files, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	return found, err
}
