package guidance

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	// phoneNumber matches a number that is written in groups, but not a date.
	phoneNumber = pattern.Lazy(`\b\d{3,}(?:[ -]\d{3,})+\b`)
	phoneLink   = pattern.Lazy(`tel:[+\d]+`)
	mailAddress = pattern.Lazy(`[\w.-]+@[\w-]+(?:\.[\w-]+)+`)
)

// redoContactChange replaces a phone number or a mail address by code alone, where the model has missed it or written more than that.
// It reports whether it has. The request names no file, and gives nothing else to write.
func (j *job) redoContactChange() bool {
	from, to := j.contactChange(phoneNumber())
	if from == "" {
		from, to = j.contactChange(mailAddress())
	}
	rest := strings.NewReplacer(from, "", to, "").Replace(j.request.text)
	if from == "" || !j.uses(Rename) || len(j.named)+len(j.fresh) > 0 || len(repomap.Quotations(rest)) > 0 || figure().MatchString(rest) {
		return false
	}
	isInexact := func(name string) bool {
		before, _ := j.project.File(name)
		return j.file(name).Text != replacedText(name, before.Text, from, to)
	}
	doesMore := func(name string) bool { // it has kept the old beside the new, or written other words of the request
		before, _ := j.project.File(name)
		now := j.file(name).Text
		return strings.Contains(now, from) && strings.Contains(now, to) || repomap.HasAny(rest, repomap.OwnWords(styleComment().ReplaceAllString(now, ""), before.Text))
	}
	changed := j.changed()
	isRight := len(changed) > 0 && !slices.ContainsFunc(changed, isInexact)
	if isRight || slices.ContainsFunc(changed, doesMore) || !j.means("replaced", "from", from, "to", to) {
		return false
	}
	j.restore(j.base)
	holders := slices.DeleteFunc(j.holders(from), func(name string) bool { return j.isData(name) || isHistory(name) })
	if spokenOf := slices.DeleteFunc(slices.Clone(holders), func(name string) bool { return !j.isSpokenOf(name) }); len(spokenOf) > 0 {
		holders = spokenOf
	}
	for _, name := range holders {
		j.saveText(name, j.file(name).Text, replacedText(name, j.file(name).Text, from, to))
	}
	return len(holders) > 0
}

// contactChange finds the one text of some form that the request has and no file had, and the one that it is to replace: another of the request's, or one that the model has taken out.
func (j *job) contactChange(form *regexp.Regexp) (from, to string) {
	var old, fresh []string
	for _, written := range repomap.Unique(form.FindAllString(j.request.text, -1)) {
		if j.hadText(written) {
			old = append(old, written)
		} else {
			fresh = append(fresh, written)
		}
	}
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		old = append(old, slices.DeleteFunc(form.FindAllString(before.Text, -1), func(written string) bool { return strings.Contains(j.file(name).Text, written) })...)
	}
	if old = repomap.Unique(old); len(old) != 1 || len(fresh) != 1 {
		return "", ""
	}
	return old[0], fresh[0]
}

// withDialled changes a phone number in the links that dial it, where it has no blanks, and perhaps not its first 0.
func withDialled(text, from, to string) string {
	if phoneNumber().FindString(from) != from || phoneNumber().FindString(to) != to {
		return text
	}
	digits := strings.NewReplacer(" ", "", "-", "")
	from, to = digits.Replace(strings.TrimPrefix(from, "0")), digits.Replace(strings.TrimPrefix(to, "0"))
	return phoneLink().ReplaceAllStringFunc(text, func(link string) string { return strings.Replace(link, from, to, 1) })
}
