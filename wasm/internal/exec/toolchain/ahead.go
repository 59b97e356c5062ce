package toolchain

import (
	"bytes"
	"io/fs"
	"path"
	"sync"
)

const (
	// aheadAfter is how many files, or folders, an instance opens before it is taken to be going through them all.
	aheadAfter = 4
	// One question asks for at most aheadTimes as many as have been opened so far, and within these limits.
	aheadTimes = 16
	aheadCount = 1000
	aheadBytes = 1 << 20
)

// ReadAhead is a Host's files for work such as grep -r, where a question for each file would take most of the time.
// With a file, it asks for those that were listed after it, and with a folder for such folders.
type ReadAhead struct {
	Host
	mu             sync.Mutex
	files, folders listed
}

// listed is the files, or the folders, in the order of their listing.
type listed struct {
	all    []*ahead
	byPath map[string]int
	opened int
}

// ahead is what is known of a path. Its answer is kept from its arrival until it is used.
type ahead struct {
	path  string
	size  int64
	asked bool
	answer
}

// NewReadAhead reads through host.
func NewReadAhead(host Host) *ReadAhead {
	return &ReadAhead{Host: host, files: listed{byPath: map[string]int{}}, folders: listed{byPath: map[string]int{}}}
}

// ReadFile implements fs.ReadFileFS.
func (r *ReadAhead) ReadFile(name string) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if found, data := r.take(&r.files, name); found != nil {
		return bytes.Clone(data), nil
	}
	return fs.ReadFile(r.Host, name)
}

// ReadDir implements fs.ReadDirFS.
func (r *ReadAhead) ReadDir(name string) ([]fs.DirEntry, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found, _ := r.take(&r.folders, name)
	if found == nil {
		asked, _, err := r.find(askOpen, name)
		if err != nil {
			return nil, err
		}
		if found = &asked; !found.Folder {
			return fs.ReadDir(r.Host, name) // for its error
		}
		r.note(name, found.Children)
	}
	return (&openFolder{unread: found.Children}).ReadDir(-1)
}

func (r *ReadAhead) note(folder string, children []entry) {
	for _, child := range children {
		l, name := &r.files, path.Join(folder, child.Base)
		if child.Folder {
			l = &r.folders
		}
		if _, known := l.byPath[name]; !known {
			l.byPath[name], l.all = len(l.all), append(l.all, &ahead{path: name, size: child.Bytes})
		}
	}
}

// take gives nil for what must be asked for by itself.
func (r *ReadAhead) take(l *listed, name string) (found *entry, data []byte) {
	at, known := l.byPath[name]
	if !known {
		return nil, nil
	}
	wanted := l.all[at]
	if l.opened++; !wanted.asked && l.opened > aheadAfter && wanted.size <= aheadBytes {
		r.fetch(l.batch(at))
	}
	found, data = wanted.entry, wanted.data
	wanted.asked, wanted.entry, wanted.data = true, nil, nil
	return found, data
}

// batch picks what fits into one question, from a place in the list on.
func (l *listed) batch(from int) (batch []*ahead) {
	room := int64(aheadBytes)
	for _, next := range l.all[from:min(len(l.all), from+min(aheadTimes*l.opened, aheadCount))] {
		if !next.asked && next.size <= room {
			next.asked, batch, room = true, append(batch, next), room-next.size
		}
	}
	return batch
}

func (r *ReadAhead) fetch(batch []*ahead) {
	lookups := make([]lookup, len(batch))
	for i, a := range batch {
		lookups[i] = lookup{askOpen, a.path}
	}
	for i, found := range r.findMany(lookups) {
		if found.entry != nil && !found.Missing {
			batch[i].answer = found
			r.note(batch[i].path, found.Children)
		}
	}
}
