package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/text/plainjson"
)

// ErrLockFormat means that a lock file is of a kind that is read here, but not written.
var ErrLockFormat = errors.New("only npm's lock files of version 2 and 3 are written here")

// maxNesting ends a circle of packages that each need another version of the last.
const maxNesting = 16

// tree is the "packages" of a package-lock.json, by place.
type tree struct {
	project *Project
	places  map[string]object
}

// edge is one row of a place's dependencies.
type edge struct {
	name, versions      string
	dev, optional, peer bool
}

func (t tree) edges(place string) (edges []edge) {
	entry := t.places[place]
	for _, list := range allLists() {
		for _, row := range members(entry.get(list)) {
			about := object(members(object(members(entry.get("peerDependenciesMeta"))).get(row.key)))
			e := edge{name: row.key, versions: text(row.value), dev: list == DevDependencies, peer: list == PeerDependencies}
			e.optional = list == OptionalDependencies || (e.peer && string(about.get("optional")) == "true")
			edges = append(edges, e)
		}
	}
	return edges
}

// Relock gives the text of the project's package-lock.json, brought in line with manifest, the text of its package.json.
// What still fits stays as it is. A new entry has no address and no checksum, which a CDN does not know; npm accepts that.
func (p *Project) Relock(manifest, lockText string) (string, error) {
	file := object(members([]byte(lockText)))
	if path.Ext(p.LockFile) != ".json" || path.Dir(p.LockFile) != p.Folder || file.get("packages") == nil {
		return "", ErrLockFormat
	}
	t := tree{p, map[string]object{}}
	for _, entry := range members(file.get("packages")) {
		t.places[entry.key] = members(entry.value)
	}
	before := t.json()
	for _, list := range allLists() {
		t.places[""] = t.places[""].withRows(list, members(object(members([]byte(manifest))).get(list)))
	}
	if err := t.complete(); err != nil {
		return "", err
	}
	if (object{{"", before}}).printLike("") == (object{{"", t.json()}}).printLike("") {
		return lockText, nil
	}
	t.prune()
	// Version 2 says everything a second time, for npm 6.
	return file.with("packages", t.json()).with("lockfileVersion", []byte("3")).without("dependencies").printLike(lockText), nil
}

func (t tree) json() json.RawMessage {
	var all object
	for _, place := range slices.Sorted(maps.Keys(t.places)) {
		all = append(all, member{place, t.places[place].json()})
	}
	return all.sorted().json()
}

// roots are the project and the members of its workspaces.
func (t tree) roots() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.places)), func(place string) bool { return strings.Contains(place, "node_modules/") })
}

// serves reports whether what lies at a place will do for an edge.
func (t tree) serves(place string, e edge) bool {
	var p placed
	_ = json.Unmarshal(t.places[place].json(), &p) // a field of another type stays empty
	_, versions := Unalias(e.name, e.versions)
	return p.Version == "" || strings.ContainsAny(versions, ":/") || t.project.Overrides(e.name) || p.release(place).fits(e.name, e.versions)
}

// target gives the place where an edge needs a new entry, or "".
func (t tree) target(from string, e edge) string {
	place, found := above(t.places, from, e.name)
	switch {
	case !found && e.optional && (e.peer || t.places[from].get("integrity") != nil):
		return "" // npm left it out
	case !found:
		return place
	case t.serves(place, e) || (e.peer && from != ""):
		return ""
	}
	return path.Join(from, "node_modules", e.name)
}

// complete adds what each place lacks, from the top down: in the top folder if the name is free, or else nested.
func (t tree) complete() error {
	seen := map[string]bool{}
	for queue := t.roots(); len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		edges := t.edges(from)
		var group sync.WaitGroup
		for _, e := range edges {
			if t.target(from, e) != "" {
				group.Go(func() { _, _ = t.entryFor(e) }) // downloads side by side; the loop below reports a failure
			}
		}
		group.Wait()
		for _, e := range edges {
			if place := t.target(from, e); place != "" {
				if err := t.add(place, e); err != nil && !e.optional {
					return err
				}
			}
			if place, found := above(t.places, from, e.name); found && !seen[place] {
				seen[place], queue = true, append(queue, place)
			}
		}
	}
	return nil
}

func (t tree) add(place string, e edge) error {
	if strings.Count(place, "node_modules/") > maxNesting {
		return fmt.Errorf("%s needs other versions of itself without end", e.name)
	}
	entry, err := t.entryFor(e)
	if err == nil {
		maps.DeleteFunc(t.places, func(other string, _ object) bool { return strings.HasPrefix(other, place+"/node_modules/") })
		t.places[place] = entry
	}
	return err
}

func (t tree) entryFor(e edge) (entry object, err error) {
	pkg, err := t.project.find(e.name, e.versions)
	if err != nil {
		return nil, err
	}
	data, err := pkg.Read("/package.json")
	if pkg.Name != e.name {
		entry = entry.with("name", plainjson.Quote(pkg.Name))
	}
	manifest := object(members(data))
	if bin := text(manifest.get("bin")); bin != "" {
		manifest = manifest.with("bin", object{{path.Base(pkg.Name), plainjson.Quote(path.Clean(bin))}}.json())
	}
	for field := range strings.FieldsSeq("version cpu libc license os dependencies bin engines optionalDependencies peerDependencies peerDependenciesMeta") {
		if value := manifest.get(field); value != nil && string(value) != "{}" {
			entry = entry.with(field, value)
		}
	}
	scripts := object(members(manifest.get("scripts")))
	if scripts.get("preinstall") != nil || scripts.get("install") != nil || scripts.get("postinstall") != nil {
		entry = entry.with("hasInstallScript", []byte("true"))
	}
	return entry, err
}

// reach gives the places that the edges which pass lead to.
func (t tree) reach(passes func(edge) bool) map[string]bool {
	reached := map[string]bool{}
	for queue := t.roots(); len(queue) > 0; queue = queue[1:] {
		reached[queue[0]] = true
		for _, e := range t.edges(queue[0]) {
			if place, found := above(t.places, queue[0], e.name); found && passes(e) && !reached[place] {
				reached[place], queue = true, append(queue, place)
			}
		}
	}
	return reached
}

// prune drops what nothing needs, and marks the rest as npm does, so that `npm ci --omit=dev` leaves out the right ones.
func (t tree) prune() {
	needed := t.reach(func(e edge) bool { return !e.peer || !e.optional })
	inProduction := t.reach(func(e edge) bool { return !e.dev })
	required := t.reach(func(e edge) bool { return !e.optional })
	both := t.reach(func(e edge) bool { return !e.dev && !e.optional })
	for place, entry := range t.places {
		if entry.get("link") != nil {
			continue
		}
		if !needed[place] {
			delete(t.places, place)
			continue
		}
		dev, optional := !inProduction[place], !required[place]
		entry = entry.marked("dev", dev).marked("optional", optional)
		t.places[place] = entry.marked("devOptional", !both[place] && !dev && !optional)
	}
}

func (o object) marked(flag string, set bool) object {
	if set {
		return o.with(flag, []byte("true"))
	}
	return o.without(flag)
}
