package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// delete removes a definition that the request names or, if it names none, its files. Each goes only if the model is sure of it.
func (j *job) delete() (report string, done bool) {
	definitions := j.removable()
	for _, name := range definitions {
		if calls := j.removing(name); calls != nil && j.confirms(phrased("remove", "name", name)) {
			return j.applied(calls, "`"+name+"` is taken out.")
		}
	}
	for _, name := range j.named {
		if len(definitions) == 0 && j.confirms(phrased("delete", "path", name)) {
			j.touched = append(j.touched, name)
			j.do(call{"delete", map[string]any{"path": name}})
		}
	}
	if len(j.changed()) == 0 {
		return "", false
	}
	j.deleteUnimported()
	j.dropLinks()
	return j.report(j.verify(checks{})), true
}

var linkLine = pattern.Lazy(`(?m)^[ \t]*(?:<li>)?<a href="([^"#?]+)"[^>]*>[^<]*</a>(?:</li>)?\n`)

// dropLinks takes out the lines that only link to a deleted page, if the request asks for that too.
func (j *job) dropLinks() {
	deleted := slices.DeleteFunc(j.changed(), j.exists)
	for _, page := range j.listed {
		if text, isText := j.text(page); isText && isPage(page) {
			j.saveText(page, text, linkLine().ReplaceAllStringFunc(text, func(line string) string {
				if slices.Contains(deleted, path.Join(path.Dir(page), linkLine().FindStringSubmatch(line)[1])) &&
					j.means("about link") && j.means("removed", "line", strings.TrimSpace(line)) {
					return ""
				}
				return line
			}))
		}
	}
}

// finishRemoval takes a definition out by code, if the model has begun to do so in an edit that includes its file.
func (j *job) finishRemoval(paths []string) {
	for _, name := range j.removable() {
		isBegun := slices.ContainsFunc(paths, func(path string) bool {
			before, _ := j.project.File(path)
			sent, isSent := j.sent[path]
			return isSent && hasWord(before.Text, name) && !hasWord(sent, name) && len(repomap.AddedWords(before.Text, sent)) == 0
		})
		isMoved := slices.ContainsFunc(j.changed(), func(path string) bool { return slices.Contains(j.gained(path), name) })
		if !isBegun || isMoved || !slices.Contains(paths, j.project.Definers(name)[0]) || len(vfs.Changed(j.start, j.base)) > 0 {
			continue
		}
		if calls := j.removing(name); calls != nil && j.confirms(phrased("remove", "name", name)) {
			var concerned []string
			for _, c := range calls {
				concerned = append(concerned, c.args["path"].(string))
			}
			if slices.ContainsFunc(concerned, func(path string) bool { return len(j.addedWords(path)) > 0 }) {
				continue // the request wants more of one of them
			}
			j.restoreSome(j.base, concerned)
			j.byCode = j.save(calls...)
			return
		}
	}
}

// removable lists the request's words that one script defines, and that cannot be ordinary words.
func (j *job) removable() []string {
	prose := j.request.text
	for _, name := range j.named {
		prose = strings.ReplaceAll(prose, path.Base(name), "")
	}
	asCode := slices.Concat(repomap.CodeNames(prose), repomap.Joined(prose))
	return slices.DeleteFunc(repomap.Unique(slices.Concat(repomap.Names(prose), asCode)), func(name string) bool {
		definers := j.project.Definers(name)
		return !j.uses(Rename) || len(definers) != 1 || !repomap.IsScript(definers[0]) || !slices.Contains(asCode, name) && repomap.Stem(definers[0]) != name
	})
}

// removing gives the calls that take out a definition with its imports, its tests and its entries in documents. They are nil if other code needs it.
func (j *job) removing(name string) (calls []call) {
	source := j.project.Definers(name)[0]
	var last call
	for _, file := range j.project.Files {
		rest := file.Text
		switch {
		case !hasWord(rest, name):
		case repomap.HasExtension(file.Path, "md"):
			rest = j.withoutEntries(rest, name, name)
		case repomap.IsScript(file.Path):
			if rest = withoutName(file, name); hasWord(notCode().ReplaceAllString(rest, ""), name) || strings.Contains(rest, "/"+name+".") {
				return nil
			}
		}
		if file.Path == source {
			last = j.savingRest(source, file.Text, rest)
		} else if rest != file.Text {
			calls = append(calls, saving(file.Path, file.Text, rest))
		}
	}
	return append(calls, last)
}

// withoutName drops a script's definition of a name, its place in the lists of imports and exports, and the short tests of it.
func withoutName(file repomap.File, name string) string {
	lines := repomap.Lines(file.Text)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		head, rest, _ := strings.Cut(b.Text(lines), "{")
		list, tail, _ := strings.Cut(rest, "}")
		entries := strings.Split(list, ",")
		others := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.TrimSpace(entry) == name })
		isList := (isImport(b) || strings.HasPrefix(b.Head, "export {")) && len(others) < len(entries)
		switch kept := strings.TrimSpace(strings.Join(others, ",")); {
		case isList && kept != "":
			lines = slices.Replace(lines, b.Start, b.End, head+"{ "+kept+" }"+tail)
		case isList, b.Name == name, repomap.IsTest(file.Path) && b.Name == "" && hasWord(b.Head, name):
			lines = withoutBlock(lines, b)
		}
	}
	return strings.Join(lines, "")
}

// withoutEntries drops the items of a list and the rows of a table that have a name in some form, and no other definition.
func (j *job) withoutEntries(text, name, form string) string {
	return strings.Join(slices.DeleteFunc(repomap.Lines(text), func(line string) bool {
		isOther := func(other string) bool { return other != name && len(j.project.Definers(other)) > 0 }
		return strings.ContainsAny(line[:1], "-*|") && hasWord(line, name) && strings.Contains(line, form) && !slices.ContainsFunc(repomap.CodeNames(line), isOther)
	}), "")
}

// savingRest saves what is left of a module, or deletes it if that is only imports.
func (j *job) savingRest(name, before, rest string) call {
	if j.has("delete") && !slices.ContainsFunc(repomap.Blocks(repomap.Lines(rest)), func(b repomap.Block) bool { return !isImport(b) }) {
		return call{"delete", map[string]any{"path": name}}
	}
	return saving(name, before, rest)
}

// dropUnused takes out a definition that the model has left out of its file, and that was put back only because other code still used it then.
func (j *job) dropUnused(paths []string) {
	for _, name := range paths {
		before, _ := j.project.File(name)
		gone := slices.DeleteFunc(slices.Clone(before.Defines), func(defined string) bool { return hasWord(j.sent[name], defined) })
		if !repomap.IsScript(name) || len(gone) != 1 || len(before.Defines) < 3 || !j.isUsed(gone[0]) {
			continue
		}
		file := j.file(name)
		isStillUsed := slices.ContainsFunc(j.project.Files, func(user repomap.File) bool {
			return user.Path != name && isProgram(user.Path) && hasWord(user.Text, gone[0]) && hasWord(j.file(user.Path).Text, gone[0])
		})
		if after := withoutName(file, gone[0]); !isStillUsed && !usedNames(file.Text)[gone[0]] && slices.Contains(file.Defines, gone[0]) {
			j.saveText(name, file.Text, after)
		}
	}
}

// deleteUnimported deletes a module of which the request speaks, if the change has taken its last import out and added nothing, and the model confirms it.
func (j *job) deleteUnimported() {
	for _, user := range j.changed() {
		before, _ := j.project.File(user)
		for _, name := range j.project.Imports(before) {
			isImported := slices.ContainsFunc(j.project.Importers(name), func(other string) bool { return slices.Contains(j.project.Imports(j.file(other)), name) })
			if !isImported && repomap.IsScript(name) && j.isSpokenOf(name) && j.exists(name) && j.has("delete") && len(j.addedWords(user)) == 0 &&
				j.confirms(phrased("delete", "path", name)) {
				j.save(call{"delete", map[string]any{"path": name}})
			}
		}
	}
}
