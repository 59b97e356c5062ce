// Package repomap finds, without a model, what a request is about: it lists a workspace's files with what they define,
// ranks them by the request's words, and splits a long one into parts. Nothing in it depends on the request's language.
package repomap

import (
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/ignore"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/patch"
)

// Past these, a file is known by its path alone.
const (
	largestFile = 256 << 10
	mostBytes   = 8 << 20
)

// File is one file of a Map.
type File struct {
	Path string
	// Text has plain line ends. It is empty for a file that was not read: one that is not text, is very large or may hold secrets.
	Text string
	// Defines lists the names of its top-level functions, classes and constants.
	Defines []string
	// Methods lists the members of those classes.
	Methods []string
}

// Map is the files of one snapshot, without those that .gitignore names, lock files and the agent's own.
type Map struct {
	Files []File
	index map[string]int
}

// Read builds the map. Of more text than it can hold, it reads the files that are likeliest for a request.
// It calls yield often, so that a host with one thread hears STOP.
func Read(tree vfs.Tree, request string, yield func()) Map {
	m, rules := Map{index: map[string]int{}}, ignore.New(tree)
	all, _ := tree.Files() // of a damaged tree, what survives
	var wanted []vfs.File
	var total int64
	for _, file := range all {
		if isGenerated(file.Path) || rules.File(file.Path) != "" && !tree.Tracks(file.Path) {
			continue
		}
		m.index[file.Path], m.Files = len(m.Files), append(m.Files, File{Path: file.Path})
		if file.Size() <= largestFile && !vfs.IsSecret(file.Path) {
			wanted, total = append(wanted, file), total+file.Size()
		}
	}
	if total > mostBytes {
		wanted = fitting(m.likeliestFirst(tree, wanted, request, yield), mostBytes)
	}
	for content := range tree.Read(wanted) {
		yield()
		if text, _, err := vfs.Decode(content.Data); err == nil {
			file := &m.Files[m.index[content.Path]]
			if file.Text = patch.Plain(text); IsCode(file.Path) {
				file.Defines, file.Methods = Definitions(file.Text), Methods(file.Text)
			}
		}
	}
	return m
}

func isGenerated(name string) bool {
	return strings.HasPrefix(name, profile.Folder+"/") || strings.Contains("/"+name, "/node_modules/") ||
		slices.ContainsFunc([]string{"-lock.json", "-lock.yaml", ".lock", ".min.js", ".min.css", ".map", "go.sum"},
			func(end string) bool { return strings.HasSuffix(name, end) })
}

// File finds a file by its path.
func (m Map) File(name string) (File, bool) {
	if i, ok := m.index[name]; ok {
		return m.Files[i], true
	}
	return File{}, false
}

// Definers lists the files that define a name.
func (m Map) Definers(name string) (paths []string) {
	for _, file := range m.Files {
		if slices.Contains(file.Defines, name) && !IsTest(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Owners lists the files that define a name or, if none does, that have a method of it.
func (m Map) Owners(name string) []string {
	paths := m.Definers(name)
	if len(paths) > 0 {
		return paths
	}
	for _, file := range m.Files {
		if slices.Contains(file.Methods, name) && !IsTest(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Listing writes a line for as many files as fit in some bytes, the first of ranked before all others, and returns their paths too.
func (m Map) Listing(ranked []Ranked, bytes int) (text string, paths []string) {
	const mostNames = 5
	lines := make([]string, 0, len(ranked))
	for _, r := range ranked {
		line := r.Path
		if exports := Exports(r.File); len(exports) > 0 {
			line += ": " + strings.Join(exports[:min(len(exports), mostNames)], ", ")
		}
		if bytes -= len(line) + 1; bytes < 0 {
			break
		}
		lines, paths = append(lines, line), append(paths, r.Path)
	}
	sort.Strings(lines)
	if more := len(ranked) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("(and %d more)", more))
	}
	return strings.Join(lines, "\n"), paths
}

// HasExtension reports whether a path ends in one of some extensions, which are parted by spaces.
func HasExtension(name, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")))
}

// IsScript reports whether a file is JavaScript or TypeScript.
func IsScript(name string) bool { return HasExtension(name, "js mjs cjs jsx ts mts cts tsx") }

// IsStyle reports whether a file is a style sheet.
func IsStyle(name string) bool { return HasExtension(name, "css scss less") }

// IsCode reports whether a file is a program's source.
func IsCode(name string) bool {
	return IsScript(name) || HasExtension(name, "vue svelte py go rs rb php java kt swift c h cpp cs sh lua")
}

// IsTest goes by the usual names of tests and their folders.
func IsTest(name string) bool {
	return IsCode(name) && slices.ContainsFunc([]string{".test.", ".spec.", "_test.", "/test_", "/test.", "/test/", "/tests/", "/__tests__/"},
		func(mark string) bool { return strings.Contains("/"+name, mark) })
}
