package packages

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// pnpmLists are the dependencies of a project or a package. A value is a version, or an object that has one.
type pnpmLists struct {
	Dependencies map[string]any `yaml:"dependencies"`
	Dev          map[string]any `yaml:"devDependencies"`
	Optional     map[string]any `yaml:"optionalDependencies"`
}

// readPnpm reads versions 6 to 9 of the format. pnpm's own packages may come first, in a document of their own.
func (l lock) readPnpm(file, text, member string) error {
	type document struct {
		Own                            pnpmLists `yaml:",inline"`
		Importers, Packages, Snapshots map[string]pnpmLists
	}
	var last document
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next document
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return &FileError{File: file, Err: err}
		}
		last = next
	}
	l.recordPnpm("", last.Importers[member])
	l.recordPnpm("", last.Own)
	for _, table := range []map[string]pnpmLists{last.Snapshots, last.Packages} {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			l.recordPnpm(pnpmRelease("", key).id(), table[key])
		}
	}
	return nil
}

func (l lock) recordPnpm(from string, lists pnpmLists) {
	for _, list := range []map[string]any{lists.Dependencies, lists.Dev, lists.Optional} {
		for name, value := range list {
			if object, ok := value.(map[string]any); ok {
				value = object["version"]
			}
			version, _ := value.(string)
			l.record(from, name, pnpmRelease(name, version))
		}
	}
}

// pnpmRelease reads "1.0.0", "name@1.0.0" or "/name@1.0.0", each perhaps followed by its peers in brackets.
func pnpmRelease(name, text string) release {
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "/"), "(")
	if published, version := splitVersion(text); version != "" {
		return release{published, version}
	}
	return release{name, text}
}
