package node

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/shell/overlay"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	manifestFile  = "package.json"
	modulesFolder = "node_modules"
	binFolder     = modulesFolder + "/.bin"
	// npxFolder holds, for any package, a project that depends on it alone: see PackageFolder.
	npxFolder = "/.npx"
)

// A project is a folder with a package.json.
type project struct {
	folder string
	// manifest is nil where there is no package.json. locks are the lock files beside it and above it, by path.
	manifest []byte
	locks    fstest.MapFS
}

// manifest is the part of a package.json that the commands read.
type manifest struct {
	Name, Version string
	Scripts       map[string]string
}

func foldersAbove(folder string) []string {
	if folder == "/" {
		return []string{"/"}
	}
	return append([]string{folder}, foldersAbove(path.Dir(folder))...)
}

// hasFile looks without Stat, which would have the shell report a near miss.
func hasFile(files *overlay.FS, folder, name string) bool {
	if folder != "/" && !hasFile(files, path.Dir(folder), path.Base(folder)) {
		return false
	}
	infos, _ := files.ReadDir(folder) // a file has no names
	return slices.ContainsFunc(infos, func(info overlay.Info) bool { return info.Name() == name })
}

func readText(files *overlay.FS, name string) (string, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return "", err
	}
	return vfs.Text(data)
}

// findProject gives the nearest project at or above a folder, or else that folder with no manifest.
func findProject(files *overlay.FS, from string) project {
	read := func(folder, name string) []byte {
		if !hasFile(files, folder, name) {
			return nil
		}
		text, _ := readText(files, path.Join(folder, name)) // it then fails as JSON
		return append([]byte{}, text...)
	}
	for _, folder := range foldersAbove(from) {
		if manifest := read(folder, manifestFile); manifest != nil {
			found := project{folder, manifest, fstest.MapFS{}}
			for _, above := range foldersAbove(folder) {
				for _, name := range []string{"npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"} {
					if lock := read(above, name); lock != nil {
						found.locks[path.Join(".", above, name)] = &fstest.MapFile{Data: lock}
					}
				}
			}
			return found
		}
	}
	return project{folder: from}
}

// PackageFolder is a folder from which a script can import a package that the project does not have.
// wanted is a name, or name@range.
func PackageFolder(wanted string) string { return npxFolder + "/" + url.QueryEscape(wanted) }

func npxProject(folder string) project {
	wanted, _ := url.QueryUnescape(path.Base(folder)) // a bad name is no package's
	ref, _ := packages.ParseBare(wanted)
	text, _ := json.Marshal(map[string]map[string]string{"dependencies": {ref.Name: ref.Range}})
	return project{folder: strings.TrimSuffix(folder, "/"), manifest: text}
}

// key changes whenever the project's packages may.
func (p project) key() string {
	sum := sha256.New()
	sum.Write(p.manifest)
	for _, name := range slices.Sorted(maps.Keys(p.locks)) {
		sum.Write(p.locks[name].Data)
	}
	return fmt.Sprintf("%s %x", p.folder, sum.Sum(nil))
}

func (p project) open(source *packages.Source) (*packages.Project, error) {
	files := fstest.MapFS{path.Join(".", p.folder, manifestFile): {Data: p.manifest}}
	maps.Copy(files, p.locks)
	return packages.OpenProject(files, source, path.Join(".", p.folder))
}

func (p project) read() (m manifest, err error) {
	if p.manifest == nil {
		return m, fmt.Errorf("there is no %s in %s or above it", manifestFile, p.folder)
	}
	var oddField *json.UnmarshalTypeError
	if err := json.Unmarshal(p.manifest, &m); err != nil && !errors.As(err, &oddField) {
		return m, fmt.Errorf("%s is not JSON: %w", path.Join(p.folder, manifestFile), err)
	}
	return m, nil
}

// programsOf maps the names in a package's bin field to their files.
func programsOf(m *packages.Package) (files map[string]string) {
	var only string
	if json.Unmarshal(m.Bin, &only) == nil && only != "" {
		return map[string]string{path.Base(m.Name): only}
	}
	_ = json.Unmarshal(m.Bin, &files) // anything else offers none
	return files
}
