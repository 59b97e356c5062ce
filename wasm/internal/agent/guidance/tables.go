package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// tableEntry matches the key of an object's field, or a word in quotation marks.
var tableEntry = pattern.Lazy(`[{,\n]\s*([A-Za-z]\w{2,}):|["']([A-Za-z][\w ]{2,})["']`)

// entriesOf lists those of a module of settings or records, in lower case.
func entriesOf(table repomap.File) (entries []string) {
	for _, match := range tableEntry().FindAllStringSubmatch(strings.ToLower(withoutComments(table.Text)), -1) {
		entries = append(entries, match[1]+match[2])
	}
	return repomap.Unique(entries)
}

// tableInstead gives a module of settings or records, if the request has a number and one of its entries, the model has chosen a script
// that knows nothing of that entry, and it then quotes the line to change from that module. Otherwise it is "".
func (j *job) tableInstead(proposed []string) string {
	if !j.uses(Locate) || len(proposed) == 0 || !repomap.IsScript(proposed[0]) || !j.holdsLogic(proposed[0]) || !figure().MatchString(j.request.text) || j.speaksOfCode() {
		return ""
	}
	script := j.file(proposed[0])
	isAsked := func(entry string) bool {
		return hasWord(strings.ToLower(j.request.text), entry) && !hasWord(strings.ToLower(script.Text), entry)
	}
	for _, name := range slices.Concat(proposed[1:], j.project.Imports(script)) {
		if table := j.file(name); repomap.IsScript(name) && isSettings(table) && slices.ContainsFunc(entriesOf(table), isAsked) {
			if j.show(name); j.holderOfLine() == name {
				return name
			}
			break
		}
	}
	return ""
}

// readsNewEntries reports whether a script needs no change for the entries that a table has gained, since it names none of the old ones either.
func (j *job) readsNewEntries(script, table string) bool {
	before, _ := j.project.File(table)
	if !j.isSymptom() || !isSettings(before) || len(j.gained(table)) > 0 || !slices.Contains(j.project.Importers(table), script) {
		return false
	}
	old, code := entriesOf(before), strings.ToLower(withoutComments(j.file(script).Text))
	return len(old) > 1 && len(entriesOf(j.file(table))) > len(old) && !slices.ContainsFunc(old, func(entry string) bool { return hasWord(code, entry) })
}

var numberConstant = pattern.Lazy(`(?m)^(?:export )?const ([A-Z_]+) = ([\d.]+);`)

// supplyConstant has the module written that holds a number which has changed in a document, if the model has copied the script that imports it.
func (j *job) supplyConstant() {
	changed := j.changed()
	if len(changed) != 1 || !repomap.HasExtension(changed[0], "md") || len(j.copied) == 0 {
		return
	}
	before, _ := j.project.File(changed[0])
	was, _ := changedPhrase(before.Text, j.file(changed[0]).Text)
	for _, name := range j.project.Imports(j.file(j.copied[0])) {
		if slices.ContainsFunc(numberConstant().FindAllStringSubmatch(j.file(name).Text, -1), func(match []string) bool {
			return match[2] == was && hasWord(j.file(j.copied[0]).Text, match[1])
		}) {
			j.writeCode(name, "")
			return
		}
	}
}
