package guidance

import (
	"iter"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// mostAfresh is how many files are tried, one after another, when an attempt has changed nothing.
const mostAfresh = 3

// writeAfresh asks for a file in a thread of its own, with only the files that it works with, and lets the model talk.
// A thread of terse answers leads a small model to copy. This costs the server's cache, so it is kept for when that has failed.
func (j *job) writeAfresh(name, hint string) {
	j.show(name)
	if !j.mayShow(name) {
		return
	}
	defer j.goBack(j.mark())
	if before, _ := j.text(name); isShort(before) && j.uses(Isolate) && !slices.Contains(j.explained, name) {
		j.temperature = 0
		j.explainWhole(name, hint)
		return
	}
	j.thread, j.temperature = thread{}, 0
	for _, other := range j.neighbours(name) {
		j.tellText(other)
	}
	switch before, _ := j.text(name); {
	case isShort(before):
		j.tellText(name)
		j.writeWhole("update", name, before, hint)
	case repomap.IsScript(name):
		lines := repomap.Lines(before)
		j.tell(excerpt(name, lines, j.withCallees(name, lines)))
		if code, ok := j.draft("update parts", name, "", hint); ok {
			j.splice([]string{name}, j.withoutUnseen(before, code))
		}
	default:
		j.writePart(name, hint)
	}
}

// neighbours lists up to two short files in view that a file imports or is imported by, or that have just changed.
func (j *job) neighbours(name string) []string {
	paths := repomap.Unique(slices.Concat(j.changed(), j.project.Imports(j.file(name)), j.project.Importers(name)))
	paths = slices.DeleteFunc(paths, func(other string) bool {
		text, _ := j.text(other)
		return other == name || !j.mayShow(other) || !isShort(text) || repomap.IsTest(other)
	})
	return paths[:min(len(paths), 2)]
}

// withCallees lists the likeliest part of a long file, and then those that it calls.
func (j *job) withCallees(name string, lines []string) []repomap.Block {
	parts := j.likelyParts(name, lines)
	called := slices.DeleteFunc(slices.Clone(parts[1:]), func(part repomap.Block) bool {
		return part.Name == "" || !strings.Contains(parts[0].Text(lines), part.Name+"(")
	})
	return append(parts[:1], called...)
}

// afreshTargets yields where to look once the model has changed nothing: the file that it has copied, and then others, since a copy
// often means the wrong file. Those are what a failing check runs, what the last request changed, what a script with a symptom calls, and the model's second choice.
func (j *job) afreshTargets() iter.Seq[string] {
	return func(yield func(string) bool) {
		var done []string
		offer := func(paths []string) bool {
			for _, name := range paths {
				if slices.Contains(done, name) || j.isOnlyRead(name) || j.isData(name) && !slices.Contains(j.copied, name) || repomap.IsTest(name) && !slices.Contains(j.copied, name) {
					continue
				}
				if done = append(done, name); !yield(name) || len(done) == mostAfresh {
					return false
				}
			}
			return true
		}
		copied := slices.Clone(j.copied)
		if len(copied) == 0 || !offer(slices.Concat(copied, j.tried)) || len(j.named) > 0 && !repomap.IsCode(copied[0]) {
			return
		}
		if len(j.named) == 0 && !offer(j.request.recent[:min(len(j.request.recent), 1)]) {
			return
		}
		isCalled := func(name string) bool { return j.holdsLogic(name) && j.isSymptom() && !j.request.followsChange }
		if !offer(slices.DeleteFunc(j.project.Imports(j.file(copied[0])), func(name string) bool { return !isCalled(name) })) {
			return
		}
		others, _ := j.askForPaths(phrased("which else", "request", j.restated(), "paths", strings.Join(done, " and ")))
		others = slices.DeleteFunc(others, func(name string) bool {
			return slices.Contains(done, name) || !isProgram(name) || j.isLastScript() && j.request.recent[0] == copied[0] && !slices.Contains(j.inView, name)
		})
		shownImporters := slices.DeleteFunc(j.project.Importers(copied[0]), func(other string) bool { return !j.mayShow(other) })
		offer(slices.Concat(others[:min(len(others), 1)], shownImporters, j.project.Imports(j.file(copied[0]))))
	}
}
