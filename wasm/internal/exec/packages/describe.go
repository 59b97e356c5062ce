package packages

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/phrase"
)

// Named takes the name as an import would spell it, so "react@18" and "three/src/Three.js" do too.
// entry is the path that it names inside the package.
func (c Catalog) Named(name, version string) (pkg *Package, entry string, err error) {
	ref, ok := ParseBare(strings.TrimSpace(name))
	if !ok {
		return nil, "", fmt.Errorf(`%q is not the name of a package, such as "react" or "@scope/name"`, name)
	}
	pkg, err = c.Find(ref.Name, cmp.Or(strings.TrimSpace(version), ref.Range))
	return pkg, ref.Entry, err
}

// Describe tells a model what a package is, what can be imported from it, and which versions it has.
func (c Catalog) Describe(pkg *Package) (string, error) {
	about, err := describePackage(pkg)
	return about + c.describeReleases(pkg.Name), err
}

func describePackage(pkg *Package) (string, error) {
	data, err := pkg.Read("/package.json")
	if err != nil {
		return "", err
	}
	var about struct{ Description, License, Homepage, Types, Typings string }
	_ = json.Unmarshal(data, &about) // a field of another type stays empty
	main, _ := pkg.Target(".")
	return pkg.ID() + "\n" +
		fact("description", about.Description) +
		fact("license", about.License) +
		fact("homepage", about.Homepage) +
		fact("main file", strings.TrimPrefix(main, "/")) +
		fact("types", cmp.Or(about.Types, about.Typings)) +
		fact("imports", phrase.First(pkg.Entries(), 40)) +
		fact("dependencies", phrase.First(pairs(pkg.Dependencies), 40)) +
		fact("peer dependencies", phrase.First(pairs(pkg.PeerDependencies), 40)), nil
}

// describeReleases cannot fail: the lists come from a second host, and the rest is of use without them.
func (c Catalog) describeReleases(name string) string {
	releases, err := c.Releases(name)
	if err != nil {
		return fact("versions", "unknown: "+err.Error())
	}
	var stable []string
	for _, release := range releases.Versions {
		if !strings.Contains(release.Version, "-") {
			stable = append(stable, release.Version)
		}
	}
	return fact("tags", phrase.First(pairs(releases.Tags), 10)) + fact("versions", phrase.First(stable, 15))
}

func fact(label, value string) string {
	if value == "" {
		return ""
	}
	return label + ": " + value + "\n"
}

func pairs(table map[string]string) (list []string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		list = append(list, key+" "+table[key])
	}
	return list
}

// ReadOrList gives a file of a package, or the listing of a folder. The name starts with a slash.
func (c Catalog) ReadOrList(pkg *Package, name string) ([]byte, error) {
	var missing error
	if name != "/" {
		data, err := pkg.Read(name)
		if err == nil {
			return data, nil
		}
		missing = err // or it is a folder, which CDNs answer in several ways
	}
	files, err := pkg.Files()
	if err != nil {
		return nil, cmp.Or(missing, err)
	}
	if listing := listPackageFolder(files, strings.TrimSuffix(name, "/")+"/"); listing != "" || missing == nil {
		return []byte(listing), nil
	}
	if !errors.Is(missing, ErrNotFound) {
		return nil, missing
	}
	var alike []string
	for _, file := range files {
		if strings.EqualFold(path.Base(file.Name), path.Base(name)) {
			alike = append(alike, file.Name[1:])
		}
	}
	if alike != nil {
		return nil, fmt.Errorf("%w; did you mean %s?", missing, phrase.First(alike, 5))
	}
	return nil, fmt.Errorf("%w; omit path to list the package's files", missing)
}

// maxListed is the number of files past which a listing folds its folders.
const maxListed = 150

func listPackageFolder(files []File, folder string) string {
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !strings.HasPrefix(f.Name, folder) })
	var lines []string
	folded := map[string]int{}
	for _, file := range files {
		if child, _, deeper := strings.Cut(file.Name[len(folder):], "/"); deeper && len(files) > maxListed {
			folded[child]++
		} else {
			lines = append(lines, fmt.Sprintf("%s  %d bytes", file.Name[1:], file.Size))
		}
	}
	for child, count := range folded {
		noun := "files"
		if count == 1 {
			noun = "file"
		}
		lines = append(lines, fmt.Sprintf("%s%s/  %d %s", folder[1:], child, count, noun))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
