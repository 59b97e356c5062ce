package guidance

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	exportedNumber = pattern.Lazy(`export const ([A-Z][A-Z_\d]+) = (\d[\d.]+)\b`)
	colourVariable = pattern.Lazy(`(--[\w-]+): *(#[0-9a-fA-F]{3,8})\b`)
	// stringOrNumber matches a number, or a string or a comment in which it would not count.
	stringOrNumber = pattern.Lazy(notCodeForm + "|`[^`]*`|" + `[\w.]*\d[\w.]*`)
)

// useNamedValues puts a new constant or CSS variable of the request's in the place of its value. The model defines it, and leaves the value where it was.
func (j *job) useNamedValues() {
	j.defineConstant()
	for _, name := range j.changed() {
		text := j.file(name).Text
		for _, match := range exportedNumber().FindAllStringSubmatch(text, -1) {
			if j.isNewName(match[1]) && hasWord(j.request.text, match[2]) && repomap.IsScript(name) {
				j.useConstant(match[1], match[2], name)
			}
		}
		for _, match := range colourVariable().FindAllStringSubmatch(text, -1) {
			if j.isNewName(match[1]) && repomap.IsStyle(name) {
				j.useVariable(match[1], match[2])
			}
		}
	}
}

// defineConstant adds a constant of the request's to the settings that the model has named, where it has only written the request's number into the code.
func (j *job) defineConstant() {
	constants := slices.DeleteFunc(repomap.CodeNames(j.request.text), func(name string) bool { return !isUpper(name) || !strings.Contains(name, "_") || j.anyFileHas(name) })
	numbers := repomap.Unique(figure().FindAllString(j.request.text, -1))
	at := slices.IndexFunc(j.proposals, func(name string) bool {
		return exportedNumber().MatchString(j.file(name).Text) && isSettings(j.file(name))
	})
	if len(constants) == 1 && len(numbers) == 1 && at >= 0 && slices.ContainsFunc(j.changed(), j.hasGainedValue) {
		text := j.file(j.proposals[at]).Text
		j.saveText(j.proposals[at], text, strings.TrimRight(text, "\n")+"\nexport const "+constants[0]+" = "+numbers[0]+";\n")
	}
}

func (j *job) isNewName(name string) bool {
	return strings.Contains(j.request.text, name) && !j.hadText(name)
}

// useConstant does so in the definitions that have a word of the constant's name. In others, the number means something else.
func (j *job) useConstant(constant, number, module string) {
	subject := repomap.OwnWords(constant, "")
	var users []string
	for _, name := range j.holders(number) {
		before := j.file(name).Text
		if !hasWord(before, number) || !repomap.IsScript(name) || name == module || !isModule(before) || !j.holdsLogic(name) {
			continue
		}
		lines := repomap.Lines(before)
		for _, b := range slices.Backward(repomap.Blocks(lines)) {
			if text := b.Text(lines); repomap.HasAny(text, subject) {
				lines = slices.Replace(lines, b.Start, b.End, withConstant(text, number, constant))
			}
		}
		after := strings.Join(lines, "")
		isRound := strings.Trim(number, "0") == "1" && !j.hasGainedValue(name) // it is mostly a base or a factor
		if after == before || isRound || !j.hasGainedValue(name) && !j.means("to be used", "name", constant) {
			continue
		}
		if !slices.Contains(importedBy(before), constant) {
			after = withPrefix(importOf(constant, name, module), after)
		}
		if j.saveText(name, before, after) {
			users = append(users, name)
		}
	}
	if len(users) > 0 { // records in which the model has put the name for want of the number
		j.restoreSome(j.base, slices.DeleteFunc(j.changed(), func(name string) bool {
			before, _ := j.project.File(name)
			return name == module || !repomap.IsScript(name) || hasWord(before.Text, number) || slices.Contains(importedBy(j.file(name).Text), constant) || !hasWord(j.file(name).Text, constant)
		}))
	}
}

var substitution = pattern.Lazy(`\$\{[^{}]*\}`)

func withConstant(code, number, constant string) string {
	return stringOrNumber().ReplaceAllStringFunc(code, func(found string) string {
		switch {
		case found == number:
			return constant
		case found[0] == '`':
			found = substitution().ReplaceAllStringFunc(found, func(inner string) string { return withConstant(inner, number, constant) })
			return strings.ReplaceAll(found, " "+number+" ", " ${"+constant+"} ")
		}
		return found
	})
}

// useVariable does so in the style sheets, if the user wants it in all places.
func (j *job) useVariable(variable, colour string) {
	use := regexp.MustCompile(`(?i)(?:--[\w-]+: *)?` + colour + `\b`)
	for _, name := range slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return !repomap.IsStyle(name) }) {
		before := j.file(name).Text
		after := use.ReplaceAllStringFunc(before, func(found string) string {
			if found[0] == '-' {
				return found
			}
			return "var(" + variable + ")"
		})
		if after != before && j.means("every mention") {
			j.saveText(name, before, after)
		}
	}
}
