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

func (j *job) isNewName(name string) bool {
	return strings.Contains(j.request.text, name) && !slices.ContainsFunc(j.project.Files, func(file repomap.File) bool { return strings.Contains(file.Text, name) })
}

// useConstant does so in the definitions that have a word of the constant's name. In others, the number means something else.
func (j *job) useConstant(constant, number, module string) {
	subject := repomap.OwnWords(constant, "")
	for _, name := range j.listed {
		if old, _ := j.project.File(name); !hasWord(old.Text, number) || !repomap.IsScript(name) || name == module || !isModule(old.Text) || !j.holdsLogic(name) {
			continue
		}
		before := j.file(name).Text
		lines := repomap.Lines(before)
		for _, b := range slices.Backward(repomap.Blocks(lines)) {
			if text := b.Text(lines); repomap.HasAny(text, subject) {
				lines = slices.Replace(lines, b.Start, b.End, withConstant(text, number, constant))
			}
		}
		after := strings.Join(lines, "")
		if after != before && !slices.Contains(importedBy(before), constant) {
			after = withPrefix(importOf(constant, name, module), after)
		}
		j.saveText(name, before, after)
	}
}

var substitution = pattern.Lazy(`\$\{[^{}]*\}`)

func withConstant(code, number, constant string) string {
	return stringOrNumber().ReplaceAllStringFunc(code, func(found string) string {
		switch {
		case found == number:
			return constant
		case found[0] == '`':
			return substitution().ReplaceAllStringFunc(found, func(inner string) string { return withConstant(inner, number, constant) })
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
