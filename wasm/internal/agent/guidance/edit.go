package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// edit changes files, and tries again while a check fails. If the request is about failing tests, it mends one after another.
func (j *job) edit() string {
	const mostRounds = 3
	best, caveat := j.editOnce()
	if j.answered != "" {
		return j.answered
	}
	start, project, touched := j.start, j.project, j.touched
	for round := 1; round < mostRounds && j.err == nil && best.testsLeft != "" && best.gains > 0 && len(j.named) == 0 && j.asksForTests(); round++ {
		j.progress, j.thread = progress{}, thread{}
		j.look()
		next, _ := j.editOnce()
		if touched = append(touched, j.touched...); len(j.changed()) == 0 || next.gains == 0 {
			j.restore(j.start)
			break
		}
		next.remarks = repomap.Unique(append(next.remarks, slices.DeleteFunc(best.remarks, func(remark string) bool { return remark == best.testsLeft })...))
		best = next
	}
	j.start, j.project, j.touched = start, project, touched
	return strings.TrimSpace(j.report(best) + "\n\n" + caveat)
}

// editOnce makes an attempt and its retries. It gives how the best stands, and what the user must know of a computed result.
func (j *job) editOnce() (best outcome, caveat string) {
	c := j.prepareChecks()
	j.failedAtFirst = max(j.failedAtFirst, c.failing)
	if !slices.ContainsFunc(j.fresh, isProgram) && len(j.fresh) > 0 || j.writesFromData() {
		if len(j.dataFiles()) == 0 {
			j.lookFurther()
		}
		if caveat = j.compute(); j.computed == "" {
			j.tellUsages()
		}
	}
	j.base = j.Files()
	origin := j.mark()
	j.attempt("")
	if j.obstacle == noFile { // the request was most likely no edit
		j.goBack(origin)
		if answer, done := j.answer("answer"); done && j.err == nil {
			j.answered = answer + "\n\nNo file was changed."
			return best, ""
		}
	}
	j.byCode = j.byCode || j.removeModules() || j.redoContactChange() || j.takeOutLogging()
	if !j.byCode && j.uses(Verify) && j.has("run_js") && len(c.examples) == 0 && c.failing == 0 {
		c.examples = j.describedExample(origin)
	}
	if best = j.verify(c); !j.uses(Verify) {
		return best, caveat
	}
	if recorded, done := j.recordTest(best, c); done {
		return recorded, caveat
	}
	return j.retry(best, c, origin), caveat
}

func isProgram(name string) bool {
	return repomap.IsCode(name) || repomap.HasExtension(name, "html htm css scss svg sql")
}

// attempt writes each file that the request calls for, and then those from which they import something that is not there.
func (j *job) attempt(hint string) {
	paths, doubtful := j.filesToWrite()
	if len(paths) > 0 && j.writeCall(paths[0]) {
		return
	}
	for i, name := range paths {
		if slices.ContainsFunc(paths[:i], func(table string) bool { return j.readsNewEntries(name, table) }) {
			continue
		}
		hints := []string{hint}
		for _, earlier := range paths[:i] {
			if gained := j.gained(earlier); len(gained) > 0 && (slices.Contains(j.project.Importers(earlier), name) || j.isToUse(name, earlier)) {
				hints = append(hints, phrased("use", "name", strings.Join(gained, ", "), "path", earlier))
			}
		}
		write, later := j.write, slices.Clone(paths[i+1:])
		if !slices.Contains(doubtful, name) || len(hints) > 1 {
			write, later = j.writeCode, slices.DeleteFunc(later, func(other string) bool { return slices.Contains(doubtful, other) })
		}
		if id := j.newID(); id != "" && isPage(name) && j.scriptFor(name, id) != "" {
			hints = append(hints, phrased("new element", "id", id, "element", j.newElement()))
		} else if len(later) > 0 {
			hints = append(hints, phrased("one of several", "path", name, "others", strings.Join(later, " and ")))
		}
		if write(name, strings.TrimSpace(strings.Join(hints, "\n"))); j.finishRename(name) {
			return
		}
	}
	for _, name := range j.changed() { // beside a real change, a remark stands for one that the model has put off
		if differsInFormOnly(j.base, j.Files(), name) && j.uses(Afresh) && slices.ContainsFunc(j.changed(), func(other string) bool { return !differsInFormOnly(j.base, j.Files(), other) }) {
			j.restoreSome(j.base, []string{name})
			j.writeAfresh(name, "")
		}
	}
	j.finishAttempt(paths)
}

// isToUse reports whether a script has a function that the request names, and that a new file does not use itself.
func (j *job) isToUse(script, created string) bool {
	return slices.Contains(j.fresh, created) && !slices.Contains(j.named, script) && slices.Contains(j.defining(j.withoutPaths(j.request.text)), script) &&
		!slices.Contains(j.project.Imports(j.file(created)), script)
}

// finishAttempt takes back what an attempt should not have changed, and has what it lacks written.
func (j *job) finishAttempt(paths []string) {
	j.finishRemoval(paths)
	j.dropUnused(paths)
	j.deleteUnimported()
	j.shareDefinitions()
	j.supplyImports()
	j.dropStrayChanges(paths)
	j.dropSecondCopies(paths)
	j.dropIdleChanges()
	j.takeOutInstead()
	j.supply()
	j.useNamedValues()
	j.replaceElsewhere()
	j.changeMentions()
	j.repeatElsewhere()
	j.repeatRemoval()
	j.repeatInSpokenOf()
}

// gained lists what a file defines now and did not at the start.
func (j *job) gained(name string) []string {
	before, _ := j.project.File(name)
	return slices.DeleteFunc(j.file(name).Defines, func(defined string) bool { return slices.Contains(before.Defines, defined) })
}

// addedWords lists the words that a file has more often than at the start.
func (j *job) addedWords(name string) []string {
	before, _ := j.project.File(name)
	now, _ := j.text(name)
	return repomap.AddedWords(before.Text, now)
}

// dropSecondCopies takes back a file that the request does not name, if it has only gained what a named one has gained too.
func (j *job) dropSecondCopies(paths []string) {
	named := slices.Concat(j.named, j.fresh)
	var wanted []string
	for _, name := range named {
		wanted = append(wanted, j.gained(name)...)
	}
	j.restoreSome(j.base, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		own := j.gained(name)
		return slices.Contains(named, name) || len(own) == 0 || slices.ContainsFunc(own, func(defined string) bool { return !slices.Contains(wanted, defined) })
	}))
}

// dropStrayChanges takes back a change whose new words are neither the request's nor another changed file's.
// A model that is asked for a file which needs no change makes one up.
func (j *job) dropStrayChanges(paths []string) {
	added := map[string][]string{}
	for _, name := range j.changed() {
		own := repomap.AddedWords("", name) // whatever is written there has these
		added[name] = slices.DeleteFunc(j.addedWords(name), func(word string) bool { return slices.Contains(own, word) })
	}
	asked := repomap.AddedWords("", j.request.text)
	shares := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
	}
	anchors := slices.DeleteFunc(j.changed(), func(name string) bool { return !shares(added[name], asked) && !j.hasGainedValue(name) })
	j.restoreSome(j.base, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return len(anchors) == 0 || len(added[name]) == 0 || slices.Contains(slices.Concat(j.named, anchors), name) || j.start.Version(name) == "" ||
			slices.ContainsFunc(anchors, func(anchor string) bool { return shares(added[name], added[anchor]) })
	}))
}

// hasGainedValue reports whether a file has a number of the request's, of more than one digit, more often than at the start.
func (j *job) hasGainedValue(name string) bool {
	before, _ := j.project.File(name)
	return slices.ContainsFunc(dottedNumber().FindAllString(j.request.text, -1), func(value string) bool {
		return len(value) > 1 && strings.Count(j.file(name).Text, value) > strings.Count(before.Text, value)
	})
}

var dottedNumber = pattern.Lazy(`\d+(?:\.\d+)*`)

// changed lists the files that differ from the start through this job.
func (j *job) changed() []string {
	now := j.Files()
	return slices.DeleteFunc(repomap.Unique(j.touched), func(name string) bool { return now.Version(name) == j.start.Version(name) })
}
