package vfs

import (
	"errors"
	"io/fs"

	"buttercup/wasm/internal/storage/store"
)

// condition is the Stamp that a change's path must have. An absent path has "".
type condition struct {
	set   bool
	stamp string
}

// BasedOn makes the change apply only while its path, file or folder, is as it is in t. Absent counts as a version.
func (c Change) BasedOn(t Tree) Change {
	name, _ := Clean(c.Path) // Edit reports a bad path
	return c.IfVersion(t.Stamp(name))
}

// IfVersion makes the change apply only while its path has that Version. With "" the path must not exist.
func (c Change) IfVersion(version string) Change {
	c.base = condition{set: true, stamp: version}
	return c
}

// Unconditional makes the change apply whatever its path holds.
func (c Change) Unconditional() Change {
	c.base = condition{}
	return c
}

// ConflictError says that a path is no longer at the version that a change was based on.
type ConflictError struct {
	Path string
	// Existed reports whether the path existed in that version.
	Existed bool
}

func (e *ConflictError) Error() string {
	if e.Existed {
		return e.Path + " was changed meanwhile, so nothing was saved"
	}
	return e.Path + " exists already, so nothing was saved"
}

// Check returns a *ConflictError for the first change whose condition does not hold in t.
func (t Tree) Check(changes ...Change) error {
	for _, change := range changes {
		if !change.base.set {
			continue
		}
		name, err := cleanFile(change.Path)
		if err != nil {
			return err
		}
		stamp := ""
		if e, err := t.find(name); err == nil {
			stamp = e.id.String()
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrDamaged) {
			return err
		}
		if stamp != change.base.stamp {
			return &ConflictError{Path: name, Existed: change.base.stamp != ""}
		}
	}
	return nil
}
