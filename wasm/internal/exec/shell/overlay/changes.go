package overlay

import (
	"maps"
	"path"
	"slices"

	"buttercup/wasm/internal/storage/vfs"
)

// Changes lists what turns the base into the overlay, removals first. A
// workspace cannot hold a folder without files, so those are listed apart.
func (f *FS) Changes() (changes []vfs.Change, emptyFolders []string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := collector{fs: f}
	err = c.folder(".", f.root, true)
	return append(c.removals, c.writes...), c.empty, err
}

type collector struct {
	fs               *FS
	removals, writes []vfs.Change
	empty            []string
}

// folder collects the changes under n. If it is kept, the base's own folder is still there to build on.
func (c *collector) folder(name string, n *node, kept bool) error {
	if kept && !n.loaded {
		return nil
	}
	if err := c.fs.list(n); err != nil {
		return err
	}
	if len(n.children) == 0 && name != "." && n != c.fs.temporary {
		c.empty = append(c.empty, name)
	}
	if kept {
		c.gone(name, n)
	}
	for _, base := range slices.Sorted(maps.Keys(n.children)) {
		child, at := n.children[base], path.Join(name, base)
		stays := kept && child.origin == at
		var err error
		if child.folder {
			err = c.folder(at, child, stays)
		} else if !stays {
			err = c.fs.load(child)
			c.writes = append(c.writes, vfs.Change{Path: at, Data: child.data, Source: child.source})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// gone removes what the base has in a folder, unless it is still there or a write replaces it.
func (c *collector) gone(name string, n *node) {
	for _, base := range slices.Sorted(maps.Keys(n.had)) {
		child, at := n.children[base], path.Join(name, base)
		if child == nil || child.origin != at && (child.folder || n.had[base]) {
			c.removals = append(c.removals, vfs.Change{Path: at, Remove: true})
		}
	}
}
