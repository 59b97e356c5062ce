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

// relinking gives the calls that put right an import of a missing file, if just one module exports what is imported. They may be nil.
// The request quotes the error, or reports a fault while the import is in view.
func (j *job) relinking() (calls []call, narration string) {
	isQuoted := len(j.fresh) == 1 && notFound().MatchString(j.request.text)
	if !j.uses(Mend) || !isQuoted && !j.isSymptom() {
		return nil, ""
	}
	for _, page := range slices.DeleteFunc(slices.Clone(j.inView), func(name string) bool { return !isPage(name) || isQuoted }) {
		before := j.file(page).Text
		if after := j.withRootPaths(page, "", before); after != before && j.isBugReport() {
			return []call{saving(page, before, after)}, "`" + page + "` has paths that lead nowhere from its folder."
		}
	}
	for _, file := range j.project.Files {
		if !repomap.IsScript(file.Path) || !isQuoted && !slices.Contains(j.inView, file.Path) {
			continue
		}
		after := file.Text
		for _, match := range namedImports().FindAllStringSubmatch(file.Text, -1) {
			missing := path.Join(path.Dir(file.Path), match[2])
			if isQuoted && !strings.HasSuffix("/"+j.fresh[0], "/"+missing) || !isQuoted && (j.exists(missing) || !j.failsToImport(file.Path, match[2]) || !j.isBugReport()) {
				continue
			}
			if module := j.exporterOfAll(repomap.Names(match[1])); module != "" && module != file.Path {
				after = strings.Replace(after, match[0], strings.Replace(match[0], match[2], repomap.Relative(file.Path, module), 1), 1)
				narration = "There is no `" + missing + "`, so `" + module + "` is imported in its place."
			}
		}
		if after != file.Text {
			calls = append(calls, saving(file.Path, file.Text, after))
		}
	}
	return calls, narration
}

func (j *job) failsToImport(script, specifier string) bool {
	return slices.ContainsFunc(j.problems([]string{script}), func(p Problem) bool { return strings.Contains(p.Text, specifier) })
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

var pageLink = pattern.Lazy(`\b(?:href|src)="([\w][\w./-]*\.\w+)"`)

// withRootPaths mends the paths in a folder's page that lead nowhere, but would from the top of the project.
func (j *job) withRootPaths(page, before, after string) string {
	return pageLink().ReplaceAllStringFunc(after, func(link string) string {
		written := pageLink().FindStringSubmatch(link)[1]
		if strings.Contains(before, link) || strings.Contains(after, "<base ") || j.exists(path.Join(path.Dir(page), written)) || !j.exists(written) {
			return link
		}
		return strings.Replace(link, written, repomap.Relative(page, written), 1)
	})
}
