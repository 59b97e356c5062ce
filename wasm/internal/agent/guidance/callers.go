package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var parameterList = pattern.Lazy(`\((.*)\) *(?::[^=]*)?(?:\{$|=>)`)

// supplyCallers has the modules written that call a function whose parameters no longer fit their calls.
func (j *job) supplyCallers(name string) {
	if !repomap.IsScript(name) {
		return
	}
	before, _ := j.project.File(name)
	now := j.file(name)
	for _, exported := range repomap.Exports(before) {
		was, hadList := parametersOf(before.Text, exported)
		is, hasList := parametersOf(now.Text, exported)
		if !hadList || !hasList || !breaksCalls(was, is) {
			continue
		}
		callers := slices.DeleteFunc(j.project.Importers(name), func(caller string) bool {
			return slices.Contains(j.changed(), caller) || repomap.IsTest(caller) || !strings.Contains(j.file(caller).Text, exported+"(")
		})
		for _, caller := range callers[:min(len(callers), mostFiles)] {
			j.writeCode(caller, phrased("caller", "name", exported, "path", caller))
		}
	}
}

// parametersOf gives a function's parameters as they are written, if they stand on its first line.
func parametersOf(text, name string) (list string, found bool) {
	if match := parameterList().FindStringSubmatch(blockNamed(repomap.Lines(text), name).Head); match != nil {
		return match[1], true
	}
	return "", false
}

// breaksCalls reports whether parameters have been taken out, gathered in an object or put in another order.
func breaksCalls(was, is string) bool {
	if was == "" || strings.HasPrefix(was, "{") {
		return false
	}
	names := func(list string) (found []string) {
		for parameter := range strings.SplitSeq(list, ",") {
			found = append(found, append(repomap.Names(parameter), "")[0])
		}
		return found
	}
	old, now := names(was), names(is)
	return len(now) < len(old) || strings.HasPrefix(is, "{") && len(old) > 1 || slices.ContainsFunc(old, func(name string) bool {
		return slices.Contains(now, name) && slices.Index(now, name) != slices.Index(old, name)
	})
}

// shareDefinitions makes a module import what another has just begun to export or is named for, where it uses that or has got a copy of its own.
func (j *job) shareDefinitions() {
	changed := slices.DeleteFunc(j.changed(), func(name string) bool { return !repomap.IsScript(name) || !isModule(j.file(name).Text) })
	if !j.uses(Mend) {
		return
	}
	for _, name := range changed {
		old, _ := j.project.File(name)
		file := j.file(name)
		lines := repomap.Lines(file.Text)
		for _, b := range slices.Backward(repomap.Blocks(lines)) {
			exportsNewly := func(other string) bool {
				return slices.Contains(repomap.Exports(j.file(other)), b.Name) && slices.Contains(j.gained(other), b.Name)
			}
			if !hasWord(j.request.text, b.Name) || !slices.Contains(j.gained(name), b.Name) {
				continue
			}
			isCopied := !hasWord(old.Text, b.Name) && usedNames(file.Text)[b.Name] && j.isCopyOfExport(b.Name, b.Text(lines))
			if isCopied || !exportsNewly(name) && slices.ContainsFunc(changed, exportsNewly) {
				lines = withoutBlock(lines, b)
			}
		}
		j.saveText(name, file.Text, j.withImports(name, old.Text, strings.Join(lines, "")))
	}
}

// isCopyOfExport reports whether a definition is word for word what a module of the request's exports, and keeps.
func (j *job) isCopyOfExport(name, definition string) bool {
	owners := j.project.Definers(name)
	if len(owners) != 1 || !slices.Contains(j.named, owners[0]) || slices.Contains(j.copied, owners[0]) || !slices.Contains(repomap.Exports(j.file(owners[0])), name) {
		return false
	}
	words := func(text string) []string {
		return slices.DeleteFunc(codeWords(text), func(word string) bool { return word == "export" })
	}
	return slices.Equal(words(definition), words(definitionOf(j.file(owners[0]).Text, name)))
}
