package vfs

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sort"
	"strings"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/text/phrase"
)

// Kind says what happened to a file.
type Kind string

// The kinds of Difference.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Removed  Kind = "removed"
)

// Difference is one file that is not the same in two trees.
type Difference struct {
	Path string
	Kind Kind
}

// Diff lists the files that differ from a to b, sorted by path. It reads only the
// nodes that the trees do not share. Beside an error it lists what it could compare.
func Diff(a, b Tree) (diff []Difference, err error) {
	defer runtime.KeepAlive([]Tree{a, b})
	trees := [2]Tree{a, b}
	var levels [2][]File
	var files [2]map[string]store.ID
	for side, t := range trees {
		levels[side] = []File{{Path: ".", entry: entry{id: t.ID()}}}
		files[side] = map[string]store.ID{}
	}
	for len(levels[0])+len(levels[1]) > 0 {
		levels[0], levels[1] = without(levels[0], levels[1]), without(levels[1], levels[0])
		for side, t := range trees {
			further, entries, problem := t.expand(levels[side])
			levels[side], err = further, errors.Join(err, problem)
			for _, f := range entries {
				if f.entry.folder {
					levels[side] = append(levels[side], f)
				} else {
					files[side][f.Path] = f.entry.id
				}
			}
		}
	}
	return compare(files[0], files[1]), err
}

// Preload reads, in one trip to storage, those files of a diff that t holds and that are no larger than
// largest, for a caller that will open them one by one. That caller meets any failure.
func (t Tree) Preload(diff []Difference, largest int64) {
	var wanted []store.ID
	for _, d := range diff {
		if e, err := t.find(d.Path); err == nil && e.size <= largest {
			wanted = append(wanted, e.id)
		}
	}
	if len(wanted) > 0 {
		_, _ = t.pin.Store.Get(wanted...)
	}
}

// Preload is Tree.Preload for files that may be a Tree, guarded or not. It gives nothing away.
func Preload(files fs.FS, names []string) {
	switch files := files.(type) {
	case guarded:
		Preload(files.files, names)
	case Tree:
		wanted := make([]Difference, len(names))
		for i, name := range names {
			wanted[i].Path = name
		}
		files.Preload(wanted, MaxFileSize)
	}
}

func without(nodes, others []File) []File {
	shared := make(map[File]bool, len(others))
	for _, f := range others {
		shared[f] = true
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(f File) bool { return shared[f] })
}

func compare(before, after map[string]store.ID) (diff []Difference) {
	for path, id := range after {
		if old, ok := before[path]; !ok {
			diff = append(diff, Difference{path, Added})
		} else if old != id {
			diff = append(diff, Difference{path, Modified})
		}
	}
	for path := range before {
		if _, ok := after[path]; !ok {
			diff = append(diff, Difference{path, Removed})
		}
	}
	sort.Slice(diff, func(i, j int) bool { return diff[i].Path < diff[j].Path })
	return diff
}

// Changed is Diff for a caller that leaves a damaged folder to be named when the files are listed.
func Changed(a, b Tree) []Difference {
	diff, _ := Diff(a, b)
	return diff
}

// Describe puts differences into words: "added a.js, b.js; removed c.js".
func Describe(diff []Difference) string {
	var phrases []string
	for _, kind := range []Kind{Added, Modified, Removed} {
		var paths []string
		for _, d := range diff {
			if d.Kind == kind {
				paths = append(paths, d.Path)
			}
		}
		if len(paths) > 0 {
			phrases = append(phrases, string(kind)+" "+phrase.Some(paths))
		}
	}
	return strings.Join(phrases, "; ")
}
