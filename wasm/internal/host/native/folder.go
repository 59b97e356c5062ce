//go:build !js

package native

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

// unfinished starts the name of a file that is being written. A workspace leaves such names out.
const unfinished = "._buttercup-"

// folder is a workspace's files on disk. Nothing outside it can be reached, and no link is followed.
type folder struct {
	root *os.Root
	// known spares reading the files that have not changed.
	known map[string]stamp
	// moved holds the modes of the files that this process removed, by version, so that a script that is moved can still be run.
	moved map[string]fs.FileMode
	// removed is by path, and outlasts the process in modesFile.
	removed   map[string]removed
	modesFile string
	// skip is told of what a workspace cannot hold, and why.
	skip func(what string)
	// leftOut is what the last scan passed over.
	leftOut []vfs.LeftOut
	// emptied holds the folders that the change being saved removes.
	emptied []string
}

func openFolder(name string) (*folder, error) {
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, fmt.Errorf("the session's folder cannot be opened: %w", err)
	}
	return &folder{root: root, known: map[string]stamp{}, moved: map[string]fs.FileMode{}, removed: map[string]removed{}, skip: func(string) {}}, nil
}

// addFiles writes the files that a folder lacks.
func addFiles(name string, files []vfs.Change) error {
	if err := os.MkdirAll(name, 0o700); err != nil {
		return err
	}
	f, err := openFolder(name)
	if err != nil {
		return err
	}
	for _, file := range files {
		if _, missing := f.root.Lstat(file.Path); missing != nil && err == nil {
			err = f.put(file.Path, file.Data, 0)
		}
	}
	return cmp.Or(err, f.root.Close())
}

// missingRoots lists the topmost files and folders that writing some files into a folder would make.
// Removing them takes the writing back.
func missingRoots(folder string, files []vfs.Change) (roots []string) {
	if isMissing(folder) {
		return []string{folder}
	}
	for _, file := range files {
		at := folder
		for part := range strings.SplitSeq(file.Path, "/") {
			if at = filepath.Join(at, part); isMissing(at) {
				roots = append(roots, at)
				break
			}
		}
	}
	return roots
}

// Write is part of workspace.Mirror.
func (f *folder) Write(before, after vfs.Tree) error {
	err := f.apply(before, after)
	if err != nil {
		f.emptied = nil
		_ = f.apply(after, before) // it fails at least where the first did; whatever stays is adopted
	}
	f.removeEmptied()
	return err
}

// apply changes each file that is as one tree has it to what the other has. It leaves the others, and names the first.
func (f *folder) apply(from, to vfs.Tree) error {
	diff, err := vfs.Diff(from, to)
	var going []string
	for _, d := range diff {
		if d.Kind == vfs.Removed {
			going = append(going, d.Path)
		}
	}
	err = cmp.Or(err, f.noteModes(going, from))
	for _, removals := range []bool{true, false} {
		for _, d := range diff {
			if (d.Kind == vfs.Removed) == removals {
				err = cmp.Or(err, f.applyOne(d.Path, from.Version(d.Path), to))
			}
		}
	}
	return err
}

func (f *folder) applyOne(name, old string, to vfs.Tree) error {
	now, mode, err := f.look(name)
	switch want := to.Version(name); {
	case err != nil || now == want:
		return err
	case now != old:
		return fmt.Errorf("%s has just been changed from outside, so nothing was written; read it again", name)
	case want == "":
		f.moved[old] = mode
		return f.remove(name)
	case mode != 0 && mode&0o200 == 0:
		return fmt.Errorf("%s is read-only on disk, so nothing was written", name)
	default:
		data, err := fs.ReadFile(to, name)
		if err != nil {
			return err
		}
		return f.put(name, data, f.modeFor(name, want, mode))
	}
}

// look gives a file's version and permissions, which are zero if it is not there, or why it must not be written.
func (f *folder) look(name string) (version string, mode fs.FileMode, err error) {
	var info fs.FileInfo
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		if at = path.Join(at, part); archive.Litter(part) {
			return "", 0, fmt.Errorf("%s is no part of a workspace on disk, so nothing was written", at)
		}
		if info, err = f.root.Lstat(at); err != nil {
			info = nil
		} else if why := unfit(info); why != "" {
			return "", 0, fmt.Errorf("%s is %s, which the workspace leaves alone, so nothing was written", at, why)
		}
	}
	if info == nil || info.IsDir() {
		return "", 0, nil
	}
	version, _, err = f.version(name, info)
	return version, info.Mode().Perm(), err
}

// put replaces a file whole. A mode of 0 is the usual one.
func (f *folder) put(name string, data []byte, mode fs.FileMode) error {
	if err := f.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	temporary := unfinished + rand.Text()
	file, err := f.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	if err = fill(file, data); err == nil && mode != 0 {
		err = f.root.Chmod(temporary, mode)
	}
	if info, missing := f.root.Lstat(name); err == nil && missing == nil && info.IsDir() {
		err = f.root.Remove(name) // a workspace knows nothing of an empty folder
	}
	if err == nil {
		err = f.root.Rename(temporary, name)
	}
	if err != nil {
		_ = f.root.Remove(temporary) // or else removeUnfinished does later
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	return nil
}

// remove takes away a file, and the folders that this leaves empty.
func (f *folder) remove(name string) error {
	err := f.root.Remove(name)
	for above := path.Dir(name); above != "." && f.root.Remove(above) == nil; {
		above = path.Dir(above)
	}
	return err
}

// removeUnfinished removes from a folder what a killed process was writing. A younger file may be a living one's.
func removeUnfinished(folder string) {
	entries, _ := os.ReadDir(folder) // such a file does no harm where it is
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), unfinished) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
