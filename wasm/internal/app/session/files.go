package session

import (
	"cmp"
	"sync"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

// fileList keeps the subscribers' lists of the files up to date.
type fileList struct {
	topic *broadcast.Topic

	mu    sync.Mutex
	shown vfs.Tree // what the subscribers have been told
}

// ShowFiles sends a client the files and the unsaved editor texts, and from then on each change to the files.
// Beside an error, it sends what can be read.
func (s *Session) ShowFiles(c *broadcast.Client) error {
	list := &s.files
	list.mu.Lock()
	defer list.mu.Unlock()
	list.publish(s.Workspace.Tree())
	// The listing reads each level of folders at once, and so spares what follows many small reads.
	found, damage := list.shown.Files()
	all := protocol.Files{Reset: true}
	for _, f := range found {
		all.Put = append(all.Put, protocol.File{Path: f.Path, Size: f.Size()})
	}
	buffers, err := s.Workspace.Buffers()
	unsaved := protocol.Buffers{Buffers: []protocol.Buffer{}}
	for _, b := range buffers {
		unsaved.Buffers = append(unsaved.Buffers, protocol.Buffer(b))
	}
	send := list.topic.Join(c)
	send(all)
	send(unsaved)
	return cmp.Or(damage, err)
}

// Watched reports whether any client subscribes to a chat of this workspace.
func (s *Session) Watched() bool { return s.files.topic.Watched() }

func (l *fileList) update(tree vfs.Tree) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publish(tree)
}

func (l *fileList) publish(tree vfs.Tree) {
	before := l.shown
	if l.shown = tree; !l.topic.Joined() {
		return
	}
	var update protocol.Files
	for _, d := range vfs.Changed(before, tree) {
		if d.Kind == vfs.Removed {
			update.Removed = append(update.Removed, d.Path)
		} else if info, err := tree.Stat(d.Path); err == nil {
			update.Put = append(update.Put, protocol.File{Path: d.Path, Size: info.Size()})
		}
	}
	if len(update.Put)+len(update.Removed) > 0 {
		l.topic.Publish(update)
	}
}
