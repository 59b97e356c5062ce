package packages

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// release is a published name and an exact version.
type release struct{ name, version string }

func (r release) id() string { return r.name + "@" + r.version }

// fits reports whether a row of dependencies could have led to r. Any version may have had a tag.
func (r release) fits(name, versions string) bool {
	published, wanted := Unalias(name, versions)
	_, notRange := semver.NewConstraint(wanted)
	isTag := notRange != nil && !strings.ContainsAny(wanted, ":/")
	return published == r.name && (isTag || (&Manifest{Version: r.version}).Satisfies(wanted))
}

// lockTable is a lock as lines of "importer, name, ID" or "range name@range, ID", with tabs between. It is
// searched as it is, since reading a large lock file anew would take much of the time of each preview.
type lockTable string

func (t lockTable) find(from, name, versions string) (found release, ok bool) {
	for _, key := range []string{from + "\t" + name, "range " + name + "@" + versions} {
		if _, rest, ok := strings.Cut(string(t), "\n"+key+"\t"); ok {
			id, _, _ := strings.Cut(rest, "\n")
			found.name, found.version = splitVersion(id)
			return found, true
		}
	}
	return found, false
}

// lock is what a lock file decides. npm and pnpm record it for each package, and yarn for each range.
type lock struct {
	// inside is keyed by a package's ID, or "" for the project, and then by the name that is imported.
	inside map[string]map[string]release
	// byRange is keyed by name@range.
	byRange map[string]release
}

func (l lock) table() (lines []byte) {
	for from, names := range l.inside {
		for name, to := range names {
			lines = fmt.Appendf(lines, "\n%s\t%s\t%s", from, name, to.id())
		}
	}
	for key, to := range l.byRange {
		lines = fmt.Appendf(lines, "\nrange %s\t%s", key, to.id())
	}
	return lines
}

// record keeps the first answer. What is no published version, such as a link, is left to package.json.
func (l lock) record(from, name string, to release) {
	if _, known := l.inside[from][name]; known || !isExact(to.version) {
		return
	}
	if l.inside[from] == nil {
		l.inside[from] = map[string]release{}
	}
	l.inside[from][name] = to
}

func isExact(version string) bool {
	_, err := semver.StrictNewVersion(version)
	return err == nil
}

// readLock takes the nearest lock file, which in a monorepo lies above the project.
func (p *Project) readLock(files fs.FS) (err error) {
	var text string
	p.LockFile, text, err = nearest(files, p.Folder, "npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock")
	if strings.TrimSpace(text) == "" {
		return err
	}
	member := strings.TrimPrefix(strings.TrimPrefix(p.Folder+"/", path.Dir(p.LockFile)+"/"), "./")
	member = strings.TrimSuffix(member, "/")
	table, err := p.source.Cached(fmt.Sprintf("lock %s %x", member, sha256.Sum256([]byte(text))), func() (_ []byte, err error) {
		l := lock{inside: map[string]map[string]release{}, byRange: map[string]release{}}
		switch path.Base(p.LockFile) {
		case "pnpm-lock.yaml":
			err = l.readPnpm(p.LockFile, text, cmp.Or(member, "."))
		case "yarn.lock":
			l.readYarn(text)
		default:
			err = l.readNpm(p.LockFile, text, member)
		}
		return l.table(), err
	})
	p.lock = lockTable(table)
	return err
}

// placed is a folder of node_modules as package-lock.json describes it.
type placed struct {
	Name, Version, Resolved                              string
	Dependencies, OptionalDependencies, PeerDependencies map[string]string
}

func (p placed) release(place string) release {
	const folder = "node_modules/"
	if p.Resolved != "" && !strings.Contains(p.Resolved, ".tgz") {
		return release{} // from git or a folder, so not what npm has under that version
	}
	return release{cmp.Or(p.Name, place[strings.LastIndex(place, folder)+len(folder):]), p.Version}
}

// nested is the same in version 1 of the format.
type nested struct {
	Version      string
	Requires     json.RawMessage
	Dependencies map[string]nested
}

func flatten(tree map[string]nested, under string, into map[string]placed) {
	for name, n := range tree {
		place := path.Join(under, "node_modules", name)
		var p placed
		p.Name, p.Version = Unalias(name, n.Version)
		_ = json.Unmarshal(n.Requires, &p.Dependencies) // it may be absent
		into[place] = p
		flatten(n.Dependencies, place, into)
	}
}

// npmPlaces reads any version of package-lock.json, by the paths of node_modules.
func npmPlaces(file, text string) (map[string]placed, error) {
	var content struct {
		Packages     map[string]placed
		Dependencies map[string]nested
	}
	err := decodeFile(file, text, &content)
	if content.Packages == nil {
		content.Packages = map[string]placed{}
		flatten(content.Dependencies, "", content.Packages)
	}
	return content.Packages, err
}

// above finds a name from a place as Node.js does, in the nearest node_modules that has it.
func above[T any](places map[string]T, from, name string) (string, bool) {
	for ; ; from = path.Dir(from) {
		place := path.Join(from, "node_modules", name)
		if _, ok := places[place]; ok || from == path.Dir(from) {
			return place, ok
		}
	}
}

func (l lock) readNpm(file, text, member string) error {
	places, err := npmPlaces(file, text)
	if err != nil {
		return err
	}
	link := func(id, from, name string) {
		if place, ok := above(places, from, name); ok {
			l.record(id, name, places[place].release(place))
		}
	}
	shallowFirst := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, place := range slices.SortedFunc(maps.Keys(places), shallowFirst) {
		at := strings.LastIndex(place, "node_modules/")
		if at < 0 {
			continue
		}
		link("", member, place[at+len("node_modules/"):])
		p := places[place]
		for _, list := range []map[string]string{p.Dependencies, p.OptionalDependencies, p.PeerDependencies} {
			for name := range list {
				link(p.release(place).id(), place, name)
			}
		}
	}
	return nil
}
