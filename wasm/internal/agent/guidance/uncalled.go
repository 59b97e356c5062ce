package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// uncalled finds a module's only function, if the one script that imports it never calls it. A symptom there has its cause in that script.
func (j *job) uncalled(module string) (name, importer string) {
	file, _ := j.project.File(module)
	exports, importers := repomap.Exports(file), j.project.Importers(module)
	if len(exports) != 1 || len(importers) != 1 || !j.uses(Supply) || !j.isSymptom() || slices.Contains(j.request.recent, module) || !j.holdsLogic(module) {
		return "", ""
	}
	text := j.file(importers[0]).Text
	if !slices.Contains(importedBy(text), exports[0]) || hasWord(strings.Replace(text, strings.Join(importsOf(text), ""), "", 1), exports[0]) { // also in a comment: it is then off on purpose
		return "", ""
	}
	return exports[0], importers[0]
}

// writeCall has the call of such a function written, and reports whether it is there now.
func (j *job) writeCall(module string) bool {
	name, importer := j.uncalled(module)
	if name == "" {
		return false
	}
	j.writeCode(importer, phrased("uncalled", "name", name, "path", module))
	if !usedNames(j.file(importer).Text)[name] {
		j.restore(j.base)
	}
	return len(j.changed()) > 0
}
