package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// mendingPitfall gives the call that puts right a sure fault in a script in view, if the user reports a fault by its symptom. It may be nil.
// These are faults of omission, which a model does not see.
func (j *job) mendingPitfall() (calls []call, narration string) {
	if !j.uses(Mend) || j.request.followsChange || !j.isSymptom() {
		return nil, ""
	}
	for _, name := range slices.DeleteFunc(slices.Clone(j.inView), func(name string) bool { return !repomap.IsScript(name) || repomap.IsTest(name) }) {
		before := j.file(name).Text
		if after := j.withAwait(before); after != before && j.isSpokenOf(name) && j.isBugReport() {
			return []call{saving(name, before, after)}, "`" + name + "` uses a promise as if it were its value."
		}
		if after := j.withoutSubmitting(name, before); after != before && j.isBugReport() && j.means("reloads") {
			return []call{saving(name, before, after)}, "`" + name + "` lets the browser send the form, which loads the page again."
		}
	}
	return nil, ""
}

var resultOfCall = pattern.Lazy(`(?m)^\s+(?:const|let) ([\w$]+) = ([\w$]+)\(.*\);?$`)

// withAwait awaits the call of one of the project's async functions, where an async function reads a field of its result and never treats that as a promise.
func (j *job) withAwait(text string) string {
	lines := repomap.Lines(text)
	for _, b := range repomap.Blocks(lines) {
		body := b.Text(lines)
		for _, match := range resultOfCall().FindAllStringSubmatch(body, -1) {
			variable, owners := match[1], j.project.Definers(match[2])
			isAsync := len(owners) == 1 && hasWord(blockNamed(repomap.Lines(j.file(owners[0]).Text), match[2]).Head, "async")
			isPromise := slices.ContainsFunc([]string{"await " + variable, variable + ".then(", variable + ".catch(", variable + ".finally("}, func(use string) bool { return strings.Contains(body, use) })
			if isAsync && !isPromise && hasWord(b.Head, "async") && strings.Contains(notCode().ReplaceAllString(body, ""), variable+".") {
				text = strings.Replace(text, match[0], strings.Replace(match[0], " = ", " = await ", 1), 1)
			}
		}
	}
	return text
}

var (
	submitListener = pattern.Lazy(`(?m)^([ \t]*).*\.addEventListener\(["']submit["'], (?:async )?\(?([\w$]+)\)? => \{\n([ \t]*)`)
	sentForm       = pattern.Lazy(`(?i)<form\b[^>]* (?:action|method)=`)
)

// withoutSubmitting stops the browser from sending a form that has nowhere to go, and that a script handles.
func (j *job) withoutSubmitting(script, text string) string {
	match, page := submitListener().FindStringSubmatch(text), j.pageOf([]string{script})
	if match == nil || page == "" || hasWord(text, "preventDefault") || sentForm().MatchString(j.file(page).Text) || strings.Count(text, match[2]) > strings.Count(text, match[2]+".")+1 {
		return text // the event may be handed on
	}
	return strings.Replace(text, match[0], match[0]+match[2]+".preventDefault();\n"+match[3], 1)
}
