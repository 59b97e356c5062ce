package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

const mostSamples, plainSamplesFrom = 5, 2

// resample has one file of code written anew a few times, at a higher temperature, until the checks pass. The model is told what must hold,
// but is not shown its own attempt, which it would copy. The samples start alike, so the server reads the file only once.
func (j *job) resample(best outcome, c checks) outcome {
	if best.failure == "" {
		return best
	}
	name, hint := j.fileToResample(best), j.requirement(best)
	for n := 0; n < mostSamples && name != "" && best.failure != "" && j.err == nil; n++ {
		best = j.keepBetter(best, c, func() {
			files := j.Files()
			if n >= plainSamplesFrom && j.writeFromExamples(name, best.example, c.examples) {
				return
			}
			j.restoreSome(j.base, []string{name})
			j.temperature = resampling
			if j.writeCode(name, hint); differsInFormOnly(j.base, j.Files(), name) || j.base.Version(name) == j.Files().Version(name) {
				j.restore(files) // a copy would pass the old tests
				return
			}
			j.supplyImports()
		})
	}
	return best
}

// writeFromExamples has a new function that fails an example written from its examples alone, and reports whether it asked.
// With the request and the project before it, the model makes the same mistake in most samples.
func (j *job) writeFromExamples(name string, failed *example, all []*example) bool {
	if failed == nil || len(j.project.Definers(failed.name)) > 0 {
		return false
	}
	before := j.file(name).Text
	parameters, found := parametersOf(before, failed.name)
	if !found || len(importedBy(before)) > 0 {
		return false // it may need what the project has
	}
	var lines []string
	for _, e := range all {
		if e.name == failed.name && e.expected != "" {
			lines = append(lines, e.call+" returns "+e.expected)
		}
	}
	defer j.goBack(j.mark())
	j.thread, j.temperature = thread{}, resampling
	answer, _ := j.ask(question{
		text:  phrased("from examples", "name", failed.name, "parameters", parameters, "examples", strings.Join(lines, "\n")),
		plain: true, maxTokens: 300, enough: func(text string) bool { return strings.Contains(text, "\n}\n") },
	})
	code, _, _ := firstBlock(answer+"\n"+fence, false)
	if definition := definitionOf(code, failed.name); definition != "" {
		j.saveText(name, before, spliced(before, definition))
	}
	return true
}

// listsResults reports whether the changed code has the number and the result of each of three or more examples written out. Pressed to pass them, a model makes a table of them.
func (j *job) listsResults(examples []*example) bool {
	return len(examples) > 2 && !slices.ContainsFunc(examples, func(e *example) bool {
		code, argument := withoutComments(j.file(j.exporterOf(e.name)).Text), bare(e.call[len(e.name)+1:len(e.call)-1])
		return !hasWord(code, bare(e.expected)) || !hasWord(code, argument) || !isNumber(argument)
	})
}

// fileToResample gives the short file of code that a failure points to, or else the last that the model has written or copied. It is "" if no check could tell a better sample.
func (j *job) fileToResample(failed outcome) string {
	if !j.uses(Resample) || j.byCode {
		return ""
	}
	written := j.changed()
	if len(written) == 0 && j.assertion != "" {
		written = j.copied[:min(len(j.copied), 1)]
	}
	written = slices.DeleteFunc(slices.Clone(written), func(name string) bool {
		return !j.holdsLogic(name) || !isShort(j.file(name).Text) || slices.Contains(j.shared, name)
	})
	if at := slices.IndexFunc(written, func(name string) bool { return slices.Contains(failed.paths, name) }); at >= 0 {
		return written[at]
	}
	if len(written) == 0 {
		return ""
	}
	return written[len(written)-1]
}

// requirement words a failure as what the next sample must meet. A test that failed from the start is told in any case.
func (j *job) requirement(failed outcome) string {
	switch {
	case failed.example != nil:
		return phrased("must give", "call", failed.example.call, "value", failed.example.expected)
	case j.assertion != "" || len(j.changed()) == 0:
		return ""
	case len(failed.paths) > 0 && repomap.IsTest(failed.paths[0]):
		if test := j.lineOf(failed.failure); test != "" {
			return phrased("must pass", "test", fenced("", test))
		}
	}
	return phrased("avoid", "failure", failed.failure)
}
