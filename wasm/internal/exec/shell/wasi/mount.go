package wasi

import (
	"io"
	"io/fs"
	"os"

	wasifs "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// mount is an overlay as wazero wants it. Links are left unimplemented.
type mount struct {
	wasifs.UnimplementedFS
	files *overlay.FS
}

func errno(err error) wasifs.Errno {
	switch err {
	case nil, io.EOF:
		return 0
	case overlay.ErrNotExist:
		return wasifs.ENOENT
	case overlay.ErrExist:
		return wasifs.EEXIST
	case overlay.ErrIsDir:
		return wasifs.EISDIR
	case overlay.ErrNotDir:
		return wasifs.ENOTDIR
	case overlay.ErrNotEmpty:
		return wasifs.ENOTEMPTY
	case overlay.ErrInvalid:
		return wasifs.EINVAL
	case overlay.ErrBadFile:
		return wasifs.EBADF
	}
	return wasifs.EIO
}

func withErrno[T any](value T, err error) (T, wasifs.Errno) { return value, errno(err) }

func stat(info overlay.Info) sys.Stat_t {
	return sys.Stat_t{Ino: info.Inode, Mode: info.Mode(), Nlink: 1, Size: info.Size()}
}

func (m mount) OpenFile(name string, flag wasifs.Oflag, _ fs.FileMode) (wasifs.File, wasifs.Errno) {
	osFlag := 0
	for theirs, ours := range map[wasifs.Oflag]int{
		wasifs.O_RDWR: os.O_RDWR, wasifs.O_WRONLY: os.O_WRONLY,
		wasifs.O_CREAT: os.O_CREATE, wasifs.O_EXCL: os.O_EXCL, wasifs.O_TRUNC: os.O_TRUNC,
	} {
		if flag&theirs != 0 {
			osFlag |= ours
		}
	}
	info, err := m.files.Stat(name)
	switch wanted := flag&wasifs.O_DIRECTORY != 0; {
	case info.IsDir() && (wanted || osFlag == os.O_RDONLY):
		return &folder{files: m.files, name: name, info: info}, 0
	case wanted && err == nil:
		return nil, wasifs.ENOTDIR
	}
	opened, err := m.files.Open(name, osFlag)
	if err != nil {
		return nil, errno(err)
	}
	return &file{file: opened, appends: flag&wasifs.O_APPEND != 0}, 0
}

func (m mount) Stat(name string) (sys.Stat_t, wasifs.Errno) {
	info, err := m.files.Stat(name)
	return stat(info), errno(err)
}

func (m mount) Lstat(name string) (sys.Stat_t, wasifs.Errno)  { return m.Stat(name) }
func (m mount) Mkdir(name string, _ fs.FileMode) wasifs.Errno { return errno(m.files.Mkdir(name)) }
func (m mount) Rename(from, to string) wasifs.Errno           { return errno(m.files.Rename(from, to)) }
func (m mount) Rmdir(name string) wasifs.Errno                { return m.remove(name, true, wasifs.ENOTDIR) }
func (m mount) Unlink(name string) wasifs.Errno               { return m.remove(name, false, wasifs.EISDIR) }
func (mount) Readlink(string) (string, wasifs.Errno)          { return "", wasifs.EINVAL }

func (m mount) Utimens(name string, _, _ int64) wasifs.Errno {
	_, code := m.Stat(name)
	return code
}

func (m mount) remove(name string, isFolder bool, otherwise wasifs.Errno) wasifs.Errno {
	if info, err := m.files.Stat(name); err == nil && info.IsDir() != isFolder {
		return otherwise
	}
	return errno(m.files.Remove(name))
}

type file struct {
	wasifs.UnimplementedFile
	file    *overlay.File
	appends bool
}

func (f *file) Ino() (sys.Inode, wasifs.Errno)    { return f.file.Stat().Inode, 0 }
func (f *file) Stat() (sys.Stat_t, wasifs.Errno)  { return stat(f.file.Stat()), 0 }
func (f *file) IsAppend() bool                    { return f.appends }
func (f *file) Truncate(size int64) wasifs.Errno  { return errno(f.file.Truncate(size)) }
func (f *file) Utimens(_, _ int64) wasifs.Errno   { return 0 }
func (f *file) Read(p []byte) (int, wasifs.Errno) { return withErrno(f.file.Read(p)) }

func (f *file) SetAppend(on bool) wasifs.Errno {
	f.appends = on
	return 0
}

func (f *file) Write(p []byte) (int, wasifs.Errno) {
	if f.appends {
		_, _ = f.file.Seek(0, io.SeekEnd) // the end is always a valid place
	}
	return withErrno(f.file.Write(p))
}

func (f *file) Pread(p []byte, offset int64) (int, wasifs.Errno) {
	return withErrno(f.file.Pread(p, offset))
}

func (f *file) Pwrite(p []byte, offset int64) (int, wasifs.Errno) {
	return withErrno(f.file.Pwrite(p, offset))
}

//nolint:govet // wazero's Seek is not io.Seeker's
func (f *file) Seek(offset int64, whence int) (int64, wasifs.Errno) {
	return withErrno(f.file.Seek(offset, whence))
}

type folder struct {
	wasifs.DirFile
	files  *overlay.FS
	name   string
	info   overlay.Info
	listed bool
	unread []overlay.Info
}

func (f *folder) Dev() (uint64, wasifs.Errno)      { return 0, 0 }
func (f *folder) Ino() (sys.Inode, wasifs.Errno)   { return f.info.Inode, 0 }
func (f *folder) Stat() (sys.Stat_t, wasifs.Errno) { return stat(f.info), 0 }
func (f *folder) Utimens(_, _ int64) wasifs.Errno  { return 0 }
func (f *folder) Sync() wasifs.Errno               { return 0 }
func (f *folder) Datasync() wasifs.Errno           { return 0 }
func (f *folder) Close() wasifs.Errno              { return 0 }

//nolint:govet // wazero's Seek is not io.Seeker's; on a folder it only rewinds
func (f *folder) Seek(int64, int) (int64, wasifs.Errno) {
	f.listed = false
	return 0, 0
}

func (f *folder) Readdir(n int) (entries []wasifs.Dirent, _ wasifs.Errno) {
	if !f.listed {
		var err error
		if f.unread, err = f.files.ReadDir(f.name); err != nil {
			return nil, errno(err)
		}
		f.listed = true
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	for _, info := range f.unread[:n] {
		entries = append(entries, wasifs.Dirent{Ino: info.Inode, Name: info.Name(), Type: info.Mode().Type()})
	}
	f.unread = f.unread[n:]
	return entries, 0
}
