package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

// changedValue is a number or a word that the model has replaced with one of the request's, and the lines in which it has.
type changedValue struct {
	newValue
	lines string
}

// changeMentions carries a new number or word to the other lines that have the old one, if the user wants all of them changed.
// The model changes one or two, and takes the rest for done.
func (j *job) changeMentions() {
	const mostHolders = 12
	v := j.changedValue()
	if v.from == "" || !j.uses(Rename) || slices.ContainsFunc(j.changed(), func(name string) bool { return slices.Contains(j.named, name) }) {
		return
	}
	holders := slices.DeleteFunc(j.holders(v.from), func(name string) bool {
		return j.isData(name) || isHistory(name) || j.withMentions(name, v) == j.file(name).Text
	})
	if len(holders) > mostHolders {
		return
	}
	for _, name := range holders {
		isMissed := slices.Contains(j.proposals, name) && !slices.Contains(j.touched, name) && hasWord(j.request.text, v.from) && len(j.proposals) <= mostGuessed
		if isMissed || j.means("every mention") {
			j.saveText(name, j.file(name).Text, j.withMentions(name, v))
		}
	}
}

// changedValue is empty unless all lines that differ in one number or word alone differ in the same.
func (j *job) changedValue() (v changedValue) {
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		c := patch.Compare(before.Text, j.file(name).Text)
		for _, s := range c.Splices() {
			for n := 0; n < s.End-s.Start && s.End-s.Start == s.ReplEnd-s.ReplStart; n++ {
				old := c.Before[s.Start+n]
				found := j.valueBetween(old, c.After[s.ReplStart+n])
				if found.from != "" && v.from != "" && found != v.newValue {
					return changedValue{}
				} else if found.from != "" {
					v = changedValue{found, v.lines + old}
				}
			}
		}
	}
	return v
}

// valueBetween finds the number of the request's by which two lines differ, or the word, if the request has the old one too.
func (j *job) valueBetween(old, now string) newValue {
	for _, from := range figure().FindAllString(old, -1) {
		for _, to := range figure().FindAllString(j.request.text, -1) {
			if v := (newValue{from: from, to: to}); v.in(old) == now {
				return v
			}
		}
	}
	from, to := repomap.OwnWords(old, now), repomap.OwnWords(now, old)
	if len(from) == 1 && len(to) == 1 && hasWord(j.request.text, from[0]) && hasWord(j.request.text, to[0]) && replacedText("", old, from[0], to[0]) == now {
		return newValue{from: from[0], to: to[0]}
	}
	return newValue{}
}

// anySetting matches a key with its number, in a script or in any format for settings.
var anySetting = pattern.Lazy(`(?m)\w"?(?: ?= ?|: )\d[\d.]*(?:[;,]| }| *$)`)

// withMentions changes a value in a file. A number may stand for anything, so its line must have a word that the request shares with the
// changed lines; if it has the request's unit, the line above will do. Once a setting has changed, other settings are left: they have values of their own.
func (j *job) withMentions(name string, v changedValue) string {
	text := j.file(name).Text
	if !isNumber(v.from) {
		return replacedText(name, text, v.from, v.to)
	}
	others := repomap.OwnWords(v.lines, j.request.text)
	subject := slices.DeleteFunc(repomap.OwnWords(v.lines, v.from), func(word string) bool { return len(word) < 4 || slices.Contains(others, word) })
	lines, wasSetting := repomap.Lines(text), anySetting().MatchString(v.lines)
	for n, line := range lines {
		around := line
		if n > 0 && v.hasUnit(line, j.request.text) {
			around += lines[n-1]
		}
		if strings.Count(line, v.from) == 1 && repomap.HasAny(around, subject) && (!wasSetting || !anySetting().MatchString(line)) {
			lines[n] = v.in(line)
		}
	}
	return strings.Join(lines, "")
}

var wordEnd = pattern.Lazy(`[<>"]|[.,;:!?]\B`)

// hasUnit reports whether a line writes the old number with a sign or a word that the request gives to either number.
func (v newValue) hasUnit(line, request string) bool {
	fields := strings.Fields(wordEnd().ReplaceAllString(line, " "))
	at := slices.IndexFunc(fields, func(field string) bool { return figure().FindString(field) == v.from })
	if at < 0 {
		return false
	}
	written := fields[at]
	if written == v.from {
		written = strings.Join(fields[at:min(at+2, len(fields))], " ")
	}
	return written != v.from && (strings.Contains(request, written) || strings.Contains(request, v.in(written)))
}
