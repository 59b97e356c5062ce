package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// awaitingUse gives the function that the last request added and that only tests use yet, and its module. A follow-up about other code is likely to call that "it".
func (j *job) awaitingUse() (name, module string) {
	if !j.request.followsChange {
		return "", ""
	}
	for _, added := range j.request.lastDefinitions() {
		if owners := j.project.Definers(added); len(owners) == 1 && !j.isCalledElsewhere(added) {
			file, _ := j.project.File(owners[0])
			if j.isNewMatter(j.focus) && j.holdsLogic(j.focus) && !j.quotesFrom(file) {
				continue
			}
			if repomap.IsScript(file.Path) && slices.Contains(repomap.Exports(file), added) && !usedNames(file.Text)[added] {
				return added, file.Path
			}
		}
	}
	return "", ""
}

// newlyShared gives the one function that a new module of this request exports, and that module.
func (j *job) newlyShared() (name, module string) {
	for _, fresh := range j.fresh {
		if exports := repomap.Exports(j.file(fresh)); repomap.IsScript(fresh) && !repomap.IsTest(fresh) && len(exports) == 1 {
			return exports[0], fresh
		}
	}
	return "", ""
}

// supplyFirstUse has a script written again with the name of a new function, if the model has copied the script, or has done without the function and finds that it is wanted.
func (j *job) supplyFirstUse() {
	name, module := j.awaitingUse()
	scripts := slices.Concat(j.changed(), j.copied)
	if shared, fresh := j.newlyShared(); shared != "" {
		name, module = shared, fresh
		scripts = slices.DeleteFunc(scripts, func(script string) bool {
			return script == fresh || !slices.Contains(slices.Concat(j.named, j.defining(j.request.text)), script) || !slices.Contains(j.proposals, script)
		})
	}
	scripts = slices.DeleteFunc(scripts, func(script string) bool { return !repomap.IsScript(script) || !j.holdsLogic(script) })
	isUsed := func(script string) bool {
		return slices.Contains(importedBy(j.file(script).Text), name) && usedNames(j.file(script).Text)[name]
	}
	if name == "" || len(scripts) == 0 || slices.Contains(scripts, module) || slices.ContainsFunc(scripts, isUsed) || slices.Contains(j.project.Imports(j.file(module)), scripts[0]) {
		return
	}
	isCopy := !slices.Contains(j.changed(), scripts[0])
	if len(j.findings) > 0 || !isCopy && !j.confirms(phrased("unused", "request", j.restated(), "name", name, "path", scripts[0])) {
		return // what failed before is about other code
	}
	files := j.Files()
	j.restoreSome(j.base, scripts[:1])
	if j.writeCode(scripts[0], phrased("first use", "name", name, "path", module)); !isUsed(scripts[0]) {
		j.restore(files)
	} else if isCopy {
		j.pressed = true
	}
}

// isCalledElsewhere is isUsed, but for the lists that only export a name again.
func (j *job) isCalledElsewhere(name string) bool {
	return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
		return repomap.IsCode(file.Path) && !repomap.IsTest(file.Path) && !slices.Contains(file.Defines, name) && hasWord(file.Text, name) && hasWord(exportList().ReplaceAllString(file.Text, ""), name)
	})
}

// quotesFrom reports whether the request quotes a word that a module has as a string, and the likeliest file does not.
func (j *job) quotesFrom(module repomap.File) bool {
	quoted := strings.Join(repomap.Quotations(j.request.text), " ")
	return slices.ContainsFunc(repomap.OwnWords(quoted, j.file(j.focus).Text), func(word string) bool { return hasKey(module.Text, word) })
}
