package node

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/storage/vfs"
)

// fetchInstalled records a file or a folder of a project's node_modules, and reports whether the answer will last.
func (r *Runtime) fetchInstalled(out *pack, owner project, name string) (lasting bool, err error) {
	if vfs.Within(name, npxFolder) && !strings.Contains(name, "/"+modulesFolder) {
		out.add(listedFolder, name, 0)
		out.add(unlistedFolder, path.Join(name, modulesFolder), 0)
		return true, nil
	}
	all, err := r.layoutOf(owner)
	if err != nil {
		return false, err
	}
	inside := strings.TrimPrefix(strings.TrimPrefix(name, owner.folder), "/")
	if inside == modulesFolder {
		out.add(listedFolder, name, 0)
		addPackageFolders(out, owner, all, "")
		return all.whole(), nil
	}
	place := inside
	for place != "." && all[place] == (placed{}) {
		place = path.Dir(place)
	}
	switch pkg := all[place]; {
	case pkg.Package == nil:
		return false, cmp.Or(pkg.err, packages.ErrNotInstalled)
	case place != inside:
		data, err := pkg.Read(strings.TrimPrefix(inside, place))
		out.addResult(name, data, nil)
		return all.whole(), err
	default:
		err := addPackage(out, name, pkg.Package)
		addPackageFolders(out, owner, all, place+"/")
		return all.whole(), err
	}
}

// addPackageFolders names the packages in the node_modules of one folder, which is "" or ends with a slash.
func addPackageFolders(out *pack, owner project, all layout, folder string) {
	for _, place := range slices.Sorted(maps.Keys(all)) {
		name, ok := strings.CutPrefix(place, folder+modulesFolder+"/")
		if !ok || strings.Contains(name, "/"+modulesFolder+"/") {
			continue
		}
		if folder != "" {
			addFolder(out, path.Join(owner.folder, folder, modulesFolder))
		}
		if strings.Contains(name, "/") {
			addFolder(out, path.Join(owner.folder, path.Dir(place)))
		}
		out.add(unlistedFolder, path.Join(owner.folder, place), 0)
	}
}

// addFolder records a folder as one of its parent's names, and as complete.
func addFolder(out *pack, name string) {
	out.add(unlistedFolder, name, 0)
	out.add(listedFolder, name, 0)
}

// addPackage records the names of all a package's files, and its package.json.
func addPackage(out *pack, root string, pkg *packages.Package) error {
	files, err := pkg.Files()
	if err != nil {
		return err
	}
	out.add(listedFolder, root, 0)
	known := map[string]bool{"/": true}
	for _, file := range files {
		name := path.Clean("/" + file.Name)
		for _, folder := range slices.Backward(foldersAbove(path.Dir(name))) {
			if !known[folder] {
				known[folder] = true
				addFolder(out, root+folder)
			}
		}
		out.add(namedFile, root+name, int64(file.Size))
	}
	data, err := pkg.Read("/" + manifestFile)
	out.addResult(path.Join(root, manifestFile), data, nil)
	return err
}
