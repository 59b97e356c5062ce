package toolchain

import (
	"bytes"
	"io/fs"
	"path"
	"sync"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	// aheadAfter is how many files an instance opens before it is taken to be going through them all.
	aheadAfter = 4
	aheadBytes = 1 << 20
)

// following answers with the files that come after name in its folder, as far as they fit.
// One that cannot be read is left out, to fail when it is asked for. So is a secrets file, whose reading may put a question.
func following(files fs.FS, name string) (bridge.Payload, error) {
	entries, _ := fs.ReadDir(files, path.Dir(name))
	var names []string
	var blobs [][]byte
	room := int64(aheadBytes)
	for _, entry := range entries {
		next := path.Join(path.Dir(name), entry.Name())
		info, err := entry.Info()
		if err != nil || entry.IsDir() || entry.Name() < path.Base(name) || info.Size() > room || vfs.IsSecret(next) {
			continue
		}
		if data, err := fs.ReadFile(files, next); err == nil {
			names, blobs, room = append(names, next), append(blobs, data), room-info.Size()
		}
	}
	return bridge.Pack(names, blobs...)
}

// ReadAhead is a Host's files for work such as grep -r, where a question for each file would take most of the time.
type ReadAhead struct {
	Host
	mu     sync.Mutex
	unread map[string][]byte
	read   map[string]bool
}

// NewReadAhead reads through host.
func NewReadAhead(host Host) *ReadAhead {
	return &ReadAhead{Host: host, unread: map[string][]byte{}, read: map[string]bool{}}
}

// ReadFile implements fs.ReadFileFS.
func (r *ReadAhead) ReadFile(name string) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.read[name] = true
	if _, ok := r.unread[name]; !ok && len(r.read) > aheadAfter {
		r.fetch(name)
	}
	data, ok := r.unread[name]
	if !ok {
		return fs.ReadFile(r.Host, name)
	}
	delete(r.unread, name)
	return bytes.Clone(data), nil
}

// fetch may fail: the file is then asked for by itself.
func (r *ReadAhead) fetch(name string) {
	question, _ := bridge.Pack(name)
	answer, _ := r.ask(r.ctx, askFollowing, question)
	if names, err := bridge.Unpack[[]string](answer); err == nil && len(names) == len(answer.Blobs) {
		for i, name := range names {
			r.unread[name] = answer.Blobs[i]
		}
	}
}
