package overlay

import (
	"io/fs"
	"path"
	"time"
	"unicode/utf8"

	"buttercup/wasm/internal/storage/vfs"
)

// A node is a file or a folder, whatever its name.
type node struct {
	// origin is where the base has it. It is empty for a new folder and for a file that was written.
	origin string
	// source is the file of the base that this one is, was or was copied from.
	source string
	folder bool
	inode  uint64
	size   int64
	// fresh marks what was made here; loaded, that data or children are in memory.
	fresh, loaded bool
	data          []byte
	children      map[string]*node
	// had holds the folder's names in the base, and whether each was a folder.
	had map[string]bool
	// spellings holds, by vfs.NearKey, those of the names that are not their own key.
	spellings map[string][]string
}

func (f *FS) list(n *node) error {
	if !n.folder {
		return ErrNotDir
	}
	if n.loaded {
		return nil
	}
	entries, err := fs.ReadDir(f.base, n.origin)
	if err != nil {
		return err
	}
	n.children, n.had, n.spellings = map[string]*node{}, map[string]bool{}, map[string][]string{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f.inodes++
		origin := path.Join(n.origin, entry.Name())
		n.children[entry.Name()] = &node{origin: origin, source: origin, folder: entry.IsDir(), inode: f.inodes, size: info.Size()}
		n.had[entry.Name()] = entry.IsDir()
		if key := vfs.NearKey(entry.Name()); key != entry.Name() {
			n.spellings[key] = append(n.spellings[key], entry.Name())
		}
	}
	n.loaded = true
	return nil
}

func (f *FS) load(n *node) (err error) {
	if n.folder {
		return ErrIsDir
	}
	if !n.loaded {
		if n.data, err = fs.ReadFile(f.base, n.origin); err == nil {
			n.loaded, n.size = true, int64(len(n.data))
			if !utf8.Valid(n.data) {
				if _, encoding, _ := vfs.Decode(n.data); encoding.IsLegacy() {
					f.legacy = append(f.legacy, n.origin)
				}
			}
		}
	}
	return err
}

func (n *node) info(name string) Info {
	if n.folder {
		return Info{name: name, folder: true, Inode: n.inode}
	}
	return Info{name: name, size: n.size, Inode: n.inode}
}

// Info is an fs.FileInfo. A workspace keeps no times, owners or modes.
type Info struct {
	Inode  uint64
	name   string
	size   int64
	folder bool
}

func (i Info) Name() string     { return i.name }
func (i Info) Size() int64      { return i.size }
func (i Info) IsDir() bool      { return i.folder }
func (Info) ModTime() time.Time { return time.Unix(0, 0) }
func (Info) Sys() any           { return nil }

func (i Info) Mode() fs.FileMode {
	if i.folder {
		return fs.ModeDir | 0o755
	}
	return 0o644
}
