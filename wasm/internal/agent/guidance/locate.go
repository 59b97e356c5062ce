package guidance

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// locate corrects a doubtful choice of files by asking for code and not for a path. Asked for a path, a small model takes the one
// that sounds most like the request, which often holds only the data. It can still quote the line or name the function.
// It returns the file of code that is meant, or "".
func (j *job) locate(proposed []string) string {
	if !j.uses(Locate) || len(proposed) == 0 || repomap.IsStyle(proposed[0]) || repomap.HasExtension(proposed[0], "md txt") ||
		slices.ContainsFunc(proposed, func(name string) bool { return repomap.IsTest(name) || !j.exists(name) }) {
		return ""
	}
	inView := slices.DeleteFunc(slices.Clone(j.inView), func(name string) bool { return !j.holdsLogic(name) })
	switch {
	case len(inView) == 0:
		return ""
	case !j.holdsLogic(proposed[0]):
		if j.request.followsChange && slices.Contains(j.request.recent, proposed[0]) || isExportList(j.file(proposed[0])) || j.isSettingsSpokenOf(proposed[0]) {
			return ""
		}
		if name := j.holderOfLine(); slices.Contains(inView, name) || isPage(proposed[0]) && repomap.IsScript(name) && slices.Contains(proposed, name) {
			j.quotedFrom = name
			return name
		}
		if j.isLastScript() && slices.Contains(inView, j.request.recent[0]) && slices.ContainsFunc(proposed, j.holdsLogic) && j.holderOfFunction(inView) == j.request.recent[0] {
			return j.request.recent[0]
		}
	case !repomap.IsScript(proposed[0]): // in other languages, nothing supplies a second file that is dropped
		return ""
	case !slices.Contains(inView, proposed[0]) || slices.ContainsFunc(proposed[1:], j.holdsLogic) || j.isLastScript() && !slices.Contains(j.request.recent, proposed[0]):
		if len(proposed) > 1 && len(proposed) <= mostGuessed && !slices.Contains(inView, proposed[0]) {
			j.show(proposed[0]) // or it would name a function that it has seen in another
		}
		name := j.holderOfFunction(slices.Concat(proposed, inView))
		if !j.request.followsChange || slices.Contains(j.request.recent, name) {
			return name
		}
		// A follow-up says too little to lead away from the model's choice, least of all if that is the last change.
		if at := slices.IndexFunc(proposed, func(path string) bool { return slices.Contains(j.request.recent, path) && j.holdsLogic(path) }); at >= 0 && name != "" {
			return proposed[at]
		}
		if slices.Contains(proposed, name) {
			return name
		}
	}
	return ""
}

// isSettingsSpokenOf reports whether a file of settings lies in a folder whose name is a word of the request.
func (j *job) isSettingsSpokenOf(name string) bool {
	return repomap.HasExtension(name, "json yaml yml toml ini") && !j.isData(name) && hasWord(strings.ToLower(j.request.text), path.Base(path.Dir(name))) && path.Dir(name) != "."
}

// holdsLogic is false of tests, and of a module that holds only settings, records or exports.
func (j *job) holdsLogic(name string) bool {
	if !repomap.IsCode(name) || repomap.IsTest(name) || !j.exists(name) {
		return false
	}
	file := j.file(name)
	return !isSettings(file) && !isExportList(file)
}

// isExportList reports whether a module only passes on what others export. No line of it shows that one is missing.
func isExportList(file repomap.File) bool {
	return repomap.IsScript(file.Path) && len(file.Defines) == 0 && !strings.Contains(withoutComments(file.Text), "(")
}

// holderOfLine asks for the line that must change, and gives the one file in view that has it, or "".
func (j *job) holderOfLine() string {
	const shortest = 8
	for line := range strings.Lines(j.askApart(question{text: phrased("line to change", "request", j.restated()), maxTokens: 32})) {
		line = strings.Trim(line, "`\" \t\n")
		if len(line) < shortest || slices.Contains(j.listed, line) {
			continue
		}
		holders := slices.DeleteFunc(slices.Clone(j.inView), func(name string) bool {
			text, _ := j.text(name)
			if objectLiteral().MatchString(line) { // it may be the record as it is to become
				return !strings.Contains(literal().ReplaceAllString(text, ""), literal().ReplaceAllString(line, ""))
			}
			return !strings.Contains(text, line)
		})
		if len(holders) == 1 {
			return holders[0]
		}
	}
	return ""
}

// holderOfFunction asks for the function that does the work. It gives the first of some files that defines it, or the only other one, or "".
func (j *job) holderOfFunction(likely []string) string {
	answer := j.askApart(question{text: phrased("function to change", "request", j.restated()), maxTokens: 12})
	names := repomap.Names(answer)
	if len(names) > 1 { // it is a sentence
		names = repomap.CodeNames(answer)
	}
	for _, name := range names {
		owners := slices.DeleteFunc(j.project.Owners(name), func(owner string) bool { return !j.holdsLogic(owner) })
		if at := slices.IndexFunc(likely, func(path string) bool { return slices.Contains(owners, path) }); at >= 0 {
			return likely[at]
		}
		if len(owners) == 1 {
			return owners[0]
		}
	}
	return ""
}

// beside keeps those of some files that may have to change with a located one: documents, style sheets and settings, but no other code, page or records.
// What code and pages then lack is supplied.
func (j *job) beside(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		isSetting := repomap.HasExtension(name, "json yaml yml toml ini") && !j.isData(name) || repomap.IsCode(name) && !j.holdsLogic(name) && !objectLiteral().MatchString(j.file(name).Text)
		return !repomap.HasExtension(name, "md") && !repomap.IsStyle(name) && (!isSetting || !j.isSpokenOf(name))
	})
}
