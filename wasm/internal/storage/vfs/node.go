package vfs

import (
	"crypto/sha256"
	"encoding/binary"

	"buttercup/wasm/internal/storage/store"
)

// A folder is stored as a trie over the hashes of its folded names, so that one
// change rewrites a few small nodes however many files the folder holds.
const (
	maxBucket = 32
	fanOut    = 16
)

// A node is a bucket, whose entries are files and folders, or a branch, whose entries are further nodes.
type node struct {
	branch  bool
	entries []entry
	// keys holds the folded name of each entry, in a node that was read.
	keys []string
}

type entry struct {
	name   string // in a branch, one byte: the slot
	id     store.ID
	folder bool
	size   int64 // a file's bytes, or the number of files in and under a folder
}

func (e entry) files() int64 {
	if e.folder {
		return e.size
	}
	return 1
}

// slot says which way a folded name goes at a depth of the trie.
func slot(key string, depth int) string { return slotOf(sha256.Sum256([]byte(key)), depth) }

func slotOf(sum [sha256.Size]byte, depth int) string { return string(rune(sum[depth] % fanOut)) }

func (n *node) encode() store.Object {
	o := store.Object{Data: []byte{byte(bit(n.branch))}}
	for _, e := range n.entries {
		o.Links = append(o.Links, e.id)
		o.Data = binary.AppendUvarint(o.Data, uint64(e.size)<<1|bit(e.folder))
		o.Data = binary.AppendUvarint(o.Data, uint64(len(e.name)))
		o.Data = append(o.Data, e.name...)
	}
	return o
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func decodeNode(o *store.Object) *node {
	if len(o.Data) == 0 {
		return nil
	}
	n, data := &node{branch: o.Data[0] == 1}, o.Data[1:]
	n.entries, n.keys = make([]entry, 0, len(o.Links)), make([]string, 0, len(o.Links))
	for _, id := range o.Links {
		size, a := binary.Uvarint(data)
		length, b := binary.Uvarint(data[max(a, 0):])
		if a <= 0 || b <= 0 || length > uint64(len(data)-a-b) {
			return nil
		}
		data = data[a+b:]
		name := string(data[:length])
		n.entries, n.keys = append(n.entries, entry{name: name, id: id, folder: size&1 == 1, size: int64(size >> 1)}), append(n.keys, fold(name))
		data = data[length:]
	}
	return n
}

// load reads one node. The zero ID is an empty folder.
func (t Tree) load(id store.ID) (*node, error) {
	if id.IsZero() {
		return &node{}, nil
	}
	nodes, err := store.Decode(t.pin.Store, decodeNode, id)
	if err != nil {
		return nil, err
	}
	if nodes[0] == nil {
		return nil, store.ErrDamaged
	}
	return nodes[0], nil
}

// child finds the entry of a folder whose name folds to key. It is the zero entry if there is none.
func (t Tree) child(folder store.ID, key string) (entry, error) {
	var sum [sha256.Size]byte
	for depth := 0; ; depth++ {
		n, err := t.load(folder)
		if err != nil {
			return entry{}, err
		}
		if !n.branch {
			return n.find(key), nil
		}
		if depth == 0 {
			sum = sha256.Sum256([]byte(key))
		}
		folder = n.find(slotOf(sum, depth)).id
	}
}

// find gives the entry with a key, or the zero entry.
func (n *node) find(key string) entry {
	for i := range n.keys {
		if n.keys[i] == key {
			return n.entries[i]
		}
	}
	return entry{}
}
