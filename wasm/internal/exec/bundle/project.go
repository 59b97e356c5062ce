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

// readProject reads the package.json nearest to the entry, and the files beside it.
func (l *linker) readProject() {
	var err error
	l.project, err = packages.OpenProject(l.files, l.source, path.Dir(l.entry))
	if fault, ok := errors.AsType[*packages.FileError](err); ok {
		text, _ := l.readText(fault.File)
		at := placeAt(fault.File, text, fault.Offset)
		p := toolchain.Problem{File: at.File, Line: at.Line, Column: at.Column, Text: fault.Err.Error()}
		if p.Warning = fault.File == l.project.LockFile; p.Warning {
			p.Text = "package.json alone decides the versions, because this file could not be read: " + p.Text
		}
		l.add(p)
	}
	l.readConfigs()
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
// version, then the lock file and package.json, then whoever first names one.
func (l *linker) choose(name, versions string) (found *packages.Package, err error) {
	pinned := l.pinned(name).Range
	declared, isDeclared := l.project.Declared(name)
	versions = cmp.Or(pinned, declared, versions)
	if kept := l.settle(name, versions, nil); kept != nil {
		return kept, nil
	}
	// This is outside the lock, so that packages download side by side.
	if pinned == "" {
		found, err = l.project.Lookup(nil, name)
	}
	if pinned != "" || (!isDeclared && (err != nil || !found.Satisfies(versions))) {
		found, err = l.source.Find(name, versions)
	}
	if err != nil {
		return nil, err
	}
	return l.settle(name, versions, found), nil
}

// copyFor gives the package that an import means, and the key that it is linked under. That is the page's
// copy under its name, unless a package depends on another version, which then goes by its ID.
func (l *linker) copyFor(w want) (key string, pkg *packages.Package, err error) {
	published, versions := packages.Unalias(w.Name, w.Range)
	if published == w.Name {
		if pkg, err = l.choose(w.Name, versions); err != nil || w.from == nil {
			return w.Name, pkg, err
		}
		_, isPeer := w.from.PeerDependencies[w.Name]
		_, isOwn := w.from.Dependencies[w.Name]
		fits := pkg.Name == w.Name && pkg.Satisfies(versions)
		if isPeer || !isOwn || l.imports.Imports[w.Name] != "" || (fits && !l.project.Decides(w.from, w.Name)) {
			return w.Name, pkg, nil
		}
	}
	own, err := l.project.Lookup(w.from, w.Name)
	if err != nil || (pkg != nil && own.ID() == pkg.ID()) {
		return w.Name, pkg, err
	}
	return own.ID(), l.settle(own.ID(), own.Version, own), nil
}

// aliased applies those of Vite's aliases that put one package for another, as preact/compat for react.
func (l *linker) aliased(w want) want {
	for _, a := range l.config.Aliases {
		if target, ok := a.apply(w.Name + strings.TrimPrefix(w.Entry, ".")); ok {
			if ref, ok := packages.ParseBare(target); ok {
				w.Ref, w.from = ref, nil
			}
			break
		}
	}
	return w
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
