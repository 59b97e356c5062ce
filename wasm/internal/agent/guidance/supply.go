package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// supply has the other half of a change written. A small model names one file where a request takes two, and code can see what is then missing.
func (j *job) supply() {
	if !j.uses(Supply) {
		return
	}
	if j.supplyFirstUse(); len(j.changed()) == 0 {
		return
	}
	j.takeOutLeftovers()
	if name := j.missingFunction(); name != "" {
		j.writeCode(j.homeOfNew(), phrased("undefined", "name", name))
	}
	for _, name := range j.changed() {
		if script := j.overwriterOf(name); script != "" {
			j.restoreSome(j.base, []string{name})
			j.writeCode(script, "")
		}
		if element, script := j.idleElement(name); element != "" {
			j.writeCode(script, phrased("idle element", "path", name, "element", element))
			j.supplyImports()
		}
		if id, page := j.missingElement(name); id != "" {
			j.write(page, phrased("missing element", "script", name, "id", id, "path", page))
		}
		if label, page := j.missingLabel(name); label != "" {
			j.write(page, phrased("missing label", "script", name, "label", label, "path", page))
		}
		if value, script := j.idleOption(name); value != "" {
			j.writeCode(script, phrased("idle option", "page", name, "value", value, "path", script))
		}
		if key, page := j.missingOption(name); key != "" {
			j.write(page, phrased("missing option", "script", name, "key", key, "path", page))
		}
		j.supplyCallers(name)
		j.supplyUse(name)
		j.supplyExport(name)
		j.supplyReading(name)
	}
	for _, name := range j.changed() {
		if key, module := j.missingEntry(name); key != "" {
			j.writeCode(module, phrased("missing entry", "script", name, "key", key, "path", module))
		}
	}
	j.supplyScript()
	j.supplyConstant()
	j.supplyLength()
	j.supplyColours()
	j.supplyEntry()
	j.moveToSetting()
	j.followPage()
	j.restateValues()
}

// supplyImports has a module written from which a changed file has begun to import a name that it lacks.
func (j *job) supplyImports() {
	for _, importer := range j.changed() {
		before, _ := j.project.File(importer)
		file := j.file(importer)
		for _, r := range j.project.References(file) {
			names, _, _ := importedNames(file.Text, r)
			for _, name := range names {
				text := j.file(r.Target).Text
				if !strings.Contains(name, " ") && !hasWord(before.Text, name) && !hasWord(text, name) && !strings.Contains(text, "export *") && hasWord(j.request.previous+" "+j.request.text, name) {
					j.writeCode(r.Target, phrased("supply", "importer", importer, "name", name, "path", r.Target))
				}
			}
		}
	}
}

// newFunctions lists what the request writes as a function with parameters, and the project does not have.
func (j *job) newFunctions() (names []string) {
	for _, match := range signature().FindAllStringSubmatch(j.request.text, -1) {
		isKnown := slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
			return repomap.IsCode(file.Path) && !repomap.IsTest(file.Path) && hasFunction(file, match[1])
		})
		if !isKnown && len(match[2]) > 1 { // not "file(s)"
			names = append(names, match[1])
		}
	}
	return names
}

// hasFunction reports whether a file defines or calls one.
func hasFunction(file repomap.File, name string) bool {
	return slices.Contains(file.Defines, name) || strings.Contains(file.Text, name+"(") || strings.Contains(file.Text, "."+name+" = ") ||
		strings.Contains(file.Text, name+" (") && slices.Contains(repomap.Methods(file.Text), name)
}

// missingFunction gives one of those that the changed code neither defines nor calls, or "".
func (j *job) missingFunction() string {
	code := slices.DeleteFunc(j.changed(), func(name string) bool { return !repomap.IsCode(name) })
	for _, name := range j.newFunctions() {
		if len(code) > 0 && !slices.ContainsFunc(code, func(path string) bool { return hasFunction(j.file(path), name) }) {
			return name
		}
	}
	return ""
}

// homeOfNew is the file for a new function: one that the request names, or that defines most of its words, or that has changed.
func (j *job) homeOfNew() (home string) {
	most := -1
	for _, name := range slices.Concat(j.fresh, j.named, j.changed(), j.inView) {
		count := len(slices.DeleteFunc(j.file(name).Defines, func(defined string) bool { return !hasWord(j.request.text, defined) }))
		if isCode := repomap.IsCode(name) && !repomap.IsTest(name); isCode && slices.Contains(slices.Concat(j.fresh, j.named), name) {
			return name
		} else if repomap.IsCode(name) && count > most {
			home, most = name, count
		}
	}
	return home
}

// supplyExport has a new export added to the index that lists its neighbours, if the request has that keyword.
func (j *job) supplyExport(name string) {
	if !repomap.IsScript(name) || !hasWord(strings.ToLower(j.request.text), "export") {
		return
	}
	for _, gained := range j.gained(name) {
		at := slices.IndexFunc(j.listed, func(index string) bool {
			if repomap.Stem(index) != "index" {
				return false
			}
			file := j.file(index)
			return strings.Contains(file.Text, "export {") && !strings.Contains(file.Text, "export *") && !hasWord(file.Text, gained) &&
				slices.ContainsFunc(j.project.Imports(file), func(listed string) bool { return path.Dir(listed) == path.Dir(name) })
		})
		if at >= 0 && hasWord(j.request.text, gained) && slices.Contains(repomap.Exports(j.file(name)), gained) {
			j.write(j.listed[at], phrased("use", "name", gained, "path", name))
		}
	}
}

var fieldSet = pattern.Lazy(`this\.(#?[\w$]+) = `)

// supplyReading has the method written that should read a new field, which the request names and nothing reads.
func (j *job) supplyReading(name string) {
	before, _ := j.project.File(name)
	text := j.file(name).Text
	for _, match := range fieldSet().FindAllStringSubmatch(text, -1) {
		field, lines := match[1], repomap.Lines(text)
		if hasWord(before.Text, field) || strings.Count(text, "."+field) > 1 || !repomap.LooksLikeCode(field) || !hasWord(j.request.text, strings.TrimPrefix(field, "#")) {
			continue
		}
		words := repomap.AddedWords("", field)
		for _, method := range outline(text) { // one that has the same words in another spelling, such as a constant's
			own := repomap.AddedWords("", method.Text(lines))
			if repomap.Depth(lines[method.Start]) > 0 && !hasWord(method.Text(lines), field) && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(own, word) }) {
				j.rewritePart("rewrite part", name, text, method, phrased("use", "name", "this."+field, "path", name))
				return
			}
		}
	}
}

// supplyUse asks about the file that might use what another has gained, if nothing uses that yet.
func (j *job) supplyUse(name string) {
	before, _ := j.project.File(name)
	if !repomap.IsScript(name) || before.Text == "" {
		return
	}
	now := j.file(name)
	for _, gained := range repomap.Exports(now) {
		isUsed := strings.Count(now.Text, gained) > 1 || slices.ContainsFunc(j.changed(), func(other string) bool { return other != name && hasWord(j.file(other).Text, gained) })
		if isUsed || slices.Contains(before.Defines, gained) {
			continue
		}
		users := slices.DeleteFunc(j.project.Importers(name), func(user string) bool {
			file := j.file(user)
			isSpokenOf := slices.ContainsFunc(file.Defines, func(defined string) bool { return hasWord(j.request.text, defined) })
			return slices.Contains(j.touched, user) || slices.Contains(j.copied, user) || repomap.IsTest(user) || !slices.Contains(j.inView, user) || !isSpokenOf && !isUpper(gained)
		})
		if len(users) > 0 && j.confirms(phrased("unused", "request", j.restated(), "name", gained, "path", users[0])) {
			j.writeCode(users[0], phrased("use", "name", gained, "path", name))
			return
		}
	}
}

var npmScript = pattern.Lazy(`\bnpm run ([\w:-]+)`)

const manifest = "package.json"

// missingScript gives the script that the request runs with npm, if the project lacks it, or "".
func (j *job) missingScript() string {
	if match := npmScript().FindStringSubmatch(j.request.text); match != nil && j.exists(manifest) && !j.anyFileHas(`"`+match[1]+`":`) {
		return match[1]
	}
	return ""
}

// supplyScript has package.json written, if a change tells of such a script.
func (j *job) supplyScript() {
	if name := j.missingScript(); name != "" && !slices.Contains(j.touched, manifest) &&
		slices.ContainsFunc(j.changed(), func(changed string) bool { return slices.Contains(j.addedWords(changed), "npm") }) {
		j.write(manifest, phrased("missing script", "name", name, "path", manifest))
	}
}
