package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

// replaceElsewhere carries a change of an address or a message to the other files that have it, unless the request has said where it is.
// The model is asked only about a file that may be an exception, since it says no to most.
func (j *job) replaceElsewhere() {
	const mostAsked = 8
	from, to := j.replacement()
	if from == "" || !j.uses(Rename) {
		return
	}
	for _, name := range j.changed() { // the model has seen only parts of a long one
		if text, _ := j.text(name); !isShort(text) && !strings.Contains(to, from) && !slices.ContainsFunc(outline(text), j.isPartSpokenOf) {
			j.saveText(name, text, replacedText(name, text, from, to))
		}
	}
	if slices.ContainsFunc(j.changed(), func(name string) bool { return slices.Contains(j.named, name) }) {
		return
	}
	holders := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool {
		file, _ := j.project.File(name)
		return !strings.Contains(file.Text, from) || !strings.Contains(j.file(name).Text, from) || slices.Contains(j.touched, name)
	})
	isPlaced := slices.ContainsFunc(j.changed(), j.isSpokenOf)
	for _, name := range holders[:min(len(holders), mostAsked)] {
		text := j.file(name).Text
		isSure := !isPlaced && !j.isSpokenOf(name) && !j.isData(name) && !isHistory(name)
		lines := repomap.Lines(text)
		line := lines[slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, from) })]
		if isSure || j.confirms(phrased("same elsewhere", "request", j.restated(), "path", name, "line", phrase.OneLine(line, 200))) {
			j.saveText(name, text, replacedText(name, text, from, to))
		}
	}
}

// replacedText replaces a phrase where it is no part of a longer word and, in a program, only in strings and comments.
func replacedText(name, text, from, to string) string {
	replaced := func(rest string) (out string) {
		for at := indexOfWord(rest, from); at >= 0; at = indexOfWord(rest, from) {
			out, rest = out+rest[:at]+to, rest[at+len(from):]
		}
		return out + rest
	}
	if text = withDialled(text, from, to); repomap.IsCode(name) {
		return quotedText().ReplaceAllStringFunc(text, replaced)
	}
	return replaced(text)
}

// isSpokenOf reports whether a file's name is a word of the request.
func (j *job) isSpokenOf(name string) bool {
	return hasWord(strings.ToLower(j.request.text), strings.ToLower(repomap.Stem(name)))
}

// spacedNumber matches one that is written in groups, as that of a phone or an account is.
var spacedNumber = pattern.Lazy(`\d+(?: \d{2,})+`)

// replacement finds two quotations, addresses, long numbers or phrases of the request, of which the model has put the second in the place of the first.
func (j *job) replacement() (from, to string) {
	const shortest = 6
	literals := repomap.Quotations(j.request.text)
	if phone, _ := j.contactChange(phoneNumber()); phone != "" {
		literals = append(literals, phone)
	}
	for word := range strings.FieldsSeq(j.request.text) {
		if word = strings.Trim(word, `"'`+"`.,;:!?()"); strings.ContainsAny(word, "@./-") {
			literals = append(literals, word)
		}
	}
	literals = append(literals, spacedNumber().FindAllString(j.request.text, -1)...)
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		now := j.file(name).Text
		if from, to := changedPhrase(before.Text, now); len(strings.Fields(from)) > 2 && to != "" && strings.Contains(j.request.text, from) && strings.Contains(j.request.text, to) {
			return from, to
		}
		for _, from := range literals {
			for _, to := range literals {
				if len(from) >= shortest && from != to && strings.Count(now, from) < strings.Count(before.Text, from) && withDialled(strings.ReplaceAll(before.Text, from, to), from, to) == withDialled(strings.ReplaceAll(now, from, to), from, to) {
					return from, to
				}
			}
		}
	}
	return "", ""
}

// changedPhrase gives the words from the first to the last in which two texts differ.
func changedPhrase(before, after string) (from, to string) {
	old, now := strings.Split(before, " "), strings.Split(after, " ")
	for len(old) > 1 && len(now) > 1 && old[0] == now[0] {
		old, now = old[1:], now[1:]
	}
	from, to = strings.Join(old, " "), strings.Join(now, " ")
	end := 0
	for end < min(len(from), len(to)) && from[len(from)-1-end] == to[len(to)-1-end] {
		end++
	}
	whole := func(text string) string { // up to the end of its last word
		rest := text[len(text)-end:]
		return text[:len(text)-len(strings.TrimLeftFunc(rest, repomap.InName))]
	}
	return whole(from), whole(to)
}
