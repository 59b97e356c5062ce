package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/storage/vfs"
)

const (
	mostRetries = 4
	// resampling is the temperature of an attempt that must differ from the last.
	resampling = 0.7
)

// retry hands the failure back, has single parts corrected, and samples a new attempt from the files and the thread as they were at origin.
// A try is kept only if it is better. If even the best leaves something broken, nothing is kept.
func (j *job) retry(best outcome, c checks, origin thread) outcome {
	startOver := func() {
		j.restore(j.base)
		j.goBack(origin) // or the model would copy its own attempt
	}
	wasCopy := len(j.changed()) == 0 || j.pressed
	// A change of one line takes the attempt's place, so that must have brought in nothing that was asked for.
	isOnlyARepair := j.wordsMet() == 0 && !slices.ContainsFunc(j.changed(), func(name string) bool { return len(j.gained(name)) > 0 })
	for _, definitions := range j.suspectDefinitions() {
		if j.uses(Mutate) && best.failure != "" && (!best.breaks || c.failedBefore()) && best.gains == 0 && (isOnlyARepair || len(c.examples) > 0) {
			best = j.mutate(best, c, definitions)
		}
		if j.uses(Afresh) && j.assertion != "" && best.failure != "" && best.gains == 0 && (len(j.changed()) == 0 || isOnlyARepair && len(c.examples) == 0) {
			best = j.fillBlanks(best, c, definitions)
		}
	}
	if j.uses(Afresh) {
		best = j.fillExample(best, c)
	}
	afresh := func(paths ...string) func() {
		return func() {
			startOver()
			for _, name := range paths {
				j.writeAfresh(name, j.failingTest()+j.singularHint(name))
			}
			j.finishAttempt(paths)
		}
	}
	if len(j.changed()) == 0 && j.uses(Afresh) {
		best = j.keepBetter(best, c, j.takeOut)
	}
	if len(j.changed()) == 0 && j.uses(Afresh) {
		j.goBack(origin)
		for name := range j.afreshTargets() {
			if best = j.keepBetter(best, c, afresh(name)); len(j.changed()) > 0 {
				break
			}
		}
	}
	if j.uses(Afresh) && j.assertion == "" && len(j.changed()) == 0 {
		best = j.fillBlanks(best, c, repomap.Unique(j.called))
	}
	for try := 0; try < mostRetries && best.failure != "" && j.err == nil; try++ {
		changed := j.changed()
		if try > 0 && len(changed) == 0 && !c.failedBefore() {
			break // with no check, any change would count
		}
		best = j.keepBetter(best, c, func() {
			switch seeksFault := len(changed) == 0 || c.failedBefore(); {
			case try == 0 && len(changed) > 0:
				j.repair(best)
			case best.breaks && try == 1:
				j.temperature = resampling
				j.repair(best)
			case seeksFault && (try != 2 || best.gains > 0):
				if best.gains == 0 { // half of a repair is built on
					startOver()
				}
				j.correct(j.suspectFiles(best, c))
			case try < mostRetries-1 && j.fileToResample(best) == "":
				startOver()
				j.temperature = resampling
				j.show(slices.DeleteFunc(slices.Clone(best.paths), func(name string) bool { return !repomap.IsTest(name) })...)
				j.attempt(phrased("avoid", "failure", best.failure))
			}
		})
		if isEdit := !slices.ContainsFunc(changed, func(name string) bool { return j.base.Version(name) == "" }); try == 0 && len(changed) > 0 && isEdit && best.gains == 0 && j.uses(Afresh) {
			best = j.keepBetter(best, c, afresh(changed...))
		}
		if try == 1 { // a model calls any test stale, so two tries come first
			best = j.updateStaleTest(best, c)
		}
	}
	best = j.resample(best, c)
	if best.breaks {
		j.restore(j.base)
	}
	if wasCopy && best.failure == "" && best.gains == 0 && !j.tookOut {
		best.remarks = append(best.remarks, "At first the model found nothing to change, so read what it did.")
	}
	return best
}

// suspectDefinitions gives what a failing check runs: first in the files that the model has chosen, and then in the others.
// A change in the wrong place can pass a check by chance.
func (j *job) suspectDefinitions() [][]string {
	var chosen, others []string
	for _, name := range repomap.Unique(j.called) {
		if slices.Contains(slices.Concat(j.copied, j.touched), j.project.Definers(name)[0]) {
			chosen = append(chosen, name)
		} else {
			others = append(others, name)
		}
	}
	return slices.DeleteFunc([][]string{chosen, others}, func(names []string) bool { return names == nil })
}

// keepBetter makes another try, if the best so far has failed. It takes that back unless it is better.
func (j *job) keepBetter(best outcome, c checks, try func()) outcome {
	if best.failure == "" {
		return best
	}
	files, thread, changed, met := j.Files(), j.mark(), j.changed(), j.wordsMet()
	if try(); len(changed) == 0 {
		j.dropIdleChanges()
	}
	next := best
	if differsInCode(files, j.Files()) && differsInCode(j.base, j.Files()) && (len(changed) > 0 || !j.addsUnaskedExport()) && !j.listsResults(c.examples) {
		next = j.verify(c)
	}
	// A check that passed at the start is easily passed again by taking back what was asked for.
	keepsChange := j.wordsMet() >= met && slices.ContainsFunc(j.changed(), func(name string) bool { return slices.Contains(changed, name) })
	isNoBetterThanNothing := len(changed) == 0 && next.failure != "" && next.gains == 0
	if isNoBetterThanNothing && next.faults < noChangeFault {
		j.obstacle = "no attempt passed the checks. In the last, " + next.failure
	}
	if next.faults < best.faults && !isNoBetterThanNothing && (keepsChange || len(changed) == 0 || len(next.passed) > len(best.passed) && best.faults >= exampleFault || c.failing > 0) {
		return next
	}
	j.restore(files)
	j.goBack(thread)
	return best
}

func differsInCode(before, after vfs.Tree) bool {
	return slices.ContainsFunc(vfs.Changed(before, after), func(d vfs.Difference) bool { return !differsInFormOnly(before, after, d.Path) })
}

// addsUnaskedExport reports whether a module has gained an export that nothing speaks of. A model that is pressed to change the wrong file adds one.
func (j *job) addsUnaskedExport() bool {
	return slices.ContainsFunc(j.changed(), func(name string) bool {
		before, wasThere := j.project.File(name)
		file := j.file(name)
		return wasThere && repomap.IsScript(name) && slices.ContainsFunc(j.gained(name), func(gained string) bool {
			return slices.Contains(repomap.Exports(file), gained) && !hasWord(j.complaint, gained) && !j.isUsed(gained) &&
				!repomap.HasAny(j.request.text, repomap.OwnWords(gained, before.Text)) && !hasWord(j.restated(), gained)
		})
	})
}

// differsInFormOnly reports whether a script or a style sheet differs only in comments, spacing or semicolons. A model that is pressed for a change, and sees none, adds those.
func differsInFormOnly(before, after vfs.Tree, name string) bool {
	code := func(tree vfs.Tree) []string {
		text, _ := textOf(tree, name)
		if repomap.IsStyle(name) {
			return strings.Fields(styleComment().ReplaceAllString(text, ""))
		}
		return codeWords(text)
	}
	return (repomap.IsScript(name) || repomap.IsStyle(name)) && slices.Equal(code(before), code(after))
}

// failingTest says how a test fails, or is "". "The tests fail" does not say what is wanted.
func (j *job) failingTest() string {
	if j.assertion == "" {
		return ""
	}
	return phrased("failing test", "failure", fenced("", j.assertion+"\n"+j.complaint))
}

// wordsMet counts the request's names and numbers that the change has brought into the files.
func (j *job) wordsMet() (count int) {
	for _, word := range repomap.Names(j.request.text) {
		isValue := repomap.LooksLikeCode(word) || strings.ContainsAny(word, "0123456789")
		if isValue && slices.ContainsFunc(j.changed(), func(name string) bool {
			before, _ := j.project.File(name)
			now, _ := j.text(name)
			if repomap.IsScript(name) {
				before.Text, now = withoutComments(before.Text), withoutComments(now)
			}
			return strings.Count(now, word) > strings.Count(before.Text, word)
		}) {
			count++
		}
	}
	return count
}

// updateStaleTest has a test written again that passed before, if the model finds that it only holds to what the user wanted changed.
func (j *job) updateStaleTest(o outcome, c checks) outcome {
	if o.faults >= exampleFault || c.failing > 0 || len(o.paths) == 0 || !repomap.IsTest(o.paths[0]) || slices.Contains(j.touched, o.paths[0]) {
		return o
	}
	if j.show(o.paths[0]); !j.confirms(phrased("stale test", "failure", o.failure)) {
		return o
	}
	files := j.Files()
	j.write(o.paths[0], phrased("update test", "failure", o.failure))
	if updated := j.verify(c); updated.failure == "" {
		return updated
	}
	j.restore(files)
	return o
}
