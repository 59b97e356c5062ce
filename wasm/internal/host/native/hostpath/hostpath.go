//go:build !js

// Package hostpath compares paths of the machine's own file system.
package hostpath

import "path/filepath"

// Holds reports whether a path is a folder or lies in it, as they are written.
func Holds(folder, name string) bool {
	inside, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(inside)
}

// Real gives the absolute path of something that exists, with no link in it.
func Real(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// Resolved is Real for a name that need not exist.
func Resolved(name string) string {
	if found, err := Real(name); err == nil {
		return found
	}
	if above := filepath.Dir(name); above != name {
		return filepath.Join(Resolved(above), filepath.Base(name))
	}
	return name
}
