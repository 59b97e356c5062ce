package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/tools/patch"
)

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

// repeatRemoval takes a line of text that a page has only lost out of the other pages that have the same, if the user wants it gone from all.
func (j *job) repeatRemoval() {
	const fewestWords = 4
	changed := j.changed()
	if len(changed) != 1 || !isPage(changed[0]) || !j.uses(Supply) || len(j.proposals) < 2 || j.isSpokenOf(changed[0]) {
		return
	}
	before, _ := j.project.File(changed[0])
	c := patch.Compare(before.Text, j.file(changed[0]).Text)
	splices := c.Splices()
	if len(splices) != 1 || splices[0].ReplEnd > splices[0].ReplStart {
		return
	}
	lost := strings.Join(c.Before[splices[0].Start:splices[0].End], "")
	for _, name := range j.proposals {
		if text := j.file(name).Text; isPage(name) && strings.Count(text, lost) == 1 && len(strings.Fields(lost)) >= fewestWords && j.means("every mention") {
			j.saveText(name, text, strings.Replace(text, lost, "", 1))
		}
	}
}

// repeatInSpokenOf makes a change within one line of a script in another script too, if that has the same words, and both the model and the request have named it.
func (j *job) repeatInSpokenOf() {
	const shortest = 12
	changed := j.changed()
	if len(changed) != 1 || !repomap.IsScript(changed[0]) || !j.uses(Supply) {
		return
	}
	before, _ := j.project.File(changed[0])
	from, to := changedPhrase(before.Text, j.file(changed[0]).Text)
	if len(from) < shortest || strings.Contains(from+to, "\n") {
		return
	}
	for _, name := range j.proposals {
		if text := j.file(name).Text; name != changed[0] && j.holdsLogic(name) && j.isSpokenOf(name) && strings.Count(text, from) == 1 {
			j.saveText(name, text, strings.Replace(text, from, to, 1))
		}
	}
}
