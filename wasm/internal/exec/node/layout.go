package node

import (
	"maps"
	"path"
	"slices"
	"sync"

	"buttercup/wasm/internal/exec/packages"
)

// A layout is a project's packages by their folders, such as node_modules/a/node_modules/b.
type layout map[string]placed

// placed is a package, or why it cannot be had. That is told when it is used.
type placed struct {
	*packages.Package
	err error
}

// A need is a dependency of the package in the folder from, which is "." for the project.
type need struct{ from, name string }

// layoutOf puts each package where npm would: at the top, unless another version is there.
func (r *Runtime) layoutOf(p project) (layout, error) {
	get, _ := r.layouts.LoadOrStore(p.key(), sync.OnceValues(func() (layout, error) {
		opened, err := p.open(r.Source)
		if err != nil {
			return nil, err
		}
		all := layout{}
		for level := ownNeeds(opened); len(level) > 0; {
			found := make([]placed, len(level))
			inParallel(len(level), func(i int) {
				found[i].Package, found[i].err = opened.Lookup(all[level[i].from].Package, level[i].name)
			})
			var next []need
			for i, n := range level {
				next = append(next, all.place(n, found[i])...)
			}
			level = next
		}
		return all, nil
	}))
	return get.(func() (layout, error))()
}

func ownNeeds(p *packages.Project) []need {
	return needsOf(".", p.Dependencies, p.DevDependencies, p.PeerDependencies, p.OptionalDependencies)
}

func needsOf(from string, tables ...map[string]string) (needs []need) {
	merged := map[string]string{}
	for _, table := range tables {
		maps.Copy(merged, table)
	}
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		needs = append(needs, need{from, name})
	}
	return needs
}

// deepest ends the nesting of packages whose versions need one another in a circle.
const deepest = 1000

// place adds a package unless its user can see it already, and returns what it needs in turn.
// A package's optional dependencies are left out: nearly all are native add-ons.
func (all layout) place(n need, found placed) []need {
	place := path.Join(modulesFolder, n.name)
	for folder := n.from; ; folder = path.Dir(folder) {
		if other, ok := all[path.Join(folder, modulesFolder, n.name)]; ok {
			if other.err == nil && found.err == nil && other.ID() == found.ID() {
				return nil
			}
			place = path.Join(n.from, place)
			break
		}
		if folder == "." {
			break
		}
	}
	if all[place] = found; found.err != nil || len(place) > deepest {
		return nil
	}
	return slices.DeleteFunc(needsOf(place, found.Dependencies, found.PeerDependencies), func(n need) bool {
		_, needed := found.Needs(n.name)
		return !needed
	})
}

// whole reports whether every package was found. A later try may find more.
func (all layout) whole() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(all)), func(p placed) bool { return p.err != nil })
}
