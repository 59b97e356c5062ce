//go:build !js

package native

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

// coarsestClock is how long some file systems give the same time to one write after another.
const coarsestClock = 2 * time.Second

// stamp tells that a file is as it was, without reading it.
type stamp struct {
	Size    int64  `json:"size"`
	Time    int64  `json:"time"`
	Version string `json:"version,omitempty"`
}

func stampOf(info fs.FileInfo, version string) stamp {
	return stamp{Size: info.Size(), Time: info.ModTime().UnixNano(), Version: version}
}

// version is a file's vfs version, with its bytes if they had to be read.
func (f *folder) version(name string, info fs.FileInfo) (version string, data []byte, err error) {
	if old := f.known[name]; old.Version != "" && old == stampOf(info, old.Version) {
		return old.Version, nil, nil
	}
	delete(f.known, name)
	settled := time.Since(info.ModTime()) > coarsestClock
	if data, err = f.root.ReadFile(name); err != nil {
		return "", nil, err
	}
	if version = vfs.VersionOf(data); settled {
		f.known[name] = stampOf(info, version)
	}
	return version, data, nil
}

// unfit says why a workspace cannot hold something, or is "" if it can.
func unfit(info fs.FileInfo) string {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return "a symbolic link"
	case !info.IsDir() && !info.Mode().IsRegular():
		return "not an ordinary file"
	case !info.IsDir() && info.Size() > vfs.MaxFileSize:
		return "larger than the limit of " + vfs.Size(vfs.MaxFileSize)
	}
	return ""
}

// Outside is part of workspace.Mirror.
func (f *folder) Outside(tree vfs.Tree) ([]vfs.Change, error) {
	f.leftOut = nil
	found, err := f.list()
	if err != nil {
		return nil, err
	}
	var removals, writes []vfs.Change
	for _, name := range slices.Sorted(maps.Keys(found)) {
		version, data, err := f.version(name, found[name])
		changed := version != tree.Version(name)
		if changed && err == nil && data == nil {
			data, err = f.root.ReadFile(name)
		}
		if err != nil {
			f.skipUnread(name, err)
			delete(found, name)
		} else if changed {
			writes = append(writes, vfs.Change{Path: name, Data: data})
		}
	}
	maps.DeleteFunc(f.known, func(name string, _ stamp) bool { return found[name] == nil })
	files, err := tree.Files()
	for _, file := range files {
		if found[file.Path] == nil {
			removals = append(removals, vfs.Change{Path: file.Path, Remove: true})
		}
	}
	return append(removals, writes...), err
}

func (f *folder) skipUnread(name string, err error) {
	if !errors.Is(err, fs.ErrNotExist) { // it went while the folder was being read
		f.leaveOut(name, fmt.Sprint(errors.Unwrap(err)))
	}
}

func (f *folder) leaveOut(name, why string) {
	f.leftOut = append(f.leftOut, vfs.LeftOut{Path: name, Why: why})
	f.skip(fmt.Sprintf("%s (%s)", name, why))
}

// list finds the files that belong in the workspace. Past a limit it stops, having read none.
func (f *folder) list() (map[string]fs.FileInfo, error) {
	found, spelt, total := map[string]fs.FileInfo{}, map[string]string{}, int64(0)
	err := fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return err
		}
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case err != nil:
			f.skipUnread(name, err)
		case !f.admits(name, info, spelt):
		case entry.IsDir():
			return nil
		default:
			found[name], total = info, total+info.Size()
			return f.checkLimits(len(found), total)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found, err
}

// admits reports whether a file or a folder belongs. spelt holds the paths that did, by their folded form.
func (f *folder) admits(name string, info fs.FileInfo, spelt map[string]string) bool {
	if archive.Litter(info.Name()) {
		f.leftOut = append(f.leftOut, vfs.LeftOut{Path: name, Why: "as all of that name are"}) // not worth a notice
		return false
	}
	why, key := unfit(info), vfs.Fold(name)
	if clean, err := vfs.Clean(name); err != nil || clean != name {
		why = "not every system allows that name"
	} else if other := spelt[key]; other != "" {
		why = "many systems take it for " + other
	}
	if why != "" {
		f.leaveOut(name, why)
		return false
	}
	spelt[key] = name
	return true
}

func (f *folder) checkLimits(files int, bytes int64) error {
	if files > vfs.MaxFiles || bytes > vfs.MaxImportSize {
		return fmt.Errorf("%s holds too much: the limit for one workspace is %d files and %s; move some out",
			f.root.Name(), vfs.MaxFiles, vfs.Size(vfs.MaxImportSize))
	}
	return nil
}
