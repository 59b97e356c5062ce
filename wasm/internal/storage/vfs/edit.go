package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"buttercup/wasm/internal/storage/store"
)

// Edit makes changes in order, puts the new objects in batch, and returns the
// ID of the resulting tree, which can be read once the batch is committed.
// Every condition is checked against t, before any change.
func (t Tree) Edit(batch *store.Batch, changes ...Change) (store.ID, error) {
	if err := t.Check(changes...); err != nil {
		return store.ID{}, err
	}
	e := editor{tree: t, batch: batch}
	top := &draft{entry: entry{id: t.ID(), folder: true}}
	n, err := e.load(t.ID())
	if err != nil {
		return store.ID{}, err
	}
	top.size = n.files()
	for _, change := range changes {
		if err := e.apply(top, change); err != nil {
			return store.ID{}, err
		}
	}
	limit := MaxFiles
	if d := t.disk(); d != nil {
		limit = d.MaxFiles()
	}
	if err := checkCount(int(top.size), limit); err != nil {
		return store.ID{}, err
	}
	err = e.seal(top)
	return top.id, err
}

// A draft is an entry being edited. One without a name does not exist.
type draft struct {
	entry
	// touched holds the folder's entries that were looked at, by folded name.
	touched map[string]*draft
}

type editor struct {
	tree  Tree
	batch *store.Batch
}

func (e editor) apply(top *draft, change Change) error {
	name, err := cleanFile(change.Path)
	if err != nil {
		return err
	}
	if change.Remove {
		return e.remove(top, name)
	}
	if err := CheckSize(name, change.Size()); err != nil {
		return err
	}
	return e.write(top, name, change)
}

func (e editor) write(top *draft, name string, change Change) error {
	parts := strings.Split(name, "/")
	chain := []*draft{top}
	for i, part := range parts {
		d, err := e.child(chain[i], part)
		if err != nil {
			return err
		}
		folder := i < len(parts)-1
		if d.name == "" {
			d.entry = entry{name: part, folder: folder}
		} else if err := clash(d.entry, parts, i); err != nil {
			return err
		}
		chain = append(chain, d)
	}
	file := chain[len(parts)]
	if file.id.IsZero() {
		for _, folder := range chain[:len(parts)] {
			folder.size++
		}
	}
	file.id, file.size = e.store(name, change), change.Size()
	return nil
}

// store puts a file's bytes into the batch, and gives its version.
func (e editor) store(name string, change Change) store.ID {
	if !change.unread.id.IsZero() {
		e.batch.Refer()
		return change.unread.id
	}
	if reference, ok := e.tree.referenceFor(name, change.Data); ok {
		e.batch.Keep(reference, change.Data)
		return reference
	}
	return e.batch.Put(fileObject(change.Data))
}

// clash says why an existing entry cannot be part i of a path to write, if it cannot.
func clash(existing entry, parts []string, i int) error {
	name, other := path.Join(parts...), path.Join(path.Join(parts[:i]...), existing.name)
	switch last := i == len(parts)-1; {
	case existing.name != parts[i]:
		return fmt.Errorf("%s clashes with %s: the names differ only in %s, and many systems take them for one",
			name, other, difference(existing.name, parts[i]))
	case last && existing.folder:
		return fmt.Errorf("%s is a folder, so it cannot be written as a file", name)
	case !last && !existing.folder:
		return fmt.Errorf("%s cannot be written, because %s is a file and not a folder", name, other)
	}
	return nil
}

func fileObject(data []byte) store.Object { return store.Object{Data: data, Bulky: bulky(data)} }

// bulky picks out the files that would crowd text out of localStorage.
func bulky(data []byte) bool {
	return len(data) > 1<<20 || bytes.IndexByte(data, 0) >= 0 && byBOM(data) == nil
}

func (e editor) remove(top *draft, name string) error {
	chain := []*draft{top}
	for part := range strings.SplitSeq(name, "/") {
		d, err := e.child(chain[len(chain)-1], part)
		if err != nil {
			return err
		}
		if d.name != part {
			if _, err := e.tree.find(name); err != nil {
				return &fs.PathError{Op: "remove", Path: name, Err: errors.Unwrap(err)}
			}
			return nil // an earlier change took it away
		}
		chain = append(chain, d)
	}
	files := chain[len(chain)-1].files()
	*chain[len(chain)-1] = draft{}
	for _, folder := range chain[:len(chain)-1] {
		if folder.size -= files; folder.size == 0 && folder != top {
			*folder = draft{}
		}
	}
	return nil
}

func (e editor) child(folder *draft, name string) (*draft, error) {
	if !folder.folder {
		return &draft{}, nil
	}
	key := fold(name)
	if folder.touched[key] == nil {
		found, err := e.tree.child(folder.id, key)
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return nil, err
		}
		if folder.touched == nil {
			folder.touched = map[string]*draft{}
		}
		folder.touched[key] = &draft{entry: found}
	}
	return folder.touched[key], nil
}

// load takes a damaged node for an empty one, so that damage never blocks a write.
func (e editor) load(id store.ID) (*node, error) {
	n, err := e.tree.load(id)
	if errors.Is(err, store.ErrDamaged) {
		return &node{}, nil
	}
	return n, err
}

// seal stores an edited folder, and before it the edited folders within it.
func (e editor) seal(folder *draft) error {
	if len(folder.touched) == 0 {
		return nil
	}
	edits := make(map[string]entry, len(folder.touched))
	for key, d := range folder.touched {
		if err := e.seal(d); err != nil {
			return err
		}
		edits[key] = d.entry
	}
	merged, err := e.merge(folder.id, 0, edits)
	folder.id, folder.size = merged.id, merged.size
	return err
}

// merge stores the node that results from edits, by folded name, to the node id.
// An entry without an ID is a removal.
func (e editor) merge(id store.ID, depth int, edits map[string]entry) (entry, error) {
	n, err := e.load(id)
	if err != nil {
		return entry{}, err
	}
	slots := map[string]entry{}
	if n.branch {
		for _, old := range n.entries {
			slots[old.name] = old
		}
	} else if edits = n.with(edits); len(edits) <= maxBucket {
		return e.put(false, edits), nil
	}
	for way, group := range bySlot(edits, depth) {
		merged, err := e.merge(slots[way].id, depth+1, group)
		if err != nil {
			return entry{}, err
		}
		merged.name = way
		slots[way] = merged
	}
	maps.DeleteFunc(slots, isRemoval)
	return e.put(true, slots), nil
}

func isRemoval(_ string, e entry) bool { return e.id.IsZero() }

// with returns a bucket's entries after edits, by folded name.
func (n *node) with(edits map[string]entry) map[string]entry {
	all := make(map[string]entry, len(n.entries)+len(edits))
	for i, old := range n.entries {
		all[n.keys[i]] = old
	}
	maps.Copy(all, edits)
	maps.DeleteFunc(all, isRemoval)
	return all
}

func bySlot(edits map[string]entry, depth int) map[string]map[string]entry {
	groups := map[string]map[string]entry{}
	for key, edit := range edits {
		way := slot(key, depth)
		if groups[way] == nil {
			groups[way] = map[string]entry{}
		}
		groups[way][key] = edit
	}
	return groups
}

func (e editor) put(branch bool, entries map[string]entry) entry {
	if len(entries) == 0 {
		return entry{}
	}
	n := node{branch: branch, entries: slices.Collect(maps.Values(entries))}
	sort.Slice(n.entries, func(i, j int) bool { return n.entries[i].name < n.entries[j].name })
	return entry{id: e.batch.Put(n.encode()), folder: true, size: n.files()}
}

func (n *node) files() (total int64) {
	for _, e := range n.entries {
		total += e.files()
	}
	return total
}

// CheckPaths says why files with these paths could not be in one workspace, if they could not.
func CheckPaths(paths ...string) error {
	changes := make([]Change, len(paths))
	for i, name := range paths {
		changes[i].Path = name
	}
	_, err := Tree{}.Edit(&store.Batch{}, changes...)
	return err
}
