//go:build !js

// Package folder keeps a workspace's files in step with a folder on disk: it finds what other programs have changed,
// and writes what the workspace has, never over a change that it has not seen. docs/folders.md describes it for users.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/vfs"
)

// MaxFiles is the limit where files are listed without being read.
const MaxFiles = 200_000

// Options say which folder to open. Only Dir is needed.
type Options struct {
	Dir string
	// InPlace marks a folder of the user's own. Its files are read only when they are needed, and what git ignores is not
	// even listed. Of any other folder the store gets a copy, but for what a .gitignore names, which is listed unread.
	InPlace bool
	// AgentDir holds the workspace's .buttercup, where that is not Dir.
	AgentDir string
	// Home is left out, should it lie in Dir.
	Home string
	// Private is a folder of the session's own, for files that are being written.
	Private string
	// Memory is what an earlier process had learnt. SaveModes is called when its Removed has changed.
	Memory    Memory
	SaveModes func() error
	// Notify is told of what the user should know, perhaps more than once.
	Notify func(text string)
}

// Memory is what a Folder has learnt, by path.
type Memory struct {
	// Known spares reading again the files whose version is not their stamp.
	Known map[string]Known
	// Removed lets undo give permissions back.
	Removed map[string]Removed
}

// Folder is a workspace's files on disk. Nothing outside it can be reached, and no link is followed.
// It is a vfs.Disk, and the part of a workspace.Mirror that concerns files.
type Folder struct {
	Options
	root, agent, private *os.Root // the last two may be nil

	mu sync.Mutex // held through a scan; guards listing
	listing
	holdsIgnored atomic.Bool

	notes sync.Mutex // guards Memory.Known and suspects, for reads that come during a scan
	// suspects are paths for the next scan to look at, whatever the watcher says.
	suspects []string

	// The rest is used only through workspace.Mirror, whose calls come one at a time.

	// moved holds the modes of the files that this process removed, by content, so that a script that is moved can still be run.
	moved map[string]fs.FileMode
	// emptied holds the folders that the change being saved removes.
	emptied []string
	spare   spare
}

// Open reads nothing of the folder yet.
func Open(o Options) (*Folder, error) {
	f := &Folder{Options: o, moved: map[string]fs.FileMode{}}
	if f.Memory.Known == nil {
		f.Memory.Known = map[string]Known{}
	}
	if f.Memory.Removed == nil {
		f.Memory.Removed = map[string]Removed{}
	}
	if f.Notify == nil {
		f.Notify = func(string) {}
	}
	var err error
	f.root, err = os.OpenRoot(o.Dir)
	if err == nil && o.AgentDir != "" && o.AgentDir != o.Dir {
		f.agent, err = os.OpenRoot(o.AgentDir)
	}
	if err == nil && o.Private != "" {
		f.private, err = os.OpenRoot(o.Private)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the session's folder cannot be opened: %w", err), f.Close())
	}
	return f, nil
}

// Close ends the use of the folder.
func (f *Folder) Close() (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watcher.close()
	f.watcher, f.unwatched = nil, true
	for _, root := range []*os.Root{f.root, f.agent, f.private} {
		if root != nil {
			err = cmp.Or(err, root.Close())
		}
	}
	return cmp.Or(err, f.spare.close())
}

// at is the root beneath which a path of the workspace lies.
func (f *Folder) at(name string) *os.Root {
	if f.agent != nil && under(name, profile.Folder) {
		return f.agent
	}
	return f.root
}

// under reports whether a path is top, or lies in that folder.
func under(name, top string) bool { return top == "." || vfs.Within(name, top) }

// checkPresent refuses a folder that has lost its name. Its files would seem deleted, or be changed where nobody looks.
func (f *Folder) checkPresent() error {
	opened, err := f.root.Stat(".")
	if named, missing := os.Stat(f.Dir); err != nil || missing != nil || !os.SameFile(opened, named) {
		return fmt.Errorf("%s has been moved, removed or replaced since this session was opened; start it again", f.Dir)
	}
	return nil
}

// InPlace is part of vfs.Disk.
func (f *Folder) InPlace() bool { return f.Options.InPlace }

// MaxFiles is part of vfs.Disk.
func (f *Folder) MaxFiles() int {
	if f.InPlace() || f.holdsIgnored.Load() {
		return MaxFiles
	}
	return vfs.MaxFiles
}
