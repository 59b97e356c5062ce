package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

// removeModules deletes a feature's modules with all that uses them, if an attempt has added next to nothing and the user wants them gone.
// A model that is asked for one file at a time never deletes one.
func (j *job) removeModules() bool {
	if !j.uses(Rename) || !j.has("delete") || len(j.fresh) > 0 || j.byCode || len(j.findings) > 0 || len(j.defining(j.request.text)) > 0 {
		return false
	}
	modules := j.unwantedModules()
	if len(modules) == 0 {
		return false
	}
	var subject, ids []string
	for _, name := range modules {
		file, _ := j.project.File(name)
		subject = append(subject, strings.ToLower(repomap.Stem(name)))
		for _, match := range idSought().FindAllStringSubmatch(file.Text, -1) {
			ids = append(ids, match[1])
		}
	}
	j.restore(j.base)
	for _, user := range j.project.Importers(modules...) {
		if !slices.Contains(modules, user) {
			j.dropUses(user, modules)
		}
	}
	for _, name := range modules {
		j.save(call{"delete", map[string]any{"path": name}})
	}
	j.dropElements(slices.DeleteFunc(ids, func(id string) bool {
		return j.isSought(id) || !repomap.HasAny(id, subject) && !hasWord(j.restated(), id)
	}))
	j.dropMentions(modules, subject)
	return true
}

// unwantedModules lists the scripts that are named for what the user wants to be rid of, or else a style sheet that styles nothing.
// The model agrees too readily that a file is to go, so it is also asked what is no longer wanted.
func (j *job) unwantedModules() []string {
	unimported := j.unimported()
	if len(unimported) == 0 && slices.ContainsFunc(j.changed(), j.hasGainedCode) {
		return nil
	}
	suspects := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool {
		return !j.isUnusedSheet(name) && (!repomap.IsScript(name) || !isNamedIn(j.request.text, name) || !j.holdsLogic(name) || j.hasLostPart(name))
	})
	if len(j.proposals) == 1 && j.isUnwantedText(j.proposals[0]) {
		return j.proposals
	}
	if len(suspects) == 0 || !j.means("whole file gone") {
		return nil
	}
	if repomap.IsStyle(suspects[0]) && len(suspects) == 1 {
		return suspects
	}
	unwanted := j.askAlone(phrased("unwanted", "request", j.request.text))
	suspects = slices.DeleteFunc(suspects, func(name string) bool {
		return !isNamedIn(unwanted, name) && !slices.Contains(unimported, name) || j.isOneExportOf(unwanted, name) || j.hasLostOneUser(name)
	})
	var stems []string
	for _, name := range suspects {
		stems = append(stems, repomap.Stem(name))
	}
	if len(repomap.Unique(stems)) < len(stems) {
		return nil // either may be meant
	}
	return suspects
}

// isOneExportOf reports whether some words tell of one of a module's exports, and not of the others.
func (j *job) isOneExportOf(words, module string) bool {
	file, _ := j.project.File(module)
	exports, own := repomap.Exports(file), repomap.OwnWords(words, repomap.Stem(module))
	others := slices.DeleteFunc(slices.Clone(exports), func(name string) bool { return repomap.HasAny(name, own) })
	return len(others) > 0 && len(others) < len(exports)
}

// hasLostOneUser reports whether the model has taken a module out of one script, and left it in another. Then only that use was meant.
func (j *job) hasLostOneUser(module string) bool {
	return slices.Contains(j.unimported(), module) && slices.ContainsFunc(j.project.Importers(module), func(user string) bool {
		return !repomap.IsTest(user) && !isExportList(j.file(user)) && slices.Contains(j.project.Imports(j.file(user)), module)
	})
}

// isUnwantedText reports whether the model has copied a document that the request speaks of by its name alone, and finds that it is to be deleted.
func (j *job) isUnwantedText(name string) bool {
	return repomap.HasExtension(name, "md txt") && slices.Contains(j.copied, name) && j.isSpokenOf(name) && len(j.named) == 0 &&
		j.means("whole file gone") && j.means("text gone", "path", name)
}

// isNamedIn reports whether a text has a file's name as a word, or that with one more letter, as many plurals have.
func isNamedIn(text, name string) bool {
	stem := strings.ToLower(repomap.Stem(name))
	return hasWord(strings.ToLower(text), stem) || slices.ContainsFunc(repomap.OwnWords(text, ""), func(word string) bool { return word[:len(word)-1] == stem })
}

// unimported lists the modules of the request's that a changed file has stopped importing.
func (j *job) unimported() (modules []string) {
	for _, user := range j.changed() {
		before, _ := j.project.File(user)
		modules = append(modules, slices.DeleteFunc(j.project.Imports(before), func(name string) bool {
			return !j.isSpokenOf(name) || slices.Contains(j.project.Imports(j.file(user)), name)
		})...)
	}
	return modules
}

func (j *job) hasGainedCode(name string) bool {
	before, _ := j.project.File(name)
	old := token().FindAllString(before.Text, -1)
	return slices.ContainsFunc(token().FindAllString(withoutComments(j.file(name).Text), -1), func(now string) bool { return !slices.Contains(old, now) })
}

// hasLostPart reports whether the model has taken something out of a module, and left an export. Then only that was meant.
func (j *job) hasLostPart(name string) bool {
	before, _ := j.project.File(name)
	now := j.file(name)
	return len(codeWords(now.Text)) < len(codeWords(before.Text)) && len(repomap.Exports(now)) > 0 &&
		repomap.HasAny(j.request.text, slices.DeleteFunc(repomap.OwnWords(before.Text, now.Text), func(word string) bool { return isNamedIn(word, name) }))
}

// isUnusedSheet reports whether, after a removal, the model has named and not changed a style sheet whose rules are all for classes or ids that nothing has.
func (j *job) isUnusedSheet(name string) bool {
	if !repomap.IsStyle(name) || !slices.Contains(j.proposals, name) || !j.request.onlyRemoved() || slices.Contains(j.changed(), name) {
		return false
	}
	file, _ := j.project.File(name)
	return !slices.ContainsFunc(repomap.Blocks(repomap.Lines(file.Text)), func(b repomap.Block) bool { return !j.stylesNothing(b) })
}

// ownStatement matches a line that only calls something or sets a field, perhaps under a condition.
var ownStatement = pattern.Lazy(`^\s*(?:if \(.*\) )?(?:await )?[\w$]+(?:[.\[].* = .*|[\w$.]*\(.*\));?\n$`)

// dropUses takes the imports of some modules out of a file, with the statements that use them. The model writes what is left to do.
func (j *job) dropUses(user string, modules []string) {
	file := j.file(user)
	var used []string
	text := file.Text
	for _, r := range slices.Backward(j.project.References(file)) {
		_, from, _ := importedNames(text, r)
		if from == 0 {
			from = r.Start
		}
		start, end := strings.LastIndex(text[:from], "\n")+1, min(r.End+strings.Index(text[r.End:]+"\n", "\n")+1, len(text))
		if statement := text[start:end]; slices.Contains(modules, r.Target) && loadsOnly().MatchString(statement) {
			if strings.HasPrefix(statement, "import") {
				used = append(used, boundBy(statement)...)
			}
			text = text[:start] + text[end:]
		}
	}
	if repomap.IsTest(user) && slices.ContainsFunc(modules, func(name string) bool { return repomap.Stem(name) == repomap.Stem(user) }) {
		j.save(call{"delete", map[string]any{"path": user}})
		return
	}
	for _, name := range used {
		text = strings.Join(slices.DeleteFunc(repomap.Lines(withoutName(repomap.File{Path: user, Text: text}, name)), func(line string) bool {
			return strings.Contains(line, name+"(") && hasWord(line, name) && ownStatement().MatchString(line)
		}), "")
	}
	if used = slices.DeleteFunc(used, func(name string) bool { return !hasWord(withoutComments(text), name) }); len(used) > 0 {
		j.read(user)
	}
	if j.saveText(user, file.Text, strings.TrimLeft(text, "\n")); len(used) > 0 && j.mayShow(user) {
		j.thread = thread{}
		j.tellText(user)
		j.write(user, phrased("name gone", "name", strings.Join(used, ", "), "path", user))
	}
}

var loadsOnly = pattern.Lazy(`^(?:import |export [{*]|\s*<(?:link [^>]*>|script [^>]*></script>)\s*$)`)

// dropElements takes the elements with some ids out of the pages, and the style rules that only they used.
func (j *job) dropElements(ids []string) {
	var elements string
	for _, page := range slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return !isPage(name) }) {
		before := j.file(page).Text
		lines := repomap.Lines(before)
		for at, line := range slices.Backward(repomap.Lines(before)) {
			b := startingAt(lines, at)
			own := idsIn(b.Text(lines))
			if len(idsIn(line)) > 0 && isWholeMarkup(b.Text(lines)) && slices.Contains(ids, own[0]) && !slices.ContainsFunc(own, j.isSought) {
				elements += b.Text(lines)
				lines = withoutBlock(lines, b)
			}
		}
		j.saveText(page, before, strings.Join(lines, ""))
	}
	j.takeOutRules(elements, j.listed)
}

// isSought reports whether any script still has an id, also one that is not listed.
func (j *job) isSought(id string) bool {
	return slices.ContainsFunc(j.holders(id), func(name string) bool {
		text := j.file(name).Text
		return repomap.IsScript(name) && !repomap.IsTest(name) && (strings.Contains(text, "#"+id) || strings.Contains(text, `"`+id+`"`) || strings.Contains(text, "'"+id+"'"))
	})
}

// dropMentions takes out the entries of documents for what some modules exported, and those statements and links about them
// that stand in a test or in a script which the model has named, if it confirms each.
func (j *job) dropMentions(modules, subject []string) {
	for _, name := range j.listed {
		before, isText := j.text(name)
		after := before
		switch {
		case !isText || isHistory(name):
		case repomap.HasExtension(name, "md"):
			for _, module := range modules {
				file, _ := j.project.File(module)
				for _, exported := range repomap.Exports(file) {
					after = j.withoutEntries(after, exported, exported+"(")
				}
			}
		case repomap.IsScript(name) && (repomap.IsTest(name) || slices.Contains(slices.Concat(j.proposals, j.explained), name)):
			after = j.withoutLinesOn(before, subject)
		}
		j.saveText(name, before, after)
	}
}

var linkInCode = pattern.Lazy(`^\s*<a href=.*</a>`)

func (j *job) withoutLinesOn(text string, subject []string) (rest string) {
	for line := range strings.Lines(text) {
		part := linkInCode().FindString(line)
		if ownStatement().MatchString(line) {
			part = line
		}
		if repomap.HasAny(part, subject) && j.means("removed", "line", strings.TrimSpace(part)) {
			line = line[len(part):]
		}
		rest += line
	}
	return patch.Retyped(text, rest)
}
