package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// notFound matches what Node, bundlers and browsers print for a module that is not there.
var notFound = pattern.Lazy(`MODULE_NOT_FOUND|Cannot find module|(?:Failed to|Could not|Can't) resolve|\b404\b`)

// relinking gives the calls that put right an import of a missing file, if the request quotes the error and just one module exports what is imported. They may be nil.
func (j *job) relinking() (calls []call, narration string) {
	if len(j.fresh) != 1 || !j.uses(Mend) || !notFound().MatchString(j.request.text) {
		return nil, ""
	}
	for _, file := range j.project.Files {
		after := file.Text
		for _, match := range namedImports().FindAllStringSubmatch(file.Text, -1) {
			if !repomap.IsScript(file.Path) || path.Join(path.Dir(file.Path), match[2]) != j.fresh[0] {
				continue
			}
			if module := j.exporterOfAll(repomap.Names(match[1])); module != "" && module != file.Path {
				after = strings.Replace(after, match[0], strings.Replace(match[0], match[2], repomap.Relative(file.Path, module), 1), 1)
				narration = "There is no `" + j.fresh[0] + "`, so `" + module + "` is imported in its place."
			}
		}
		if after != file.Text {
			calls = append(calls, saving(file.Path, file.Text, after))
		}
	}
	return calls, narration
}

// exporterOfAll gives the only module that defines some names, if it exports them, or "".
func (j *job) exporterOfAll(names []string) string {
	owners := j.project.Definers(names[0])
	if len(owners) != 1 {
		return ""
	}
	exports := repomap.Exports(j.file(owners[0]))
	if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(exports, name) }) {
		return ""
	}
	return owners[0]
}
