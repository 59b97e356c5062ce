package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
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
		} else if before, _ := j.project.File(name); phoneLink().MatchString(text) && withoutDialling(text) == withoutDialling(replacedText(name, before.Text, from, to)) {
			j.saveText(name, text, replacedText(name, before.Text, from, to)) // it miscounts digits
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
	if spacedNumber().FindString(from) == from && spacedNumber().FindString(to) == to { // a link dials it without blanks, and perhaps without its first 0
		dialled := func(number string) string { return strings.ReplaceAll(strings.TrimPrefix(number, "0"), " ", "") }
		text = phoneLink().ReplaceAllStringFunc(text, func(link string) string { return strings.Replace(link, dialled(from), dialled(to), 1) })
	}
	if repomap.IsCode(name) {
		return quotedText().ReplaceAllStringFunc(text, replaced)
	}
	return replaced(text)
}

// isSpokenOf reports whether a file's name is a word of the request.
func (j *job) isSpokenOf(name string) bool {
	return hasWord(strings.ToLower(j.request.text), strings.ToLower(repomap.Stem(name)))
}

// repeatElsewhere carries a change of a page to the pages that have the same lines, such as a menu, if the model
// has named many files and the request has not named that page. Asked outright, a small model says "all" to any request.
func (j *job) repeatElsewhere() {
	changed := j.changed()
	if len(changed) == 0 || !isPage(changed[0]) || !j.uses(Supply) || len(j.proposals) <= 2 || j.isSpokenOf(changed[0]) {
		return
	}
	before, _ := j.project.File(changed[0])
	change := patch.Compare(before.Text, j.file(changed[0]).Text)
	for _, name := range j.listed {
		if !isPage(name) || slices.Contains(j.touched, name) {
			continue
		}
		text, _ := j.text(name)
		if after := repeated(change, text); after != "" {
			j.saveText(name, text, after)
		}
	}
}

// repeated makes a change in another text. It is "" unless each changed place stands there once, with the lines on both its sides.
func repeated(change patch.Comparison, text string) string {
	for _, hunk := range change.Hunks {
		head, tail := change.Before[max(hunk.Start-1, 0):hunk.Start], change.Before[hunk.End:min(hunk.End+1, len(change.Before))]
		old := strings.Join(slices.Concat(head, change.Before[hunk.Start:hunk.End], tail), "")
		if old == "" || strings.Count(text, old) != 1 {
			return ""
		}
		text = strings.Replace(text, old, strings.Join(slices.Concat(head, change.After[hunk.ReplStart:hunk.ReplEnd], tail), ""), 1)
	}
	return text
}

// spacedNumber matches one that is written in groups, as that of a phone or an account is.
var spacedNumber = pattern.Lazy(`\d+(?: \d{2,})+`)

var (
	phoneLink   = pattern.Lazy(`tel:[+\d]+`)
	mailAddress = pattern.Lazy(`[\w.-]+@[\w-]+(?:\.[\w-]+)+`)
)

func withoutDialling(text string) string { return phoneLink().ReplaceAllString(text, "") }

// replacement finds two quotations, addresses, long numbers or phrases of the request, of which the model has put the second in the place of the first.
// An old address or long number need not be in the request.
func (j *job) replacement() (from, to string) {
	const shortest = 6
	literals := repomap.Quotations(j.request.text)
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
		for _, from := range slices.Concat(literals, spacedNumber().FindAllString(before.Text, -1), mailAddress().FindAllString(before.Text, -1)) {
			for _, to := range literals {
				if len(from) >= shortest && from != to && strings.Count(now, from) < strings.Count(before.Text, from) &&
					withoutDialling(strings.ReplaceAll(before.Text, from, to)) == withoutDialling(strings.ReplaceAll(now, from, to)) {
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
