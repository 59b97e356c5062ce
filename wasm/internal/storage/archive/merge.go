package archive

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/vfs"
)

// MergeTemplates picks what to add of a restored templates workspace to the one that is there. It overwrites
// nothing: a template or another file that differs from its namesake gets a number, and renamed says so.
func MergeTemplates(have, restored []vfs.Change) (add []vfs.Change, renamed []string) {
	there, coming := templatesOf(have), templatesOf(restored)
	// fits reports whether a template can go under a name: the same is there, or nothing is and nothing will be.
	fits := func(name, under string) bool {
		name, under = vfs.Fold(name), vfs.Fold(under)
		return maps.Equal(there[under], coming[name]) || there[under] == nil && (under == name || coming[under] == nil)
	}
	places := map[string]string{}
	for _, file := range restored {
		name, rest := splitTemplate(file.Path)
		to, placed := places[name]
		if !placed {
			to = name
			for n := 2; !fits(name, to); n++ {
				to = numbered(name, rest == "", n)
			}
			places[name] = to
		}
		if there[vfs.Fold(to)] != nil {
			continue
		}
		add = append(add, vfs.Change{Path: to + rest, Data: file.Data})
		if !placed && to != name {
			renamed = append(renamed, name+" as "+to)
		}
	}
	return add, renamed
}

// splitTemplate parts a path into a template's folder and the rest. Any other file stands for itself.
func splitTemplate(file string) (name, rest string) {
	if parts := strings.SplitN(file, "/", 3); len(parts) == 3 && parts[0] == profile.TemplatesFolder {
		return parts[0] + "/" + parts[1], "/" + parts[2]
	}
	return file, ""
}

func templatesOf(files []vfs.Change) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, file := range files {
		name, rest := splitTemplate(file.Path)
		if name = vfs.Fold(name); all[name] == nil {
			all[name] = map[string]string{}
		}
		all[name][rest] = string(file.Data)
	}
	return all
}

func numbered(name string, isFile bool, n int) string {
	extension := ""
	if isFile {
		extension = path.Ext(name)
	}
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
}
