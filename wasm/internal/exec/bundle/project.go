package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
)

// project is the package.json nearest to the entry.
type project struct {
	Dependencies, DevDependencies map[string]string
}

func (p project) versions(name string) string {
	return cmp.Or(p.Dependencies[name], p.DevDependencies[name])
}

func (l *linker) readProject() (p project) {
	for _, folder := range l.folders() {
		name := path.Join(folder, "package.json")
		if !l.isFile(name) {
			continue
		}
		text, err := l.readText(name)
		if err != nil {
			l.report(toolchain.Place{File: name}, err)
		}
		l.decodeJSON(name, cmp.Or(text, "{}"), &p)
		break
	}
	return p
}

// decodeJSON reports a fault at its place in the file.
func (l *linker) decodeJSON(file, text string, into any) {
	err := json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		l.report(placeAt(file, text, max(int(syntax.Offset)-1, 0)), fmt.Errorf("not valid JSON: %w", err))
	}
	if odd, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		l.report(placeAt(file, text, max(int(odd.Offset)-1, 0)), fmt.Errorf("a JSON %s does not belong here", odd.Value))
	}
}

// importMap is a page's <script type="importmap">.
type importMap struct {
	Imports map[string]string
	Scopes  map[string]map[string]string
}

// apply maps a specifier for the module at importer, a URL or a workspace path. Scopes are relative to page.
func (m importMap) apply(specifier, importer, page string) (string, bool) {
	for _, scope := range slices.Backward(slices.Sorted(maps.Keys(m.Scopes))) {
		within := strings.HasPrefix(importer, scope) ||
			strings.HasPrefix("/"+importer, scope) || strings.HasPrefix(importer, path.Join(path.Dir(page), scope)+"/")
		if target, ok := remap(m.Scopes[scope], specifier); ok && within {
			return target, true
		}
	}
	return remap(m.Imports, specifier)
}

// remap finds the exact key, or the longest one that ends in "/" and starts the specifier.
func remap(table map[string]string, specifier string) (string, bool) {
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(table))) {
		if rest, ok := strings.CutPrefix(specifier, key); ok && (rest == "" || strings.HasSuffix(key, "/")) {
			return table[key] + rest, true
		}
	}
	return specifier, false
}

// pinned gives what the import map makes of a package's own name, if that is a place in the package.
func (l *linker) pinned(name string) packages.Ref {
	if ref, ok := packages.ParseURL(l.source.CDN, l.imports.Imports[name]); ok && ref.Name == name {
		return ref
	}
	return packages.Ref{}
}

// choice is the page's one copy of a package.
type choice struct {
	*packages.Package
	// open is set while nothing has named a version.
	open bool
}

// choose gives the page's one copy of a package. The import map decides its
// version, then package.json, then whoever first names one.
func (l *linker) choose(name, versions string) (*packages.Package, error) {
	versions = cmp.Or(l.pinned(name).Range, l.project.versions(name), versions)
	if kept := l.settle(name, versions, nil); kept != nil {
		return kept, nil
	}
	found, err := l.source.Find(name, versions) // outside the lock, so that packages download side by side
	if err != nil {
		return nil, err
	}
	return l.settle(name, versions, found), nil
}

// settle gives the copy that is chosen already, unless it can and must give way to found.
func (l *linker) settle(name, versions string, found *packages.Package) *packages.Package {
	l.mu.Lock()
	defer l.mu.Unlock()
	old, decided := l.chosen[name]
	if decided && (!old.open || old.Satisfies(versions)) {
		l.chosen[name] = choice{old.Package, old.open && versions == ""}
		return old.Package
	}
	if found != nil {
		l.chosen[name] = choice{found, versions == ""}
	}
	return found
}
