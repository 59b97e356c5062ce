package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// needed lists up to two other files in view: those that have just changed, that the request names, or whose names it uses.
func (j *job) needed(name string) []string {
	own, _ := j.text(name)
	last := j.lastModule()
	j.read(last...)
	spokenOf := slices.DeleteFunc(slices.Clone(j.inView), func(other string) bool {
		file, _ := j.project.File(other)
		isUsed := func(defined string) bool {
			return hasWord(j.request.text, defined) && !hasWord(own, defined)
		}
		return !repomap.IsCode(other) || !slices.ContainsFunc(repomap.Exports(file), isUsed) && (!j.isSpokenOf(other) || !isSettings(file))
	})
	paths := slices.DeleteFunc(repomap.Unique(slices.Concat(j.changed(), j.named, spokenOf, last)), func(other string) bool {
		return other == name || !j.mayShow(other) || repomap.IsTest(other) && !slices.Contains(j.named, other)
	})
	return paths[:min(len(paths), 2)]
}

// lastModule gives the module whose function awaits its first use, or else the last one changed, if that has one export and only tests import it.
func (j *job) lastModule() []string {
	if _, module := j.awaitingUse(); module != "" {
		return []string{module}
	}
	if recent := j.request.recent; j.request.followsChange && len(recent) == 1 && len(repomap.Exports(j.file(recent[0]))) == 1 &&
		!slices.ContainsFunc(j.project.Importers(recent[0]), func(name string) bool { return !repomap.IsTest(name) }) && !j.isNewMatter(j.focus) {
		return recent
	}
	return nil
}

// isSettings reports whether a module holds only constants.
func isSettings(file repomap.File) bool {
	if functionMark().MatchString(file.Text) {
		return false
	}
	isTable := func(b repomap.Block) bool { return b.Head == "export default {" || b.Head == "module.exports = {" }
	blocks := repomap.Blocks(repomap.Lines(file.Text))
	runs := slices.ContainsFunc(blocks, func(b repomap.Block) bool { return isStatement(b) && strings.Contains(b.Head, "(") })
	return (len(file.Defines) > 0 || slices.ContainsFunc(blocks, isTable)) && !runs
}

var functionMark = pattern.Lazy(`function|=>|\) \{|\b(?:class|def|func|fn) `)

// isSymptom reports whether a request says what happens, and not in which file or function.
func (j *job) isSymptom() bool {
	return len(j.named)+len(j.fresh)+len(j.defining(j.request.text))+len(j.newFunctions()) == 0 && j.newID() == ""
}

// isNewMatter reports whether a follow-up has found another file by its own words. Told of the last request, the model would do that again.
func (j *job) isNewMatter(name string) bool {
	return j.request.followsChange && j.isSymptom() && name == j.focus && !slices.Contains(j.request.recent, name) && j.isSpokenOf(name) && !j.sharesLastFault(name)
}

// sharesLastFault reports whether a script has the start of a text that the last request changed in another, with a value in it.
func (j *job) sharesLastFault(name string) bool {
	return slices.ContainsFunc(j.request.lastEdits(), func(e textChange) bool {
		start := templateStart().FindString(e.old)
		return start != "" && strings.Contains(j.file(name).Text, start)
	})
}

var templateStart = pattern.Lazy("`[^`$]{3,}\\$\\{[^{}]*\\}")

// elementsFor gives the lines of a script's page that have an id, and a word of the request which the script lacks. Without them, the model makes up ids.
func (j *job) elementsFor(script string) string {
	const most = 4
	text, page := j.file(script).Text, ""
	if repomap.IsScript(script) && strings.Contains(text, "document.") {
		page = j.pageOf([]string{script})
	}
	if page == "" || slices.Contains(j.changed(), page) || slices.Contains(j.named, page) {
		return ""
	}
	asked := slices.DeleteFunc(repomap.OwnWords(j.request.text, text), func(word string) bool { return len(word) < 4 })
	lines := slices.DeleteFunc(repomap.Lines(j.file(page).Text), func(line string) bool {
		return len(idsIn(line)) == 0 || !repomap.HasAny(line, asked) || len(line) > 200
	})
	if len(lines) == 0 {
		return ""
	}
	if j.read(page); !j.mayShow(page) {
		return ""
	}
	return page + " (in part)\n" + fenced(page, atMargin(lines[:min(len(lines), most)]))
}

// callees gives the functions that a module imports, if they are short, and the cause of a symptom or of a failing check may as well lie in them.
func (j *job) callees(name string) string {
	if len(j.changed()) > 0 || repomap.IsTest(name) {
		return ""
	}
	isMeant := name == j.quotedFrom || j.isSpokenOf(name) || slices.ContainsFunc(repomap.Exports(j.file(name)), func(own string) bool { return hasWord(j.request.text, own) })
	isOpen := !isMeant && j.isSymptom() && (!j.request.followsChange || !slices.Contains(j.request.recent, name))
	isOpen = isOpen || j.passesOnText(name)
	var texts, paths []string
	room := wholeBytes / 2
	for _, imported := range importedBy(j.file(name).Text) {
		owners := j.project.Definers(imported)
		if len(owners) != 1 || !isOpen && !slices.Contains(j.called, imported) {
			continue
		}
		if text := definitionOf(j.file(owners[0]).Text, imported); len(text) <= room && (strings.Contains(text, "function") || strings.Contains(text, "=>")) {
			texts, paths, room = append(texts, text), append(paths, owners[0]), room-len(text)
		}
	}
	j.read(repomap.Unique(paths)...)
	if slices.ContainsFunc(paths, func(path string) bool { return !j.mayShow(path) }) {
		return ""
	}
	return strings.Join(texts, "\n")
}

// passesOnText reports whether the request quotes two texts, such as a wrong and a right one, and names only a function that has no text of its own.
func (j *job) passesOnText(name string) bool {
	file := j.file(name)
	spokenOf := slices.DeleteFunc(repomap.CodeNames(j.request.text), func(function string) bool { return !slices.Contains(file.Defines, function) })
	return len(j.named) == 0 && len(repomap.Quotations(j.request.text)) == 2 && len(spokenOf) == 1 && !strings.ContainsAny(withoutComments(definitionOf(file.Text, spokenOf[0])), "\"'`")
}

// definitionOf gives a text's definition of a name, or "".
func definitionOf(text, name string) string {
	lines := repomap.Lines(text)
	return blockNamed(lines, name).Text(lines)
}

// blockNamed is empty if no block has the name.
func blockNamed(lines []string, name string) repomap.Block {
	blocks := repomap.Blocks(lines)
	if at := slices.IndexFunc(blocks, named(name)); at >= 0 {
		return blocks[at]
	}
	return repomap.Block{}
}

// objectLiteral matches one on a single line, with at least three fields.
var objectLiteral = pattern.Lazy(`\{ (?:\w+(?:: [^,{}\n]+)?, ){2,}\w+: [^{}\n]+ \}`)

// recordFor gives an object of another script that has words of the request which a script lacks, and that this one may be handed:
// it reads one of its fields, or imports its file. Without it, the model makes up the fields' names.
func (j *job) recordFor(name string) (best string) {
	if !repomap.IsScript(name) {
		return ""
	}
	file := j.file(name)
	lacking, imports, most, source := repomap.OwnWords(j.request.text, file.Text), j.project.Imports(file), 0, ""
	for _, path := range j.listed {
		other, _ := j.project.File(path)
		if path == name || !repomap.IsScript(path) {
			continue
		}
		for _, record := range objectLiteral().FindAllString(other.Text, 3) {
			count := len(slices.DeleteFunc(slices.Clone(lacking), func(word string) bool {
				return !strings.Contains(record, " "+word+":") && !strings.Contains(record, `"`+word+`"`)
			}))
			isRead := slices.ContainsFunc(repomap.Names(record), func(field string) bool {
				return strings.Contains(record, " "+field+":") && strings.Contains(file.Text, "."+field)
			})
			if count > most && (isRead || slices.Contains(imports, path)) {
				best, most, source = record, count, path
			}
		}
	}
	if source == "" {
		return ""
	}
	if j.read(source); !j.mayShow(source) {
		return ""
	}
	return best
}

// callFor gives a line of another script that calls a function which the request names, and reads fields of an object that the request speaks of
// and this script does not. Without it, the model makes up the fields' names.
func (j *job) callFor(name string) string {
	file := j.file(name)
	functions := slices.DeleteFunc(repomap.CodeNames(j.request.text), func(function string) bool { return !slices.Contains(file.Defines, function) })
	if len(functions) == 0 {
		return ""
	}
	lacking := repomap.OwnWords(j.request.text, file.Text)
	for _, caller := range slices.DeleteFunc(j.project.Importers(name), func(caller string) bool { return !repomap.IsScript(caller) }) {
		for line := range strings.Lines(j.file(caller).Text) {
			_, arguments, _ := strings.Cut(line, functions[0]+"(")
			if len(line) > 200 || !slices.ContainsFunc(lacking, func(word string) bool { return strings.Contains(arguments, word+".") }) {
				continue
			}
			if j.read(caller); !j.mayShow(caller) {
				return ""
			}
			return phrased("called as", "line", strings.TrimSpace(line))
		}
	}
	return ""
}
