package overlay

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"buttercup/wasm/internal/storage/vfs"
)

// maxNotes bounds the notes of each kind.
const maxNotes = 3

// nearMatch is the path that a missing one was probably meant for.
type nearMatch struct {
	name string
	// taken is set once it has been read in the other's place.
	taken bool
}

// similar returns the one name in a folder that has the vfs.NearKey of a name which is not there, or "".
func (n *node) similar(name string) string {
	key := vfs.NearKey(name)
	found := slices.DeleteFunc(append([]string{key}, n.spellings[key]...), func(other string) bool { return n.children[other] == nil })
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// findNear is find for a path that is not there as written. It returns nil unless the whole path has a near match.
func (f *FS) findNear(parts []string) (*node, *nearMatch) {
	n, name := f.root, ""
	for i, part := range parts {
		if f.list(n) != nil {
			return nil, nil
		}
		if n.children[part] == nil {
			if part = n.similar(part); part == "" {
				return nil, nil
			}
			if written := path.Join(parts[:i+1]...); f.near[written] == nil {
				f.near[written] = &nearMatch{name: path.Join(name, part)}
			}
		}
		n, name = n.children[part], path.Join(name, part)
	}
	for i := range parts {
		if match := f.near[path.Join(parts[:i+1]...)]; match != nil {
			return n, match
		}
	}
	return nil, nil
}

// Notes tells of what the output does not: names that nearly matched, and files that are not UTF-8.
func (f *FS) Notes() (notes []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	exists := func(name string) bool {
		_, err := f.find(split(name))
		return err == nil
	}
	for _, written := range slices.Sorted(maps.Keys(f.near)) {
		switch match := f.near[written]; {
		case len(notes) == maxNotes || !exists(match.name):
		case exists(written):
			notes = append(notes, fmt.Sprintf("%+q was made beside %+q, which looks the same: remove one unless both are meant.", written, match.name))
		case match.taken:
			notes = append(notes, fmt.Sprintf("%s is spelt %s here, so that was read.", written, match.name))
		default:
			notes = append(notes, fmt.Sprintf("%s is spelt %+q here: a * in place of the odd character matches it.", written, match.name))
		}
	}
	for _, name := range f.legacy[:min(len(f.legacy), maxNotes)] {
		notes = append(notes, name+" is not UTF-8. sed -i reads it as Windows-1252; to other commands it is bytes, which é in a pattern does not match.")
	}
	return notes
}
