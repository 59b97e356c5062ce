package guidance

import (
	"cmp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// withClues puts what code has found ahead of the files that the model has proposed, where the request names none.
func (j *job) withClues(proposed, mentioned []string) (_, _ []string) {
	if page := j.pageForNewID(proposed); page != "" {
		return []string{page}, j.named
	}
	if len(j.named)+len(j.fresh) > 0 {
		return proposed, mentioned
	}
	if j.missingScript() != "" && len(proposed) > 0 && repomap.IsScript(proposed[0]) {
		return append([]string{manifest}, j.beside(proposed)...), nil
	}
	if sheet := j.sheetFor(proposed); sheet != "" {
		return []string{sheet}, nil
	}
	prose := j.request.text
	for _, quoted := range repomap.Quotations(prose) {
		prose = strings.Replace(prose, quoted, "", 1)
	}
	if len(j.defining(prose)) > 0 {
		return proposed, mentioned
	}
	quoting := j.project.Quoting(j.request.text)
	quotesPage := len(quoting) == 1 && isPage(quoting[0])
	if quotesPage {
		if script := j.fillerOf(quoting[0]); script != "" {
			return []string{script}, nil
		}
	}
	switch awaited, _ := j.awaitingUse(); {
	case quotesPage && j.namesControl(quoting[0]) && (j.isLastScript() || len(proposed) > 0 && repomap.IsScript(proposed[0])):
		if j.isLastScript() {
			return j.request.recent[:1], nil
		}
	case len(quoting) == 1 && !j.isData(quoting[0]) && (awaited == "" || !isSettings(j.file(quoting[0]))):
		return slices.Concat(quoting, proposed), append(mentioned, quoting...)
	case len(j.tried) > 0:
		if proposed = slices.DeleteFunc(proposed, func(name string) bool { return !slices.Contains(j.tried, name) }); len(proposed) == 0 {
			mentioned = j.tried[:1]
		}
	case j.lastFileHasDomain():
		return j.request.recent[:1], nil
	case len(proposed) > 0 && j.staysInLastFile(proposed[0]):
		return []string{j.focus}, nil
	default:
		name := j.tableInstead(proposed)
		if name == "" {
			name = j.locate(proposed)
		}
		if name != "" {
			return append([]string{name}, j.beside(proposed)...), j.beside(mentioned)
		}
		return j.likelierFirst(proposed, mentioned)
	}
	return proposed, mentioned
}

// likelierFirst passes over the model's first file, if a later one shows it or is the page that a follow-up speaks of.
func (j *job) likelierFirst(proposed, mentioned []string) (_, _ []string) {
	switch {
	case len(proposed) > 1 && j.uses(Isolate) && repomap.IsScript(proposed[1]) && slices.Contains(j.project.Importers(proposed[0]), proposed[1]) && !isSettings(j.file(proposed[0])):
		return proposed[1:], mentioned // the first is shown with it
	case len(j.request.recent) > 0 && isPage(j.request.recent[0]):
		if at := slices.IndexFunc(proposed, func(name string) bool { return isPage(name) && j.isSpokenOf(name) }); at > 0 {
			return proposed[at : at+1], nil
		}
	}
	return proposed, mentioned
}

// likelierPage has the model choose between the home page and an unseen one of which the request does not speak, once it has seen both.
// If it has read the pages aloud from the home page on, that one holds against any that has no more of the request's words.
// Otherwise it is "", as it is for a follow-up, which is likelier about the last change.
func (j *job) likelierPage(guessed []string) string {
	const home = "index.html"
	if len(guessed) == 0 || !isPage(guessed[0]) || !j.exists(guessed[0]) || !j.exists(home) || len(j.named) > 0 || j.request.followsChange {
		return ""
	}
	switch first := guessed[0]; {
	case first != home && !slices.Contains(j.inView, first) && !j.isSpokenOf(first) && j.wordsLacking(home) <= j.wordsLacking(first):
		j.show(first, home)
		return j.chooseApart(phrased("which page", "request", j.restated()), first, home)
	case first == home && len(guessed) > mostGuessed && isPage(j.focus) && j.wordsLacking(home) <= j.wordsLacking(j.focus):
		return home
	}
	return ""
}

// wordsLacking counts the request's words that neither a file's name nor its code has.
func (j *job) wordsLacking(name string) int {
	return len(repomap.OwnWords(j.request.text, name+"\n"+withoutComments(j.file(name).Text)))
}

// pageForNewID gives the page that is to get a new element, or "". Its script is supplied afterwards.
func (j *job) pageForNewID(proposed []string) string {
	isAboutCode := len(j.defining(j.request.text)) > 0 || slices.ContainsFunc(j.named, repomap.IsCode)
	isComponent := func(name string) bool { return repomap.HasExtension(name, "jsx tsx vue svelte") } // it holds its own elements
	if j.newID() == "" || len(j.fresh) > 0 || slices.ContainsFunc(j.listed, isComponent) || isAboutCode && !slices.ContainsFunc(j.named, isPage) {
		return ""
	}
	page := cmp.Or(j.pageOf(j.named), j.pageOf(proposed), j.pageOf(j.inView))
	if len(j.named) == 0 && j.request.followsChange && page != "" && !j.isSpokenOf(page) {
		return cmp.Or(j.pageOf(j.request.recent), page)
	}
	return page
}

// sheetFor gives the style sheet for a request with a colour or a length, unless the model has proposed one, or a script that has such values, a canvas or no page.
func (j *job) sheetFor(proposed []string) string {
	sheets := slices.DeleteFunc(repomap.Unique(slices.Concat(j.inView, j.listed)), func(name string) bool { return !repomap.IsStyle(name) })
	mayStyle := func(name string) bool {
		return !isPage(name) && (!repomap.IsScript(name) || repomap.HasStyleValue(j.file(name).Text) || hasWord(j.file(name).Text, "getContext") || j.pageOf([]string{name}) == "")
	}
	if len(sheets) == 0 || !repomap.HasStyleValue(j.request.text) || slices.ContainsFunc(proposed, mayStyle) {
		return ""
	}
	if colour := repomap.NamedColour(j.request.text); colour != "" && j.anyFileHas(colour) {
		return "" // it may only say which thing is meant
	}
	sheets = sheets[:min(len(sheets), mostFiles)]
	j.show(sheets...)
	return cmp.Or(j.chooseApart(phrased("which sheet", "request", j.request.text), sheets...), sheets[0])
}

// staysInLastFile reports whether the file that was just changed is the likeliest for a follow-up, and has more of its words than the one proposed.
func (j *job) staysInLastFile(proposed string) bool {
	if !slices.Contains(j.request.recent, j.focus) || !j.request.followsChange || proposed == j.focus || !j.exists(proposed) || repomap.IsCode(j.focus) {
		return false
	}
	return j.wordsLacking(j.focus) < j.wordsLacking(proposed)
}

var mailDomain = pattern.Lazy(`([\w.]+(@[\w-]+\.))\w`)

// lastFileHasDomain reports whether a follow-up gives a new address, and the one file that was just changed has another at that domain.
func (j *job) lastFileHasDomain() bool {
	match := mailDomain().FindStringSubmatch(j.request.text)
	if match == nil || !j.request.followsChange || len(repomap.Unique(j.request.recent)) != 1 {
		return false
	}
	text := j.file(j.request.recent[0]).Text
	return strings.Contains(text, match[2]) && !strings.Contains(text, match[1])
}

func (j *job) isLastScript() bool {
	return j.request.followsChange && repomap.IsScript(j.request.recent[0])
}
