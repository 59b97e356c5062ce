package overlay

import (
	"io"
	"os"
	"path"
	"strings"
)

// File is an open file. It outlives its name, as on Unix.
type File struct {
	fs       *FS
	node     *node
	name     string
	flag     int
	position int64
}

// Open opens a file with the flags of package os.
func (f *FS) Open(name string, flag int) (*File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	file := &File{fs: f, name: strings.TrimPrefix(path.Clean(name), "/"), flag: flag}
	var err error
	file.node, err = f.find(split(name))
	// Only reading takes a near match: cat "it’s" > "it's" must not empty the file that it reads.
	if err == ErrNotExist && flag == os.O_RDONLY {
		if near, match := f.findNear(split(name)); near != nil {
			file.node, match.taken, err = near, true, nil
		}
	}
	switch {
	case err == ErrNotExist && flag&os.O_CREATE != 0:
		var folder *node
		if folder, name, err = f.place(name); err == nil {
			file.node, err = f.create(folder, name, false)
		}
	case err != nil:
	case flag&os.O_EXCL != 0:
		err = ErrExist
	case flag&os.O_TRUNC != 0 && !file.node.folder:
		err = f.resize(file.name, file.node, 0)
	default:
		err = f.load(file.node)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat describes the file as it is now.
func (f *File) Stat() Info {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	return f.node.info(path.Base(f.name))
}

func (f *File) Read(p []byte) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	n, err := f.readAt(p, f.position)
	f.position += int64(n)
	return n, err
}

// Pread reads at an offset, and leaves the position alone.
func (f *File) Pread(p []byte, offset int64) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	return f.readAt(p, offset)
}

func (f *File) readAt(p []byte, offset int64) (int, error) {
	switch {
	case f.flag&os.O_WRONLY != 0:
		return 0, ErrBadFile
	case offset < 0:
		return 0, ErrInvalid
	case offset >= f.node.size:
		return 0, io.EOF
	}
	return copy(p, f.node.data[offset:]), nil
}

func (f *File) Write(p []byte) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	if f.flag&os.O_APPEND != 0 {
		f.position = f.node.size
	}
	n, err := f.writeAt(p, f.position)
	f.position += int64(n)
	return n, err
}

// Pwrite writes at an offset, and leaves the position alone.
func (f *File) Pwrite(p []byte, offset int64) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	return f.writeAt(p, offset)
}

func (f *File) writeAt(p []byte, offset int64) (int, error) {
	end := offset + int64(len(p))
	if offset < 0 || end < 0 {
		return 0, ErrInvalid
	}
	if err := f.resize(max(end, f.node.size)); err != nil {
		return 0, err
	}
	return copy(f.node.data[offset:], p), nil
}

// Truncate sets the file's length.
func (f *File) Truncate(size int64) error {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	if size < 0 {
		return ErrInvalid
	}
	return f.resize(size)
}

func (f *File) resize(size int64) error {
	if f.flag&(os.O_WRONLY|os.O_RDWR) == 0 {
		return ErrBadFile
	}
	return f.fs.resize(f.name, f.node, size)
}

// Seek implements io.Seeker.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	switch whence {
	case io.SeekCurrent:
		offset += f.position
	case io.SeekEnd:
		offset += f.node.size
	}
	if offset < 0 {
		return 0, ErrInvalid
	}
	f.position = offset
	return offset, nil
}

// Close does nothing: each write has already taken effect.
func (f *File) Close() error { return nil }

// Feeds reports whether what is written to w would come out of f, so that copying one to the other could never end.
func (f *File) Feeds(w io.Writer) bool {
	out, ok := w.(*File)
	return ok && out.node == f.node && f.Stat().Size() > 0
}
