package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var arrowFunction = pattern.Lazy(`^[^=]+= (?:async )?\([^()]*\) =>`)

// dropIdleChanges takes back a change of a script that alters nothing of what runs, and counts it as a copy.
// A model that does not see what to change adds a comment or a function that nothing uses, or sorts the imports.
func (j *job) dropIdleChanges() {
	for _, name := range j.changed() {
		if j.uses(Afresh) && j.isIdle(name) {
			j.restoreSome(j.base, []string{name})
			j.copied = append(j.copied, name)
		}
	}
}

func (j *job) isIdle(name string) bool {
	before, wasThere := j.project.File(name)
	if !wasThere || !repomap.IsScript(name) || repomap.IsTest(name) || j.byCode {
		return false
	}
	if differsInFormOnly(j.start, j.Files(), name) {
		return j.isBugReport() && !j.means("about form")
	}
	now := j.file(name).Text
	rest := j.withoutUnused(name)
	if !slices.Equal(wordsBelowImports(before.Text), wordsBelowImports(rest)) {
		return false
	}
	if rest == now {
		return hasSameImports(before.Text, now) && !repomap.HasAny(j.request.text, []string{"import", "imports"})
	}
	// A function that nothing calls yet may be just what was wanted.
	wantsOtherResult := j.request.followsChange && literal().MatchString(j.request.text)
	return j.isSymptom() && (wantsOtherResult || j.isBugReport()) && !j.means("new function")
}

// withoutUnused drops a script's new functions of which nothing else speaks: no code, no request and no failing test.
func (j *job) withoutUnused(name string) string {
	lines, gained := repomap.Lines(j.file(name).Text), j.gained(name)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		if !slices.Contains(gained, b.Name) || !parameterList().MatchString(b.Head) || strings.Contains(b.Head, "=") && !arrowFunction().MatchString(b.Head) {
			continue
		}
		rest := slices.Delete(slices.Clone(lines), b.Start, b.End)
		elsewhere := withoutComments(strings.Join(rest, "")) + j.restated() + j.complaint + j.assertion
		if !hasWord(elsewhere, b.Name) && !j.isUsed(b.Name) && !slices.ContainsFunc(j.changed(), func(other string) bool { return other != name && hasWord(j.file(other).Text, b.Name) }) {
			lines = rest
		}
	}
	return strings.Join(lines, "")
}

func wordsBelowImports(text string) []string {
	for _, statement := range importsOf(text) {
		text = strings.Replace(text, statement, "", 1)
	}
	return codeWords(text)
}

// hasSameImports reports whether two modules import the same names from the same paths, in whatever order and quotes.
func hasSameImports(a, b string) bool {
	entries := func(text string) (all []string) {
		for _, statement := range importsOf(text) {
			match := namedImports().FindStringSubmatch(statement)
			if match == nil || !strings.HasPrefix(statement, "import "+match[0]) {
				all = append(all, statement)
				continue
			}
			for entry := range strings.SplitSeq(match[1], ",") {
				all = append(all, strings.TrimSpace(entry)+" from "+match[2])
			}
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(entries(a), entries(b))
}
