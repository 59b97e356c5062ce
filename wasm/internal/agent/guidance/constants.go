package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// numberSetting matches a constant or a field with its number.
var numberSetting = pattern.Lazy(`\b(\w+)(?: =|:) ['"]?(\d+(?:\.\d+)?)['"]?(?:[;,\n]| })`)

// moveToSetting puts a number of the request's into a setting, where the model has written it in the place of that setting's only use.
func (j *job) moveToSetting() {
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		was, is := wordsBelowImports(before.Text), wordsBelowImports(j.file(name).Text)
		old, now := changedPhrase(strings.Join(was, " "), strings.Join(is, " "))
		old, now = strings.Trim(old, "();"), strings.Trim(now, "();")
		key := old[strings.LastIndex(old, ".")+1:]
		if !repomap.IsScript(name) || !slices.Contains(figure().FindAllString(j.request.text, -1), now) || strings.Contains(old, " ") || hasWord(j.request.text, key) {
			continue
		}
		for _, module := range j.project.Imports(before) {
			isShared := slices.ContainsFunc(j.project.Importers(module), func(user string) bool {
				return !repomap.IsTest(user) && usedNames(j.file(user).Text)[key]
			})
			if !isShared && strings.Count(j.file(module).Text, key) == 1 && j.setNumber(module, now, func(setting, _ string) bool { return setting == key }) {
				j.restoreSome(j.base, []string{name})
			}
		}
	}
}

// followPage changes the one setting that has a number with a fraction, if the model has changed that in a page alone, the request gives both values, and the model confirms it.
func (j *job) followPage() {
	changed := j.changed()
	if len(changed) != 1 || !isPage(changed[0]) || j.isSpokenOf(changed[0]) {
		return
	}
	before, _ := j.project.File(changed[0])
	old, now := changedPhrase(before.Text, j.file(changed[0]).Text)
	asked := figure().FindAllString(j.request.text, -1)
	if !strings.Contains(old, ".") || !slices.Contains(asked, old) || !slices.Contains(asked, now) {
		return
	}
	holders := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool {
		file, _ := j.project.File(name)
		return !repomap.IsScript(name) || repomap.IsTest(name) || !hasWord(file.Text, old)
	})
	if len(holders) == 1 && isSettings(j.file(holders[0])) {
		j.read(holders[0])
		j.setNumber(holders[0], now, func(setting, value string) bool {
			return value == old && j.mayShow(holders[0]) && j.confirms(phrased("same elsewhere", "request", j.restated(), "path", holders[0], "line", setting+": "+value))
		})
	}
}

// setNumber gives a new number to a setting of a module, if just one is meant, and reports whether it did.
func (j *job) setNumber(module, number string, isMeant func(setting, value string) bool) bool {
	text := j.file(module).Text
	found := slices.DeleteFunc(numberSetting().FindAllStringSubmatchIndex(text, -1), func(at []int) bool { return !isMeant(text[at[2]:at[3]], text[at[4]:at[5]]) })
	return len(found) == 1 && j.saveText(module, text, text[:found[0][4]]+number+text[found[0][5]:])
}
