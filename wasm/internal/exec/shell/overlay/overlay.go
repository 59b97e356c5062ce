// Package overlay is a writable file system, held in memory, over one that is
// only read. Paths are taken from its root, and ".." stops there.
package overlay

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/storage/vfs"
)

// Errno is a failure in the words of the C library, which scripts and models know.
type Errno string

func (e Errno) Error() string { return string(e) }

// The failures of a file system.
const (
	ErrNotExist Errno = "No such file or directory"
	ErrExist    Errno = "File exists"
	ErrIsDir    Errno = "Is a directory"
	ErrNotDir   Errno = "Not a directory"
	ErrNotEmpty Errno = "Directory not empty"
	ErrInvalid  Errno = "Invalid argument"
	ErrBadFile  Errno = "Bad file descriptor"
)

// MaxWritten is the most that the changed files may hold together.
const MaxWritten = 256 << 20

// FS is the overlay. It is safe for concurrent use.
type FS struct {
	base fs.FS
	full func(error)

	mu      sync.Mutex
	root    *node
	inodes  uint64
	written int64
	created int
	// temporary is /tmp, if it was made unasked. Left empty, it is forgotten.
	temporary *node
	// near holds the near match of each path that was missed, and legacy the files read that are not UTF-8: see Notes.
	near   map[string]*nearMatch
	legacy []string
}

// New lays an overlay on base. full hears of each write that is refused for passing a limit.
func New(base fs.FS, full func(error)) *FS {
	return &FS{base: base, full: full, inodes: 1, near: map[string]*nearMatch{}, root: &node{origin: ".", folder: true, inode: 1}}
}

// split cleans a path into its parts. The root has none.
func split(name string) []string {
	return strings.FieldsFunc(path.Clean("/"+name), func(r rune) bool { return r == '/' })
}

func (f *FS) find(parts []string) (*node, error) {
	n := f.root
	for _, part := range parts {
		if err := f.list(n); err != nil {
			return nil, err
		}
		if n = n.children[part]; n == nil {
			f.findNear(parts) // only to note it
			return nil, ErrNotExist
		}
	}
	return n, nil
}

// place finds the folder that holds name, or would.
func (f *FS) place(name string) (folder *node, base string, err error) {
	parts := split(name)
	if len(parts) == 0 {
		return nil, "", ErrInvalid
	}
	above, base := parts[:len(parts)-1], parts[len(parts)-1]
	folder, err = f.find(above)
	if err == ErrNotExist && slices.Equal(above, []string{"tmp"}) {
		folder, err = f.makeTemporary()
	}
	if err != nil {
		return nil, "", err
	}
	return folder, base, f.list(folder)
}

// MakeTemporary makes /tmp, which scripts take for granted. So does the making of a file in it.
func (f *FS) MakeTemporary() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, err := f.find([]string{"tmp"}); err == ErrNotExist {
		_, _ = f.makeTemporary() // the command that wants it will say that it is missing
	}
}

func (f *FS) makeTemporary() (folder *node, err error) {
	f.temporary, err = f.create(f.root, "tmp", true)
	return f.temporary, err
}

// checkName refuses at once a name that could not be saved later.
func checkName(name string) error {
	clean, err := vfs.Clean(name)
	if err == nil && clean != name {
		return ErrInvalid
	}
	return err
}

func (f *FS) create(folder *node, name string, isFolder bool) (*node, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	if err := vfs.CheckCount(f.created + 1); err != nil {
		f.full(err)
		return nil, err
	}
	f.created++
	f.inodes++
	n := &node{folder: isFolder, inode: f.inodes, loaded: true, fresh: true, children: map[string]*node{}}
	folder.children[name] = n
	return n, nil
}

// forget gives back the room of a node that has lost its name.
func (f *FS) forget(n *node) {
	if n.fresh {
		f.created--
	}
	if !n.folder && n.origin == "" {
		f.written -= n.size
	}
}

// Stat describes a file or a folder.
func (f *FS) Stat(name string) (Info, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.find(split(name))
	if err != nil {
		return Info{}, err
	}
	return n.info(path.Base(name)), nil
}

// ReadDir lists a folder in byte order.
func (f *FS) ReadDir(name string) ([]Info, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.find(split(name))
	if err == nil {
		err = f.list(n)
	}
	if err != nil {
		return nil, err
	}
	var infos []Info
	for _, child := range slices.Sorted(maps.Keys(n.children)) {
		infos = append(infos, n.children[child].info(child))
	}
	return infos, nil
}

// ReadFile returns a copy of a file's bytes.
func (f *FS) ReadFile(name string) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.find(split(name))
	if err == nil {
		err = f.load(n)
	}
	if err != nil {
		return nil, err
	}
	return bytes.Clone(n.data), nil
}

// WriteFile creates or replaces a file.
func (f *FS) WriteFile(name string, data []byte) error {
	file, err := f.Open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err == nil {
		_, err = file.Write(data)
	}
	return err
}

// MarkCopy records that one file is a copy of another: see vfs.Change.Source.
func (f *FS) MarkCopy(from, to string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	original, _ := f.find(split(from)) // either may be a device, which has no node
	if made, _ := f.find(split(to)); original != nil && made != nil {
		made.source = original.source
	}
}

// Mkdir makes one folder.
func (f *FS) Mkdir(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, err := f.find(split(name)); err == nil {
		return ErrExist
	}
	folder, base, err := f.place(name)
	if err == nil {
		_, err = f.create(folder, base, true)
	}
	return err
}

// MkdirAll makes a folder and those above it, where they are missing.
func (f *FS) MkdirAll(name string) error {
	parts := split(name)
	for i := range parts {
		if err := f.Mkdir(path.Join(parts[:i+1]...)); err != nil && err != ErrExist {
			return err
		}
	}
	if info, err := f.Stat(name); err != nil || !info.IsDir() {
		return ErrExist
	}
	return nil
}

// Remove takes away a file or an empty folder.
func (f *FS) Remove(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, err := f.find(split(name)); err != nil {
		return err
	}
	folder, base, err := f.place(name)
	if err != nil {
		return err
	}
	return f.unlink(folder, base)
}

func (f *FS) unlink(folder *node, name string) error {
	n := folder.children[name]
	if n.folder {
		if err := f.list(n); err != nil {
			return err
		}
		if len(n.children) > 0 {
			return ErrNotEmpty
		}
	}
	f.forget(n)
	delete(folder.children, name)
	return nil
}

// Rename moves a file or a folder as rename(2) does.
func (f *FS) Rename(from, to string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.find(split(from))
	if err != nil {
		return err
	}
	if strings.HasPrefix(path.Clean("/"+to), path.Clean("/"+from)+"/") {
		return ErrInvalid
	}
	source, oldName, err := f.place(from)
	if err != nil {
		return err
	}
	target, newName, err := f.place(to)
	if err != nil {
		return err
	}
	switch old := target.children[newName]; {
	case old == n:
		return nil
	case old == nil:
		err = checkName(newName)
	case old.folder && !n.folder:
		err = ErrIsDir
	case !old.folder && n.folder:
		err = ErrNotDir
	default:
		err = f.unlink(target, newName)
	}
	if err == nil {
		delete(source.children, oldName)
		target.children[newName] = n
	}
	return err
}

// resize gives a file a new length. From then on its bytes are the overlay's own.
func (f *FS) resize(name string, n *node, size int64) error {
	growth := size
	if n.origin == "" {
		growth -= n.size
	}
	err := vfs.CheckSize(name, size)
	if err == nil && f.written+growth > MaxWritten {
		err = fmt.Errorf("the changed files pass the limit of %s for one command", vfs.Size(MaxWritten))
	}
	if err != nil {
		f.full(err)
		return err
	}
	if more := int(size) - len(n.data); more > 0 {
		n.data = append(n.data, make([]byte, more)...)
	}
	f.written += growth
	n.data, n.size, n.origin, n.loaded = n.data[:size], size, "", true
	return nil
}

// Peek is ReadFile for a reader that may never look at the bytes, so it leaves no note. The bytes must not be changed.
func (f *FS) Peek(name string) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	n, err := f.find(split(name))
	switch {
	case err != nil:
		return nil, err
	case n.loaded:
		return bytes.Clone(n.data), nil
	}
	return fs.ReadFile(f.base, n.origin)
}
