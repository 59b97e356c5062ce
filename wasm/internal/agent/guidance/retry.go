package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/patch"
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
	// A hidden line takes the attempt's place, so that must have brought in nothing that was asked for.
	isOnlyARepair := j.assertion != "" && len(c.examples) == 0 && j.wordsMet() == 0 && !slices.ContainsFunc(j.changed(), func(name string) bool { return len(j.gained(name)) > 0 })
	if best.failure != "" && best.gains == 0 && (len(j.changed()) == 0 || isOnlyARepair) {
		best = j.fillBlanks(best, c)
	}
	for try := 0; try < mostRetries && best.failure != "" && j.err == nil; try++ {
		files, thread, changed, met := j.Files(), j.mark(), j.changed(), j.wordsMet()
		switch seeksFault := len(changed) == 0 || c.failedBefore(); {
		case try == 0 && (len(changed) > 0 || !c.failedBefore()):
			j.repair(best)
		case best.breaks && try == 1:
			j.temperature = resampling
			j.repair(best)
		case seeksFault && (try != 2 || best.gains > 0):
			if best.gains == 0 { // half of a repair is built on
				startOver()
			}
			j.correct(j.suspectFiles(best, c))
		case try < mostRetries-1:
			startOver()
			j.temperature = resampling
			j.show(slices.DeleteFunc(slices.Clone(best.paths), func(name string) bool { return !repomap.IsTest(name) })...)
			j.attempt(phrased("avoid", "failure", best.failure))
		}
		next := best
		if len(vfs.Changed(files, j.Files())) > 0 {
			next = j.verify(c)
		}
		// A check that passed at the start is easily passed again by taking back what was asked for.
		keepsChange := j.wordsMet() >= met && slices.ContainsFunc(j.changed(), func(name string) bool { return slices.Contains(changed, name) })
		isNoBetterThanNothing := len(changed) == 0 && c.failedBefore() && next.failure != "" && next.gains == 0
		if isNoBetterThanNothing && next.faults < noChangeFault {
			j.obstacle = "no attempt passed the checks. In the last, " + next.failure
		}
		if next.faults < best.faults && !isNoBetterThanNothing && (keepsChange || len(changed) == 0 || len(next.passed) > len(best.passed) && best.faults >= exampleFault || c.failing > 0) {
			best = next
		} else {
			j.restore(files)
			j.goBack(thread)
		}
		if try == 1 { // a model calls any test stale, so two tries come first
			best = j.updateStaleTest(best, c)
		}
	}
	if best.breaks {
		j.restore(j.base)
	}
	return best
}

// wordsMet counts the request's names and numbers that the change has brought into the files.
func (j *job) wordsMet() (count int) {
	for _, word := range repomap.Names(j.request.text) {
		isValue := repomap.LooksLikeCode(word) || strings.ContainsAny(word, "0123456789")
		if isValue && slices.ContainsFunc(j.changed(), func(name string) bool {
			before, _ := j.project.File(name)
			now, _ := j.text(name)
			return strings.Count(now, word) > strings.Count(before.Text, word)
		}) {
			count++
		}
	}
	return count
}

// suspectFiles lists where a fault may lie. With no check to tell a wrong guess from a right one, the model's own choice is tried first.
func (j *job) suspectFiles(failed outcome, c checks) []string {
	if c.pageErrors != "" && len(j.corrected) < 2 {
		return j.pageSuspects(c.page, c.pageErrors)[:1]
	}
	if len(j.tried) > 0 && len(j.named) == 0 {
		return j.tried
	}
	if !c.failedBefore() && len(j.corrected) == 0 && len(j.copied) > 0 {
		return j.copied
	}
	return slices.DeleteFunc(slices.Concat(j.copied, failed.paths, j.inView), func(name string) bool {
		return !slices.Contains(j.copied, name) && (repomap.IsTest(name) || !isProgram(name))
	})
}

// correct has the likeliest part of some files written again that has not been yet. It is shown by itself and
// called wrong, since a model that is asked for a whole file copies the fault.
func (j *job) correct(paths []string) {
	var owners, texts []string
	var parts []repomap.Block
	for _, name := range repomap.Unique(paths) {
		lines := repomap.Lines(j.file(name).Text)
		for _, part := range repomap.Parts(lines, partLines) {
			if j.mayShow(name) && slices.ContainsFunc(repomap.Blocks(lines[part.Start:part.End]), func(b repomap.Block) bool { return !isImport(b) }) {
				owners, parts, texts = append(owners, name), append(parts, part), append(texts, part.Text(lines))
			}
		}
	}
	if len(parts) == 0 {
		return
	}
	scores := repomap.Scores(j.request.text+"\n"+j.assertion, texts)
	for i, text := range texts {
		if hasWord(j.assertion, parts[i].Name) {
			scores[i]++
		} else if slices.Contains(j.called, parts[i].Name) {
			scores[i] += 0.6
		}
		if slices.Contains(j.corrected, text) {
			scores[i] -= 1.5
		}
	}
	at := slices.Index(scores, slices.Max(scores))
	if slices.Contains(j.corrected, texts[at]) {
		j.temperature = resampling
	}
	j.corrected = append(j.corrected, texts[at])
	hint := ""
	if j.assertion != "" { // "the tests fail" does not say what is wanted
		hint = phrased("failing test", "failure", fenced("", j.assertion+"\n"+j.complaint))
	}
	j.rewritePart("correct part", owners[at], j.file(owners[at]).Text, parts[at], hint)
	j.supplyImports()
}

// repair lets the model answer a failure in its own way, since a whole file tempts it to copy the fault.
// Definitions that it gives are put in their places. Failing that, it picks a file and writes that again.
func (j *job) repair(failed outcome) {
	suspects := slices.Concat(failed.paths, j.changed(), []string{j.focus}, j.inView)
	if failed.breaks {
		suspects = failed.paths
	}
	suspects = slices.DeleteFunc(repomap.Unique(suspects), func(name string) bool {
		return !j.exists(name) || repomap.IsTest(name) && !slices.Contains(j.touched, name) && !failed.breaks
	})
	if len(suspects) == 0 {
		return
	}
	j.show(suspects[:min(len(suspects), 2)]...)
	hint := phrased("avoid", "failure", failed.failure)
	if !failed.breaks && slices.ContainsFunc(suspects, repomap.IsCode) {
		answer, stop := j.ask(question{
			text:   phrased("failed", "failure", hint, "request", j.restated()),
			showAs: llm.Delta{Type: llm.TextDelta}, enough: goesOnAfterBlock,
		})
		code, rest, closed := firstBlock(answer, false)
		if j.narration = strings.TrimSuffix(answer, rest); stop == llm.StopEnd && closed && j.splice(suspects, code) {
			j.supplyImports()
			return
		}
		if len(repomap.Definitions(code)) > 0 {
			return // it has sent the same again, and would once more
		}
	}
	if name := j.choose(phrased("repair file"), suspects...); name != "" {
		j.write(name, hint)
	}
}

// splice puts code into the first of some files that it is the whole of, or that has one of its definitions, and reports whether that changed it.
func (j *job) splice(paths []string, code string) bool {
	for _, name := range paths {
		before, _ := j.text(name)
		if j.mayShow(name) && isShort(before) && hasSameEnds(code, before) && j.omitted(name, before, j.mended(name, before, code)) == "" {
			return j.saveText(name, before, j.mended(name, before, code))
		}
		known := slices.Concat(repomap.Definitions(before), repomap.Methods(before))
		if j.mayShow(name) && repomap.IsCode(name) && slices.ContainsFunc(repomap.Definitions(atMargin(repomap.Lines(code))), func(d string) bool { return slices.Contains(known, d) }) {
			after := j.withImports(name, before, patch.Retyped(before, spliced(before, j.withoutOthers(name, code))))
			if j.omitted(name, before, after) == "" && j.saveText(name, before, after) {
				return true
			}
		}
	}
	return false
}

// withoutOthers drops the definitions that belong to other files.
func (j *job) withoutOthers(name, code string) string {
	lines := repomap.Lines(code)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		if owners := j.project.Definers(b.Name); len(owners) > 0 && !slices.Contains(owners, name) || isImport(b) && strings.Contains(b.Head, "/"+repomap.Stem(name)+".") {
			lines = slices.Delete(lines, b.Start, b.End)
		}
	}
	return strings.Join(lines, "")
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
