package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/phrase"
)

// replaceElsewhere carries a change of an address or a message to the other files that have it, unless the request has said where it is.
func (j *job) replaceElsewhere() {
	const mostAsked = 8
	from, to := j.replacement()
	if from == "" || !j.uses(Rename) || slices.ContainsFunc(j.changed(), func(name string) bool { return slices.Contains(j.named, name) }) {
		return
	}
	holders := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool {
		file, _ := j.project.File(name)
		return !strings.Contains(file.Text, from) || !strings.Contains(j.file(name).Text, from) || slices.Contains(j.touched, name)
	})
	for _, name := range holders[:min(len(holders), mostAsked)] {
		text := j.file(name).Text
		lines := repomap.Lines(text)
		line := lines[slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, from) })]
		if j.confirms(phrased("same elsewhere", "request", j.restated(), "path", name, "line", phrase.OneLine(line, 200))) {
			j.saveText(name, text, strings.ReplaceAll(text, from, to))
		}
	}
}

// replacement finds two quotations or addresses of the request, of which the model has put the second in the place of the first.
func (j *job) replacement() (from, to string) {
	const shortest = 6
	literals := repomap.Quotations(j.request.text)
	for word := range strings.FieldsSeq(j.request.text) {
		if word = strings.Trim(word, `"'`+"`.,;:!?()"); strings.ContainsAny(word, "@./-") {
			literals = append(literals, word)
		}
	}
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		now := j.file(name).Text
		for _, from := range literals {
			for _, to := range literals {
				if len(from) >= shortest && strings.ReplaceAll(before.Text, from, to) == now {
					return from, to
				}
			}
		}
	}
	return "", ""
}
