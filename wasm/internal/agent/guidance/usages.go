package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// tellUsages says which files import a module that a question names, and which use a name that it has. The model sees only a few files, and would guess.
func (j *job) tellUsages() {
	const most = 20
	tell := func(section, name string, paths []string) {
		if len(paths) > 0 && len(paths) <= most {
			j.tell(phrased(section, "name", name, "paths", strings.Join(paths, "\n")))
		}
	}
	if !j.uses(Context) {
		return
	}
	for _, name := range slices.DeleteFunc(slices.Clone(j.named), func(name string) bool { return !repomap.IsScript(name) }) {
		tell("importers", name, slices.DeleteFunc(j.project.Importers(name), func(path string) bool { return !isProgram(path) }))
	}
	for _, name := range repomap.CodeNames(j.withoutPaths(j.request.text)) {
		if len(j.project.Definers(name)) != 1 {
			continue
		}
		var users []string
		for _, file := range j.project.Files {
			if repomap.IsCode(file.Path) && hasWord(file.Text, name) && !slices.Contains(file.Defines, name) {
				users = append(users, file.Path)
			}
		}
		tell("users", name, users)
	}
}
