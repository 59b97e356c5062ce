package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	// elementWithID matches a tag, its name, its id and the text after it.
	elementWithID = pattern.Lazy(`(<(\w+)\b[^>]*\bid *= *["']?([\w-]+)[^>]*>)([^<]*)(</)?`)
	// idNamed matches "id", what parts it from a name, and the name.
	idNamed = pattern.Lazy("\\b(?:id|ID)\\b([ =:]+[\"'`#]?)([a-z][\\w-]+)")
)

// elementNames matches HTML's own names for what is often given an id.
var elementNames = pattern.Lazy(`(?i)\b(?:button|checkbox|input|select|textarea|span|div|footer|header)\b|<\w+>`)

// newID gives the id that the request asks for, if the project has a page and no file has that id. It may be "".
// A plain word after "id" counts only beside the name of an element, or if the model takes it for an id.
func (j *job) newID() string {
	match := idNamed().FindStringSubmatch(j.request.text)
	if match == nil || !slices.ContainsFunc(j.listed, isPage) {
		return ""
	}
	id := match[2]
	isMarked := match[1] != " " || strings.Contains(j.request.text, "("+match[0]) || strings.Contains(id, "-") || repomap.LooksLikeCode(id)
	isTaken := slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
		return strings.Contains(file.Text, id) && slices.Contains(idsIn(file.Text), id)
	})
	if isTaken || !isMarked && (len(id) < 4 || !elementNames().MatchString(j.request.text) && !j.means("is an id", "word", id)) {
		return ""
	}
	return id
}

// newElement says "button" if the request has that just before the new id. A model copies the kind of element that it added last.
func (j *job) newElement() string {
	const near = 12
	at := idNamed().FindStringIndex(j.request.text)[0]
	if strings.Contains(j.request.text[max(at-near, 0):at], "button") && j.request.followsChange && slices.ContainsFunc(j.request.recent, isPage) {
		return "<button>"
	}
	return "element"
}

// idleElement finds a new element that needs a script and that none knows, and the likeliest script for it.
// That is a button, or one with an id of the request's that is a control, is empty or holds a number.
func (j *job) idleElement(page string) (tag, script string) {
	if !isPage(page) {
		return "", ""
	}
	before, _ := j.project.File(page)
	now := j.file(page)
	for _, match := range elementWithID().FindAllStringSubmatch(now.Text, -1) {
		tag, kind, id, text := match[1], match[2], match[3], strings.TrimSpace(match[4])
		isLive := slices.Contains([]string{"input", "select", "textarea"}, kind) || text == "" && match[5] != "" || figure().FindString(text) == strings.Fields(text + " -")[0]
		if slices.Contains(idsIn(before.Text), id) || acts().MatchString(tag) || strings.Contains(tag, "submit") || kind != "button" && (!isLive || id != j.newID()) {
			continue
		}
		_, inline, _ := strings.Cut(now.Text, "<script")
		if len(j.seeking(id)) == 0 && !hasWord(strings.Replace(inline, tag, "", 1), id) {
			if script = j.scriptFor(page, id); script != "" {
				return tag, script
			}
		}
	}
	return "", ""
}

// seeking lists the scripts that have an id in quotation marks.
func (j *job) seeking(id string) []string {
	return slices.DeleteFunc(repomap.Unique(slices.Concat(j.listed, j.touched)), func(name string) bool {
		if !repomap.IsScript(name) || repomap.IsTest(name) {
			return true
		}
		text, _ := j.text(name)
		return !slices.ContainsFunc([]string{`"` + id + `"`, "'" + id + "'", "#" + id + `"`, "#" + id + "'"}, func(form string) bool { return strings.Contains(text, form) })
	})
}

// scriptFor gives the likeliest of the scripts that a page runs or, for an element that only shows something, the one that fills most others.
func (j *job) scriptFor(page, id string) string {
	now := j.file(page)
	scripts := slices.DeleteFunc(j.project.Imports(now), func(name string) bool { return !repomap.IsScript(name) })
	reached := j.importedFrom(scripts...)
	filled, shows := map[string]int{}, false
	for _, match := range elementWithID().FindAllStringSubmatch(now.Text, -1) {
		if isControl(match[2]) {
			continue
		}
		shows = shows || match[3] == id
		for _, name := range j.seeking(match[3]) {
			if reached[name] {
				filled[name]++
			}
		}
	}
	best := ""
	for _, name := range j.listed {
		if shows && filled[name] > filled[best] || best == "" && slices.Contains(scripts, name) {
			best = name
		}
	}
	if inner := j.handlerNear(now.Text, id, reached); inner != "" && !idSought().MatchString(j.file(best).Text) {
		return inner
	}
	return best
}

// handlerNear gives the script, among some, that the model has named and that seeks an element of a page, or else the one that seeks the
// control before an id. It may be "". The script that a page runs often only starts the others.
func (j *job) handlerNear(page, id string, scripts map[string]bool) string {
	var handlers []string
	ids := idsIn(page)
	for _, match := range elementWithID().FindAllStringSubmatch(page, -1) {
		if !isControl(match[2]) {
			continue
		}
		seekers := slices.DeleteFunc(j.seeking(match[3]), func(name string) bool { return !scripts[name] || !idSought().MatchString(j.file(name).Text) })
		if at := slices.IndexFunc(seekers, func(name string) bool { return slices.Contains(j.proposals, name) }); at >= 0 {
			return seekers[at]
		}
		if isBefore := slices.Index(ids, match[3]) < slices.Index(ids, id); len(seekers) > 0 && (isBefore || handlers == nil) {
			handlers = seekers
		}
	}
	return append(handlers, "")[0]
}

// fillerOf gives the one script that fills an element beside a text of a page which the request quotes, or "".
func (j *job) fillerOf(page string) string {
	file, _ := j.project.File(page)
	for line := range strings.Lines(file.Text) {
		match := elementWithID().FindStringSubmatch(line)
		if match == nil || match[5] == "" {
			continue
		}
		head, _, _ := strings.Cut(line, match[1])
		label := strings.TrimSpace(head[strings.LastIndex(head, ">")+1:])
		isQuoted := slices.ContainsFunc(repomap.Quotations(j.request.text), func(quoted string) bool { return len(quoted) > len(label)+1 && strings.HasPrefix(quoted, label) })
		if len(label) <= 2 || !isQuoted {
			continue
		}
		if scripts := j.seeking(match[3]); len(scripts) == 1 {
			return scripts[0]
		}
	}
	return ""
}

var emptyList = pattern.Lazy(`<(?:ul|ol|tbody|nav)\b[^>]*\bid="([\w-]+)"[^>]*></`)

// overwriterOf gives the script that fills a list which was empty in a page, if the model has written entries there and changed no script. It may be "".
func (j *job) overwriterOf(page string) string {
	before, _ := j.project.File(page)
	if !isPage(page) || slices.ContainsFunc(j.changed(), repomap.IsScript) {
		return ""
	}
	now := j.file(page).Text
	for _, match := range emptyList().FindAllStringSubmatch(before.Text, -1) {
		_, inside, isKept := strings.Cut(now, strings.TrimSuffix(match[0], "</"))
		if scripts := j.seeking(match[1]); isKept && !strings.HasPrefix(strings.TrimSpace(inside), "</") && len(scripts) == 1 {
			return scripts[0]
		}
	}
	return ""
}

// namesControl reports whether the request's one quotation only tells a field or a button of a page by its label.
func (j *job) namesControl(page string) bool {
	file, _ := j.project.File(page)
	quoted := repomap.Quotations(j.request.text)
	return len(quoted) == 1 && slices.ContainsFunc(repomap.Lines(file.Text), func(line string) bool {
		match := elementWithID().FindStringSubmatch(line)
		return match != nil && isControl(match[2]) && strings.Contains(line, quoted[0]) && len(j.seeking(match[3])) > 0
	})
}

func isControl(kind string) bool {
	return slices.Contains([]string{"button", "input", "select", "textarea", "form"}, kind)
}

// missingElement finds an id that a script has begun to look for, and the page that lacks it.
func (j *job) missingElement(script string) (id, page string) {
	if !repomap.IsScript(script) {
		return "", ""
	}
	before, _ := j.project.File(script)
	for _, match := range idSought().FindAllStringSubmatch(j.file(script).Text, -1) {
		gives := func(name string) bool { return slices.Contains(idsIn(j.file(name).Text), match[1]) }
		if strings.Contains(before.Text, match[0]) || slices.ContainsFunc(slices.Concat(j.listed, j.touched), gives) {
			continue
		}
		if page = j.pageOf([]string{script}); page != "" {
			return match[1], page
		}
	}
	if match := idNamed().FindStringSubmatch(j.request.text); match != nil && hasKey(j.file(script).Text, match[2]) && !hasKey(before.Text, match[2]) {
		if page = j.pageOf([]string{script}); page != "" && !slices.Contains(idsIn(j.file(page).Text+j.file(script).Text), match[2]) && strings.Contains(before.Text, "document.") {
			return match[2], page // it is handed to a function that looks for it
		}
	}
	return "", ""
}
