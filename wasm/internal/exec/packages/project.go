package packages

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
)

// ErrNotInstalled means that neither a package.json nor the lock file provides a name.
var ErrNotInstalled = errors.New("not installed")

// Project is a package.json of the workspace with its lock file: what node_modules would
// hold after an install. A package is identified by its ID, so two that need the same version share it.
// It is safe for concurrent use.
type Project struct {
	Manifest
	// Folder holds the package.json. It is "" if there is none, and the project then has no dependencies.
	Folder string
	// LockFile is the lock file's path, or "".
	LockFile string

	source    *Source
	overrides map[string]string
	lock      lockTable
}

// FileError is a fault in one of a project's files. Offset is a byte of its text, or 0.
type FileError struct {
	File   string
	Offset int
	Err    error
}

func (e *FileError) Error() string { return e.File + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// OpenProject reads the package.json in folder, or the nearest above it. With a *FileError, it still gives what it could read.
func OpenProject(files fs.FS, source *Source, folder string) (*Project, error) {
	p := &Project{source: source}
	file, text, err := nearest(files, folder, "package.json")
	if file == "" {
		return p, nil
	}
	p.Folder = path.Dir(file)
	if err != nil {
		return p, err
	}
	var own struct {
		*Manifest
		Overrides, Resolutions json.RawMessage
	}
	own.Manifest = &p.Manifest
	if err := decodeFile(file, cmp.Or(text, "{}"), &own); err != nil {
		return p, err
	}
	p.overrides = overridesOf(own.Resolutions, own.Overrides)
	return p, p.readLock(files)
}

// nearest reads the first of names that is in folder, or else in a folder above it. file is "" if there is none.
func nearest(files fs.FS, folder string, names ...string) (file, text string, err error) {
	for ; ; folder = path.Dir(folder) {
		for _, name := range names {
			file = path.Join(folder, name)
			data, err := fs.ReadFile(files, file)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err == nil {
				text, err = vfs.Text(data)
			}
			if err != nil {
				return file, "", &FileError{File: file, Err: err}
			}
			return file, text, nil
		}
		if folder == path.Dir(folder) {
			return "", "", nil
		}
	}
}

func decodeFile(file, text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &FileError{file, max(int(syntax.Offset)-1, 0), fmt.Errorf("not valid JSON: %w", err)}
	}
	if odd, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &FileError{file, max(int(odd.Offset)-1, 0), fmt.Errorf("a JSON %s does not belong here", odd.Value)}
	}
	return err
}

// overridesOf reads the rows that hold for a package wherever it is needed.
func overridesOf(tables ...json.RawMessage) map[string]string {
	all := map[string]string{}
	for _, table := range tables {
		for _, row := range members(table) {
			all[strings.TrimPrefix(row.key, "**/")] = text(row.value)
		}
	}
	return all
}

// Declared gives the range that package.json has for a name, in whichever list.
func (p *Project) Declared(name string) (versions string, ok bool) {
	for _, list := range []map[string]string{p.OptionalDependencies, p.Dependencies, p.DevDependencies, p.PeerDependencies} {
		if versions, ok = list[name]; ok {
			return versions, true
		}
	}
	return "", false
}

// Lookup gives the package that name means inside from, or in the project's own code if from is nil.
// For an npm: alias, the package's Name is its published one. A name that nothing provides gives ErrNotInstalled.
func (p *Project) Lookup(from *Package, name string) (*Package, error) {
	if from == nil {
		return p.lookupOwn(name)
	}
	versions, needed := from.OptionalDependencies[name]
	if !needed {
		versions, needed = from.Needs(name)
	}
	if locked, ok := p.lock.find(from.ID(), name, versions); ok {
		return p.source.Find(locked.name, locked.version)
	}
	if override := p.overrides[name]; needed && override != "" {
		if other, ok := strings.CutPrefix(override, "$"); ok {
			return p.lookupOwn(other)
		}
		return p.find(name, override)
	}
	if !needed && name == from.Name {
		return from, nil
	}
	// The project's own copy serves whoever it fits, and every peer.
	_, isPeer := from.PeerDependencies[name]
	own, err := p.lookupOwn(name)
	if published, wanted := Unalias(name, versions); !needed || (err == nil && (isPeer || (own.Name == published && own.Satisfies(wanted)))) {
		return own, err
	}
	return p.find(name, versions)
}

// Locks reports whether the lock file has a version of name that package.json allows. One that is not from npm needs none.
func (p *Project) Locks(name string) bool {
	versions, _ := p.Declared(name)
	locked, ok := p.lock.find("", name, versions)
	_, wanted := Unalias(name, versions)
	return (ok && locked.fits(name, versions)) || strings.ContainsAny(wanted, ":/")
}

// Overrides reports whether package.json sets a name's version for every package that needs it.
func (p *Project) Overrides(name string) bool { return p.overrides[name] != "" }

// Decides reports whether the lock file or an override, and not the range alone, says what name means inside from.
func (p *Project) Decides(from *Package, name string) bool {
	_, locked := p.lock.find(from.ID(), name, from.Dependencies[name])
	return locked || p.Overrides(name)
}

// lookupOwn follows the lock file, unless package.json has been changed to a range that the locked version does not fit.
func (p *Project) lookupOwn(name string) (*Package, error) {
	versions, declared := p.Declared(name)
	if locked, ok := p.lock.find("", name, versions); ok && (!declared || locked.fits(name, versions)) {
		return p.source.Find(locked.name, locked.version)
	}
	if !declared {
		return nil, fmt.Errorf("the package %s is %w", name, ErrNotInstalled)
	}
	return p.find(name, versions)
}

func (p *Project) find(name, versions string) (*Package, error) {
	return p.source.Find(Unalias(name, versions))
}

// Unalias gives the published name and the range that a row of dependencies stands for, as in "old": "npm:react@17".
func Unalias(name, versions string) (published, wanted string) {
	alias, ok := strings.CutPrefix(versions, "npm:")
	if !ok {
		return name, versions
	}
	return splitVersion(alias)
}

// splitVersion parts "name@rest" at the "@" that starts no scope.
func splitVersion(id string) (name, rest string) {
	if at := strings.Index(id[min(1, len(id)):], "@"); at >= 0 {
		return id[:at+1], id[at+2:]
	}
	return id, ""
}
