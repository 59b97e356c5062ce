package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// takeOutLogging removes by code the calls of the console that the request names and the model has begun to remove. It misses files, and takes other lines with them.
// Without a named file, it goes through the modules, and leaves loggers and programs, whose output such calls are.
func (j *job) takeOutLogging() bool {
	changed := j.changed()
	if !j.uses(Rename) || len(changed) == 0 || !strings.Contains(j.request.text, "console.") || slices.ContainsFunc(changed, j.hasGainedCode) {
		return false
	}
	first, _ := j.project.File(changed[0])
	marks := slices.DeleteFunc(repomap.Names(j.request.text), func(word string) bool { return len(word) < 3 || !isUpper(word) || !strings.Contains(first.Text, word) })
	marks = append(marks, repomap.Quotations(j.request.text)...)
	count := func(text string) int { return strings.Count(withoutComments(text), "console.") }
	if without := j.withoutLogging(first.Text, marks); without == first.Text || count(j.file(first.Path).Text) != count(without) {
		return false // only some are meant
	}
	spreads := len(j.named) == 0 && !j.isSpokenOf(first.Path) && !slices.ContainsFunc(first.Defines, func(name string) bool { return hasWord(j.request.text, name) })
	j.restore(j.base)
	paths := slices.DeleteFunc(j.holders("console."), func(name string) bool {
		isReached := spreads && !repomap.IsTest(name) && len(repomap.Exports(j.file(name))) > 0 && !strings.Contains(strings.ToLower(repomap.Stem(name)), "log")
		return !repomap.IsScript(name) || !isReached && !slices.Contains(slices.Concat(changed, j.named), name)
	})
	for _, name := range paths {
		j.saveText(name, j.file(name).Text, j.withoutLogging(j.file(name).Text, marks))
	}
	return true
}

// withoutLogging drops the statements that call a method of the console which the request has first, if they have one of some marks, or there are none.
func (j *job) withoutLogging(text string, marks []string) string {
	_, rest, _ := strings.Cut(j.request.text, "console.")
	method := "console." + append(repomap.Names(rest), "")[0] + "("
	var kept []string
	last := "" // the code before
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(quotedText().ReplaceAllString(line, ""))
		arguments, isCall := strings.CutPrefix(strings.TrimSuffix(bare, ";"), method)
		isWhole := isCall && strings.HasSuffix(arguments, ")") && !strings.ContainsAny(arguments, "(;=")
		end := strings.TrimSpace(last)
		isBody := strings.HasSuffix(end, "=>") || strings.HasSuffix(end, "else") || strings.HasSuffix(end, ")") && repomap.Depth(line) > repomap.Depth(last)
		if bare != "" {
			last = quotedText().ReplaceAllString(line, "")
		}
		if !isWhole || isBody || len(marks) > 0 && !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) }) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}
