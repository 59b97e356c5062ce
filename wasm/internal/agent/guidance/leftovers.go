package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var attribute = pattern.Lazy(`\b(?:id|class|src)=["'][^"']*`)

// takeOutLeftovers carries a removal on to the other files that the model has named, where they have lines with the word that has gone.
func (j *job) takeOutLeftovers() {
	gone := j.goneWords()
	isLeft := func(line string) bool { // one word may mean another thing
		shared := len(repomap.AddedWords("", line)) - len(repomap.OwnWords(line, j.request.text))
		return repomap.HasAny(line, gone) && shared > 1
	}
	if len(gone) == 0 {
		return
	}
	var elements string
	for _, page := range slices.DeleteFunc(slices.Clone(j.proposals), func(name string) bool { return !isPage(name) }) {
		before, _ := j.text(page)
		if !slices.ContainsFunc(repomap.Lines(before), isLeft) {
			continue
		}
		if j.read(page); !j.mayShow(page) {
			continue
		}
		lines := repomap.Lines(before)
		for at, line := range slices.Backward(repomap.Lines(before)) {
			b := startingAt(lines, at)
			if isLeft(line) && repomap.HasAny(strings.Join(attribute().FindAllString(line, -1), " "), gone) && isWholeMarkup(b.Text(lines)) &&
				j.confirms(phrased("removed", "request", j.request.text, "line", strings.TrimSpace(line))) {
				elements += b.Text(lines)
				lines = withoutBlock(lines, b)
			}
		}
		j.saveText(page, before, strings.Join(lines, ""))
	}
	if elements == "" {
		return
	}
	j.takeOutRules(elements, j.proposals)
	for _, id := range idsIn(elements) {
		for _, script := range j.seeking(id) {
			j.writeCode(script, phrased("element gone", "id", id, "path", script))
		}
	}
	for _, script := range j.changed() {
		if repomap.IsScript(script) && j.exists(script) && len(codeWords(j.file(script).Text)) == 0 && j.has("delete") && j.confirms(phrased("delete", "path", script)) {
			j.save(call{"delete", map[string]any{"path": script}})
		}
	}
}

// goneWords lists the request's words that a script no longer has, if it has only lost code.
func (j *job) goneWords() (gone []string) {
	for _, name := range j.changed() {
		file, _ := j.project.File(name)
		before, now := withoutComments(file.Text), withoutComments(j.file(name).Text)
		if repomap.IsScript(name) && len(repomap.AddedWords(before, now)) == 0 {
			gone = append(gone, slices.DeleteFunc(repomap.OwnWords(before, now), func(word string) bool { return !repomap.HasAny(j.request.text, []string{word}) })...)
		}
	}
	return gone
}
