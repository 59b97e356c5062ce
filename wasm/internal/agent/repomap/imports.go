package repomap

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

var reference = pattern.Lazy(`(?:\bfrom|\bimport|\brequire|\bsrc=|\bhref=|\burl|\bfetch|\bURL)\s*\(?\s*["']([^"'\s:?#]+)["']`)

// Reference is a place where a file names another: an import, a script or a link.
type Reference struct {
	Start, End int // of the written path in the file's text
	Target     string
}

// References finds the files of the map that a file names.
func (m Map) References(file File) (found []Reference) {
	for _, at := range reference().FindAllStringSubmatchIndex(file.Text, -1) {
		written := file.Text[at[2]:at[3]]
		base := path.Join(path.Dir(file.Path), written)
		if strings.HasPrefix(written, "/") {
			base = written[1:]
		} else if !strings.Contains(written, ".") {
			continue // a package
		}
		for _, target := range []string{base, base + ".js", base + ".ts", base + ".jsx", base + ".tsx", base + "/index.js", base + "/index.ts", strings.TrimSuffix(base, ".js") + ".ts"} {
			if _, ok := m.index[target]; ok {
				found = append(found, Reference{at[2], at[3], target})
				break
			}
		}
	}
	return found
}

// Imports lists the targets of a file's References.
func (m Map) Imports(file File) (paths []string) {
	for _, r := range m.References(file) {
		paths = append(paths, r.Target)
	}
	return Unique(paths)
}

// Importers lists the files that name one of some paths.
func (m Map) Importers(targets ...string) (paths []string) {
	isTarget := func(name string) bool { return slices.Contains(targets, name) }
	for _, file := range m.Files {
		mayName := slices.ContainsFunc(targets, func(target string) bool { return Stem(target) == "index" || strings.Contains(file.Text, Stem(target)) })
		if mayName && slices.ContainsFunc(m.Imports(file), isTarget) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Called follows the names in some code to their definitions, and those in these, the nearest first. It gives a few, and their files.
func (m Map) Called(code string) (names, paths []string) {
	const most = 6
	for queue := Names(code); len(queue) > 0 && len(names) < most; queue = queue[1:] {
		definers := m.Definers(queue[0])
		if len(definers) != 1 || slices.Contains(names, queue[0]) {
			continue
		}
		names, paths = append(names, queue[0]), append(paths, definers[0])
		file, _ := m.File(definers[0])
		lines := Lines(file.Text)
		for _, b := range Blocks(lines) {
			if b.Name == queue[0] {
				queue = append(queue, Names(b.Text(lines))...)
			}
		}
	}
	return names, Unique(paths)
}

// Stem is a file's name up to its first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}

// Relative writes a path as a module in the file from would import it.
func Relative(from, target string) string {
	up := ""
	for folder := path.Dir(from); folder != "."; folder, up = path.Dir(folder), up+"../" {
		if rest, inside := strings.CutPrefix(target, folder+"/"); inside {
			target = rest
			break
		}
	}
	if up == "" {
		up = "./"
	}
	return up + target
}
