package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/patch"
)

// suspectFiles lists where a fault may lie. With no check to tell a wrong guess from a right one, the model's own choice is tried first.
func (j *job) suspectFiles(failed outcome, c checks) []string {
	if j.onlyWantsTest() {
		return j.changed()
	}
	if c.pageErrors != "" && len(j.corrected) < 2 {
		return j.pageSuspects(c.page, c.pageErrors)[:1]
	}
	if len(j.tried) > 0 && len(j.named) == 0 {
		return j.tried
	}
	if defining := j.defining(j.request.text); !c.failedBefore() && len(defining) > 0 {
		return defining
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
	j.rewritePart("correct part", owners[at], j.file(owners[at]).Text, parts[at], j.failingTest())
	j.supplyImports()
}

// repair lets the model answer a failure in its own way, since a whole file tempts it to copy the fault.
// Definitions that it gives are put in their places. Failing that, it picks a file and writes that again.
func (j *job) repair(failed outcome) {
	suspects := slices.Concat(failed.paths, j.changed(), []string{j.focus}, j.inView)
	if failed.breaks {
		suspects = failed.paths
	} else if j.onlyWantsTest() {
		suspects = j.changed()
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
		if j.mayShow(name) && isShort(before) && hasSameEnds(code, before) && !slices.ContainsFunc(repomap.Definitions(before), func(d string) bool { return !hasWord(code, d) }) {
			if after := j.mended(name, before, code); j.omitted(name, before, after) == "" {
				return j.saveText(name, before, after)
			}
		}
		known := slices.Concat(repomap.Definitions(before), repomap.Methods(before))
		if j.mayShow(name) && repomap.IsCode(name) && slices.ContainsFunc(repomap.Definitions(atMargin(repomap.Lines(code))), func(d string) bool { return slices.Contains(known, d) }) {
			after := j.mendedScript(name, before, patch.Retyped(before, spliced(before, j.withoutOthers(name, code))))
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

// onlyWantsTest reports whether the request is for a new test, and no code has changed with it. The code is then not made to fit what the model has written.
func (j *job) onlyWantsTest() bool {
	return len(j.fresh) == 1 && repomap.IsTest(j.fresh[0]) && !slices.ContainsFunc(j.changed(), func(name string) bool { return name != j.fresh[0] })
}
