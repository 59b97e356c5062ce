package chat

import (
	"context"
	"slices"
	"sync"

	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// A file that holds someone else's change, which the model has not read, is safe from being written over. Until the model
// is told, that is known from how the files differ from those it has seen. From then on the record is the conversation: a
// note names the files, and a later result says that one was read. Both are saved, and undo rewinds both.

// reader is what one agent has read during a request. Only that request's goroutine uses it.
type reader struct {
	versions map[string]string // by path
	unsaved  map[string]string // by path: the version of the unsaved text that an editor last gave for it
	recent   []string          // what the running call has read
}

func newReader() *reader {
	return &reader{versions: map[string]string{}, unsaved: map[string]string{}}
}

func (r *reader) takeRecent() (paths []string) {
	paths, r.recent = r.recent, nil
	return paths
}

func (r *reader) knows(tree vfs.Tree, path string) bool {
	version, read := r.versions[path]
	return read && version == tree.Version(path)
}

// saw is called by a tool that has shown the model a file.
func (c *Chat) saw(path string) {
	if r := c.running(); r != nil {
		r.reader.versions[path], r.reader.recent = c.Workspace.Tree().Version(path), append(r.reader.recent, path)
	}
}

// unreadNow gives a test of whether a file is guarded, as things stand.
func (c *Chat) unreadNow() func(path string) bool {
	tree, seen, r, told := c.Workspace.Tree(), c.Log.Seen(), c.running(), sync.OnceValue(c.toldUnread)
	return func(path string) bool {
		if r != nil && r.reader.knows(tree, path) {
			return false
		}
		if seen.ID() != tree.ID() && seen.Version(path) != tree.Version(path) {
			return true
		}
		_, found := slices.BinarySearch(told(), path)
		return found
	}
}

// toldUnread is sorted.
func (c *Chat) toldUnread() []string {
	told, _ := compact.Load(c.Log) // a log that cannot be read is reported by the request that needs it
	return told.Files().Edited
}

// Unread lists the guarded files, for a conversation that is to follow this one.
func (c *Chat) Unread() []string {
	paths := c.toldUnread()
	for _, d := range vfs.Changed(c.Log.Seen(), c.Workspace.Tree()) {
		paths = append(paths, d.Path)
	}
	return paths
}

// agentFiles is the files as the tools change them. An agent that has read a file still knows it after its own change.
type agentFiles struct {
	*workspace.Chat
	owner *Chat
}

func (f agentFiles) Apply(ctx context.Context, changes ...vfs.Change) error {
	before := f.Tree()
	err := f.Chat.Apply(ctx, changes...)
	if r := f.owner.running(); r != nil && err == nil {
		for _, change := range changes {
			if r.reader.knows(before, change.Path) {
				r.reader.versions[change.Path] = before.VersionFor(change.Path, change.Data)
			}
		}
	}
	return err
}
