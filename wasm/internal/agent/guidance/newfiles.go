package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// showSibling shows a file of the kind that is to be created: a test, or a text from a folder of such texts. It gives what the model must be told of it.
func (j *job) showSibling(name string) (hint string) {
	if repomap.IsTest(name) {
		if at := slices.IndexFunc(j.listed, func(test string) bool { return repomap.IsTest(test) && len(j.project.Importers(test)) == 0 }); at >= 0 { // not a helper
			j.show(j.listed[at])
		}
		return ""
	}
	siblings := slices.DeleteFunc(slices.Clone(j.listed), func(other string) bool { return path.Dir(other) != path.Dir(name) || path.Ext(other) != path.Ext(name) })
	if len(siblings) < 2 || isProgram(name) || j.computed != "" || len(j.named) > 0 || !j.startAlike(siblings[0], siblings[1]) {
		return ""
	}
	j.show(siblings[0])
	return phrased("like", "path", siblings[0])
}

// startAlike reports whether two files begin with the same field or front matter, as those do that a program reads.
func (j *job) startAlike(a, b string) bool {
	head, _, found := strings.Cut(j.file(a).Text, ":")
	return found && len(head) < 40 && !strings.HasPrefix(head, "#") && strings.HasPrefix(j.file(b).Text, head+":")
}

// moduleStyle says how the project's scripts import, for a new one.
func (j *job) moduleStyle(name string) string {
	if !repomap.IsScript(name) {
		return ""
	}
	for _, listed := range j.listed {
		switch file, _ := j.project.File(listed); {
		case !repomap.IsScript(listed):
		case len(repomap.Exports(file)) > 0:
			return phrased("modules")
		case strings.Contains(file.Text, "module.exports"):
			return phrased("commonjs")
		}
	}
	return ""
}
