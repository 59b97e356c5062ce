package bundle

import (
	_ "embed" // for runtime.js
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

//go:embed runtime.js
var runtime string

// unitFormat is part of a unit's cache key. Raise it when the same package would link to other code.
const unitFormat = 4

// unit is a linked package: all the entries that a page uses of it, in one
// piece, so that they share the files that they have in common.
type unit struct {
	Name, ID string
	Imports  []dependency
	js, css  []byte
	// key is what the page knows it by. links gives the key and entry for each "name entry" that means something else inside it.
	key   string
	pkg   *packages.Package
	links map[string][2]string
}

// dependency is one package's import of another.
type dependency struct {
	packages.Ref
	// Optional marks one that is linked only if the app has that package. Otherwise it throws, as in Node.js.
	Optional bool
}

func (u unit) script() []byte {
	return fmt.Appendf(nil, "__buttercup.define(%s, (module, __buttercup) => {\n%s}, %s);\n", quote(u.key), u.js, asJSON(u.links))
}

// standIn is the module that takes a package's place in a build. For import it
// is an ES module: seen from an .mjs file, esbuild would take all the exports for the default one.
func standIn(kind api.ResolveKind, ref packages.Ref) api.OnResolveResult {
	code := fmt.Sprintf("module.exports = __buttercup.require(%s, %s)", quote(ref.Name), quote(ref.Entry))
	if kind != api.ResolveJSRequireCall {
		code = fmt.Sprintf("export * from %[1]s; export { default } from %[1]s", quote(generated+":"+code))
	}
	return module{generated, code}.resolved()
}

// resolveGenerated resolves "space:name", by which generated code imports any module.
func resolveGenerated(args api.OnResolveArgs) (api.OnResolveResult, bool) {
	space, name, _ := strings.Cut(args.Path, ":")
	return module{space, name}.resolved(), args.Namespace == generated
}

// linkPackages links what the app wants, then what those packages want, until
// nothing new is wanted. A package that gains an entry or a version on the way is linked again.
func (l *linker) linkPackages(wants []want) (linked []unit) {
	wanted := map[string][]want{}
	units := map[string]unit{}
	links := map[string]map[string][2]string{} // by ID
	var optional []want
	for len(wants) > 0 {
		var grown []string
		l.findAll(wants)
		for _, asked := range wants {
			w := l.aliased(asked)
			key, pkg := l.admit(w)
			if pkg == nil {
				continue
			}
			if w.Name = key; asked.from != nil && (key != asked.Name || w.Entry != asked.Entry) {
				links[asked.from.ID()][asked.Name+" "+asked.Entry] = [2]string{key, w.Entry}
			}
			isNew := !slices.ContainsFunc(wanted[w.Name], func(old want) bool { return old.Entry == w.Entry })
			if isNew {
				wanted[w.Name] = append(wanted[w.Name], w)
			}
			if u, linked := units[w.Name]; isNew || (linked && u.ID != pkg.ID()) {
				grown = append(grown, w.Name)
				delete(units, w.Name)
			}
		}
		wants = nil
		for _, u := range l.linkAll(slices.Compact(slices.Sorted(slices.Values(grown))), wanted) {
			if links[u.ID] == nil {
				links[u.ID] = map[string][2]string{}
			}
			u.links = links[u.ID]
			units[u.key] = u
			for _, d := range u.Imports {
				if w := (want{Ref: d.Ref, at: wanted[u.key][0].at, from: u.pkg}); d.Optional {
					optional = append(optional, w)
				} else {
					wants = append(wants, w)
				}
			}
		}
		optional = slices.DeleteFunc(optional, func(w want) bool {
			ref := l.aliased(w).Ref
			present := len(wanted[ref.Name]) > 0 || l.uses(ref.Name)
			if present && l.offers(ref) {
				wants = append(wants, w)
			}
			return present
		})
	}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		linked = append(linked, units[name])
		l.out.Packages = append(l.out.Packages, units[name].ID)
	}
	return linked
}

// offers reports whether the page's copy of a package has an entry.
func (l *linker) offers(ref packages.Ref) bool {
	pkg, err := l.choose(ref.Name, ref.Range)
	if err == nil {
		_, err = packageLinker{pkg: pkg}.entry(ref.Entry)
	}
	return err == nil
}

// findAll downloads the manifests of wanted packages side by side. It decides nothing, so that the order of imports still does.
func (l *linker) findAll(wants []want) {
	var group sync.WaitGroup
	for _, asked := range wants {
		w := l.aliased(asked)
		if _, decided := l.chosen[w.Name]; w.from != nil && !decided && l.imports.Imports[w.Name] == "" {
			group.Go(func() { _, _ = l.project.Lookup(w.from, w.Name) }) // admit reports a failure
		}
	}
	group.Wait()
}

// admit chooses a wanted package's version, and warns if it is not what was asked for.
func (l *linker) admit(w want) (key string, pkg *packages.Package) {
	by := "this import"
	if w.from != nil {
		by = w.from.ID()
	}
	key, pkg, err := l.copyFor(w)
	if err != nil {
		l.report(w.at, fmt.Errorf("%s needs %s: %w", by, w.Name, err))
		return "", nil
	}
	if key == w.Name && strings.ContainsAny(w.Range, "0123456789") && !pkg.Satisfies(w.Range) && !l.project.Overrides(w.Name) {
		text := fmt.Sprintf("%s wants %s@%s, but the page's one copy is %s; choose versions in package.json",
			by, w.Name, w.Range, pkg.Version)
		l.add(toolchain.Problem{File: w.at.File, Line: w.at.Line, Column: w.at.Column, Text: text, Warning: true})
	}
	return key, pkg
}

// linkAll links packages side by side, since each mostly waits for downloads. It leaves out those that fail.
func (l *linker) linkAll(names []string, wanted map[string][]want) (linked []unit) {
	units, errs := make([]unit, len(names)), make([]error, len(names))
	var group sync.WaitGroup
	chosen := maps.Clone(l.chosen) // linking a package may choose its compiler
	for i, name := range names {
		group.Go(func() { units[i], errs[i] = l.unit(chosen[name].Package, wanted[name]) })
	}
	group.Wait()
	for i, name := range names {
		if errs[i] == nil {
			units[i].key, units[i].pkg = name, l.chosen[name].Package
			linked = append(linked, units[i])
		} else {
			l.report(importAtFault(l.chosen[name].Package, wanted[name]).at, errs[i])
		}
	}
	return linked
}

// importAtFault picks the import of a file that the package lacks, or else the first.
func importAtFault(pkg *packages.Package, wants []want) want {
	for _, w := range wants {
		if _, err := (packageLinker{pkg: pkg}).entry(w.Entry); err != nil {
			return w
		}
	}
	return wants[0]
}

// unit gives a package linked with the wanted entries, from the cache if it can.
func (l *linker) unit(pkg *packages.Package, wants []want) (unit, error) {
	var entries []string
	for _, w := range wants {
		entries = append(entries, w.Entry)
	}
	slices.Sort(entries)
	main := l.pinned(pkg.Name).Entry
	key := fmt.Sprintf("unit %d %s %q %q", unitFormat, pkg.ID(), main, entries)
	if _, ok := pkg.PeerDependencies["svelte"]; ok { // its components are compiled for the page's Svelte
		if svelte, err := l.choose("svelte", ""); err == nil {
			key += " " + svelte.ID()
		}
	}
	data, err := l.source.Cached(key, func() ([]byte, error) {
		p := l.packageLinker(pkg)
		p.main = main
		u, err := p.link(entries)
		if err != nil {
			return nil, err
		}
		packed, err := bridge.Pack(u, u.js, u.css)
		return toolchain.Frame(packed), err
	})
	if err != nil {
		return unit{}, err
	}
	packed, err := toolchain.Unframe(data)
	if err != nil || len(packed.Blobs) != 2 {
		return unit{}, fmt.Errorf("the cached copy of %s is damaged", pkg.ID())
	}
	u, err := bridge.Unpack[unit](packed)
	u.js, u.css = packed.Blobs[0], packed.Blobs[1]
	return u, err
}
