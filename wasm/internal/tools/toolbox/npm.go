package toolbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/tools/tool"
)

// NPM is where the npm tools look.
type NPM struct {
	Downloads download.Client
	// URLs gives the settings cdnUrl and cdnDataUrl as they are at the time of a call.
	URLs func() (cdn, data string)
}

// find takes the name as an import would spell it, so "react@18" and "three/src/Three.js" do too.
func (n NPM) find(ctx context.Context, name, version string) (packages.Catalog, *packages.Package, error) {
	catalog := packages.Catalog{Download: func(url string) (download.File, error) { return n.Downloads.Get(ctx, url) }}
	catalog.CDN, catalog.Data = n.URLs()
	ref, ok := packages.ParseBare(strings.TrimSpace(name))
	if !ok {
		return catalog, nil, fmt.Errorf(`%q is not the name of a package, such as "react" or "@scope/name"`, name)
	}
	pkg, err := catalog.Find(ref.Name, cmp.Or(strings.TrimSpace(version), ref.Range))
	return catalog, pkg, err
}

type npmInfoInput struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// Info is the npm_info tool.
func (n NPM) Info() tool.Tool {
	return tool.New(tool.Def[npmInfoInput]{
		Name:        "npm_info",
		Description: "Look up an npm package: its versions, what can be imported from it, and its dependencies.",
		Traits:      tool.Network,
		Show:        func(in npmInfoInput) (llm.Display, error) { return llm.Display{Title: in.Name}, nil },
		Run: func(ctx context.Context, in npmInfoInput) (tool.Result, error) {
			catalog, pkg, err := n.find(ctx, in.Name, in.Version)
			if err != nil {
				return tool.Result{}, err
			}
			about, err := describePackage(pkg)
			return tool.Result{Text: about + describeReleases(catalog, pkg.Name), Display: llm.Display{Summary: pkg.Version}}, err
		},
	})
}

func describePackage(pkg *packages.Package) (string, error) {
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
		fact("imports", firstOf(pkg.Entries(), 40)) +
		fact("dependencies", firstOf(pairs(pkg.Dependencies), 40)) +
		fact("peer dependencies", firstOf(pairs(pkg.PeerDependencies), 40)), nil
}

// describeReleases cannot fail: the lists come from a second host, and the rest is of use without them.
func describeReleases(catalog packages.Catalog, name string) string {
	releases, err := catalog.Releases(name)
	if err != nil {
		return fact("versions", "unknown: "+err.Error())
	}
	var stable []string
	for _, release := range releases.Versions {
		if !strings.Contains(release.Version, "-") {
			stable = append(stable, release.Version)
		}
	}
	return fact("tags", firstOf(pairs(releases.Tags), 10)) + fact("versions", firstOf(stable, 15))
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

func firstOf(list []string, most int) string {
	if len(list) <= most {
		return strings.Join(list, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(list[:most], ", "), len(list)-most)
}

type npmFileInput struct {
	Name     string `json:"name"`
	Path     string `json:"path,omitempty" jsonschema:"a file to read, or a folder to list; omit to list the package"`
	Version  string `json:"version,omitempty"`
	MaxChars int    `json:"max_chars,omitempty"`
}

// File is the npm_file tool.
func (n NPM) File() tool.Tool {
	return tool.New(tool.Def[npmFileInput]{
		Name:        "npm_file",
		Description: "Read a file of an npm package, or list its files. README.md and the .d.ts files give its real API.",
		Traits:      tool.Network,
		Show: func(in npmFileInput) (llm.Display, error) {
			return llm.Display{Title: path.Join(in.Name, in.Path)}, nil
		},
		Run: func(ctx context.Context, in npmFileInput) (tool.Result, error) {
			catalog, pkg, err := n.find(ctx, in.Name, in.Version)
			if err != nil {
				return tool.Result{}, err
			}
			ref, _ := packages.ParseBare(strings.TrimSpace(in.Name))
			name := path.Join("/", cmp.Or(strings.TrimSpace(in.Path), ref.Entry))
			data, err := readOrList(catalog, pkg, name)
			text := pkg.ID() + name + "\n\n" + excerpt(data, in.MaxChars)
			return tool.Result{Text: text, Display: llm.Display{Summary: pkg.Version}}, err
		},
	})
}

func readOrList(catalog packages.Catalog, pkg *packages.Package, name string) ([]byte, error) {
	var missing error
	if name != "/" {
		data, err := pkg.Read(name)
		if err == nil {
			return data, nil
		}
		missing = err // or it is a folder, which CDNs answer in several ways
	}
	files, err := catalog.Files(pkg)
	if err != nil {
		return nil, cmp.Or(missing, err)
	}
	if listing := listPackageFolder(files, strings.TrimSuffix(name, "/")+"/"); listing != "" || missing == nil {
		return []byte(listing), nil
	}
	if !errors.Is(missing, packages.ErrNotFound) {
		return nil, missing
	}
	var alike []string
	for _, file := range files {
		if strings.EqualFold(path.Base(file.Name), path.Base(name)) {
			alike = append(alike, file.Name[1:])
		}
	}
	if alike != nil {
		return nil, fmt.Errorf("%w; did you mean %s?", missing, firstOf(alike, 5))
	}
	return nil, fmt.Errorf("%w; omit path to list the package's files", missing)
}

// maxListed is the number of files past which a listing folds its folders.
const maxListed = 150

func listPackageFolder(files []packages.File, folder string) string {
	files = slices.DeleteFunc(slices.Clone(files), func(f packages.File) bool { return !strings.HasPrefix(f.Name, folder) })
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
		lines = append(lines, fmt.Sprintf("%s%s/  %s", folder[1:], child, counted(count, "file", "files")))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
