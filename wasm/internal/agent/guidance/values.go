package guidance

import (
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

var (
	figure    = pattern.Lazy(`\b\d+(?:\.\d+)*\b`)
	hexColour = pattern.Lazy(`#[0-9a-fA-F]{6}\b`)
	option    = pattern.Lazy(`<option\b[^>]*\bvalue="([\w-]+)"`)
)

// newValue is a setting whose number has changed.
type newValue struct{ key, from, to string }

// newValues finds the lines in which the change has only put a number of the request's in the place of another.
func (j *job) newValues() (found []newValue) {
	asked := figure().FindAllString(j.request.text, -1)
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		c := patch.Compare(before.Text, j.file(name).Text)
		for _, s := range c.Splices() {
			if s.End-s.Start != 1 || s.ReplEnd-s.ReplStart != 1 || slices.Contains(j.named, name) || repomap.HasExtension(name, "md") || isPage(name) || repomap.IsStyle(name) {
				continue
			}
			old, now := c.Before[s.Start], c.After[s.ReplStart]
			from, to := figure().FindAllString(old, -1), figure().FindAllString(now, -1)
			key, _, _ := strings.Cut(strings.ReplaceAll(old, ":", "="), "=")
			if names := repomap.Names(key); len(from) == 1 && len(to) == 1 && len(names) > 0 && slices.Contains(asked, to[0]) && strings.Replace(old, from[0], to[0], 1) == now {
				found = append(found, newValue{names[len(names)-1], from[0], to[0]})
			}
		}
	}
	return found
}

// restateValues changes a setting's number where one line of a document or a page gives it too, beside most words of its name or a unit that both the name and the request have.
// A version is changed in the project's own code. Other files of settings are left, since they have values of their own.
func (j *job) restateValues() {
	for _, v := range j.newValues() {
		for _, name := range j.listed {
			if !v.mayStandIn(name) || slices.Contains(j.touched, name) {
				continue
			}
			text, _ := j.text(name)
			lines := slices.DeleteFunc(repomap.Lines(text), func(line string) bool { return !v.standsIn(line, j.request.text) })
			if len(lines) == 1 && strings.Count(text, lines[0]) == 1 {
				j.saveText(name, text, strings.Replace(text, lines[0], v.in(lines[0]), 1))
			}
		}
	}
}

func (v newValue) isVersion() bool { return strings.Count(v.from, ".") == 2 }

// mayStandIn is false for a name of one word, such as "timeout", which a document may use for anything.
func (v newValue) mayStandIn(name string) bool {
	if v.isVersion() {
		return name == manifest || repomap.IsScript(name) && !repomap.IsTest(name) && !hasWord(name, "vendor")
	}
	return len(repomap.AddedWords("", v.key)) > 1 && (isPage(name) || repomap.HasExtension(name, "md") && !isHistory(name))
}

func (v newValue) standsIn(line, request string) bool {
	figures := slices.DeleteFunc(figure().FindAllString(line, -1), func(found string) bool { return found != v.from })
	if v.isVersion() {
		return len(figures) == 1 && hasWord(strings.ToLower(line), strings.ToLower(v.key))
	}
	_, after, _ := strings.Cut(line, v.from+" ")
	unit, _, _ := strings.Cut(strings.TrimRight(after, ".\n"), " ")
	isKeysUnit := len(unit) > 3 && strings.Contains(strings.ToLower(v.key), unit[:4]) // "characters" for maxChars
	return len(figures) == 1 && (2*len(repomap.OwnWords(v.key, line)) < len(repomap.AddedWords("", v.key)) || isKeysUnit && strings.Contains(request, v.to+" "+unit))
}

func (v newValue) in(line string) string {
	return figure().ReplaceAllStringFunc(line, func(found string) string {
		if found == v.from {
			return v.to
		}
		return found
	})
}

func isHistory(name string) bool {
	return slices.Contains([]string{"changelog", "changes", "history"}, strings.ToLower(repomap.Stem(name)))
}

// supplyColours has a style sheet written for each colour of the request's that no file has, by the sentence that gives it.
func (j *job) supplyColours() {
	for _, colour := range repomap.Unique(hexColour().FindAllString(j.request.text, -1)) {
		if !slices.ContainsFunc(j.changed(), repomap.IsStyle) || j.anyFileHas(colour) || j.hadText(colour) {
			continue
		}
		sentence := sentenceWith(j.request.text, colour)
		ranked := j.project.Rank(sentence, nil)
		if at := slices.IndexFunc(ranked, func(r repomap.Ranked) bool { return repomap.IsStyle(r.Path) }); at >= 0 && len(j.named) == 0 {
			j.write(ranked[at].Path, phrased("still to do", "sentence", sentence))
		}
	}
}

var length = pattern.Lazy(`\b(\d+) ?(?:px|rem|em)\b`)

// missingLength gives a length of the request's, if only style sheets have changed and they have none of its lengths, nor one that is off by one.
func (j *job) missingLength() string {
	asked, changed := length().FindAllStringSubmatch(j.request.text, -1), j.changed()
	if len(asked) == 0 || len(changed) == 0 || slices.ContainsFunc(changed, func(name string) bool { return !repomap.IsStyle(name) }) {
		return ""
	}
	for _, name := range changed {
		before, _ := j.project.File(name)
		for _, match := range asked {
			n, _ := strconv.Atoi(match[1])
			if strings.Contains(before.Text, match[0]) || slices.ContainsFunc([]int{n - 1, n, n + 1}, func(near int) bool { return strings.Contains(j.file(name).Text, strconv.Itoa(near)) }) {
				return ""
			}
		}
	}
	return asked[0][0]
}

// supplyLength starts a style sheet over that has left out the request's length. Mostly, a rule for narrow screens has been made for all.
func (j *job) supplyLength() {
	missing := j.missingLength()
	if missing == "" {
		return
	}
	files, name := j.Files(), j.changed()[0]
	j.restoreSome(j.base, []string{name})
	if j.writeAfresh(name, phrased("missing length", "length", missing)); len(j.changed()) == 0 || j.missingLength() != "" {
		j.restore(files)
	}
}

var sentenceEnd = pattern.Lazy(`[.!?]\s+|\n`)

func sentenceWith(text, part string) string {
	sentences := sentenceEnd().Split(text, -1)
	return sentences[max(slices.IndexFunc(sentences, func(sentence string) bool { return strings.Contains(sentence, part) }), 0)]
}

func (j *job) anyFileHas(text string) bool {
	return slices.ContainsFunc(slices.Concat(j.listed, j.touched), func(name string) bool {
		return !repomap.HasExtension(name, "md") && strings.Contains(strings.ToLower(j.file(name).Text), strings.ToLower(text))
	})
}

// missingLabel finds a text in quotation marks that no file has or puts together, though a script has gained one of its words, and that script's page.
func (j *job) missingLabel(script string) (label, page string) {
	if !repomap.IsScript(script) || len(j.named) > 0 {
		return "", ""
	}
	for _, quoted := range repomap.Quotations(j.request.text) {
		first, _, _ := strings.Cut(quoted, " ")
		isBuilt := slices.ContainsFunc([]string{`"`, "'", "`", " "}, func(mark string) bool { return strings.Contains(j.file(script).Text, mark+first+" ") })
		if isBuilt || figure().MatchString(quoted) || !repomap.HasAny(quoted, j.addedWords(script)) || j.anyFileHas(quoted) {
			continue
		}
		if page = j.pageOf([]string{script}); page != "" && !slices.Contains(j.touched, page) {
			return quoted, page
		}
	}
	return "", ""
}

// idleOption finds a new choice of a list, and the script that knows the two before it but not this one.
func (j *job) idleOption(page string) (value, script string) {
	before, _ := j.project.File(page)
	for list := range strings.SplitSeq(j.file(page).Text, "</select>") {
		var old, fresh []string
		for _, match := range option().FindAllStringSubmatch(list, -1) {
			if strings.Contains(before.Text, match[0]) {
				old = append(old, match[1])
			} else {
				fresh = append(fresh, match[1])
			}
		}
		at := slices.IndexFunc(j.listed, func(name string) bool {
			if len(old) < 2 || len(fresh) != 1 || !repomap.IsScript(name) || repomap.IsTest(name) {
				return false
			}
			text := j.file(name).Text
			return !hasKey(text, fresh[0]) && !slices.ContainsFunc(old, func(value string) bool { return !hasKey(text, value) })
		})
		if at >= 0 && isPage(page) {
			return fresh[0], j.listed[at]
		}
	}
	return "", ""
}
