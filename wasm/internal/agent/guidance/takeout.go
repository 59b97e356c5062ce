package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// takeOut removes an element or a paragraph that the model has only copied. It can point to the line all the same.
func (j *job) takeOut() {
	if at := slices.IndexFunc(j.copied, func(name string) bool { return isPage(name) || repomap.HasExtension(name, "md") }); at >= 0 {
		words := j.request.text
		if j.request.onlyRemoved() {
			words += "\n" + j.request.previous
		}
		j.takeOutOf(j.copied[at], words)
	}
}

// takeOutInstead does so for a document that is to follow a removal, where the model has only reworded it.
func (j *job) takeOutInstead() {
	changed := j.changed()
	if len(changed) != 1 || !repomap.HasExtension(changed[0], "md") || isHistory(changed[0]) || !j.uses(Afresh) || !j.request.onlyRemoved() {
		return
	}
	before, _ := j.project.File(changed[0])
	if files := j.Files(); !repomap.HasAny(j.request.previous, repomap.OwnWords(before.Text, j.file(changed[0]).Text)) {
		j.restore(j.base)
		if j.takeOutOf(changed[0], j.request.previous); !j.tookOut {
			j.restore(files)
		}
	}
}

// takeOutOf has the model point to a line of a file, if the user wants something gone that some words tell of.
func (j *job) takeOutOf(name, words string) {
	if j.operation() != "Removed" {
		return
	}
	defer j.goBack(j.mark())
	j.thread = thread{}
	before, _ := j.text(name)
	lines := repomap.Lines(before)
	var choices []string
	j.tellText(name)
	for _, line := range lines {
		if bare := strings.TrimSpace(line); bare != "" && !strings.HasPrefix(bare, "</") && strings.Count(before, bare) == 1 && strings.Contains(j.told[0], line) {
			choices = append(choices, bare)
		}
	}
	if len(choices) < 2 {
		return
	}
	choice := j.choose(phrased("which line", "request", j.restated(), "path", name), choices...)
	at := slices.IndexFunc(lines, func(line string) bool { return choice != "" && strings.TrimSpace(line) == choice })
	if at < 0 {
		return
	}
	b := startingAt(lines, at)
	if gone := b.Text(lines); 2*len(gone) < len(before) && j.mayTakeOut(gone, before, words) && j.saveText(name, before, strings.Join(withoutBlock(lines, b), "")) {
		j.tookOut = true
		j.repeatRemoval()
		j.takeOutRules(gone, j.copied)
	}
}

// mayTakeOut reports whether a piece of a text is whole, has a word of the request that the rest lacks, and is more than what the request quotes.
// A model that is forced to point at a line does so even if none is meant.
func (j *job) mayTakeOut(piece, text, words string) bool {
	own := repomap.OwnWords(piece, strings.Replace(text, piece, "", 1))
	if slices.ContainsFunc(own, func(word string) bool { return len(word) > 3 }) {
		own = slices.DeleteFunc(own, func(word string) bool { return len(word) == 3 }) // such a word is mostly grammar
	}
	isPartOfALine := slices.ContainsFunc(repomap.Quotations(j.request.text), func(quoted string) bool {
		return strings.Contains(piece, quoted) && !strings.Contains(piece, ">"+quoted+"<") && !strings.Contains(piece, "# "+quoted+"\n") && !strings.Contains(piece, "["+quoted+"]")
	})
	return isWholeMarkup(piece) && repomap.HasAny(words, own) && !isPartOfALine
}

// isWholeMarkup reports whether a piece of a page or a document closes what it opens.
func isWholeMarkup(piece string) bool {
	return strings.Count(piece, fence)%2 == 0 && !slices.ContainsFunc([]string{"div", "section", "ul", "form", "p", "label", "script"}, func(tag string) bool {
		return strings.Count(piece, "<"+tag+">")+strings.Count(piece, "<"+tag+" ") != strings.Count(piece, "</"+tag+">")
	})
}

// startingAt gives the element, the statement, the entry or the section that starts on a line.
func startingAt(lines []string, at int) repomap.Block {
	level := func(line string) int { return len(line) - len(strings.TrimLeft(line, "#")) }
	b := repomap.Block{Start: at, End: at + 1}
	for n := at + 1; n < len(lines); n++ {
		line, depth := strings.TrimSpace(lines[n]), repomap.Depth(lines[n])-repomap.Depth(lines[at])
		switch {
		case line == "":
		case level(lines[at]) > 0 && (level(lines[n]) == 0 || level(lines[n]) > level(lines[at])), level(lines[at]) == 0 && depth > 0:
			b.End = n + 1
		case depth == 0 && (strings.HasPrefix(line, "</") || strings.ContainsAny(line[:1], "}])")) && b.End > at+1:
			b.End = n + 1
			return b
		default:
			return b
		}
	}
	return b
}

var selectorStart = pattern.Lazy(`^[.#]([\w-]+)[^,{]*\{`)

// stylesNothing reports whether a rule is for a class or an id that no page or script has.
func (j *job) stylesNothing(rule repomap.Block) bool {
	match := selectorStart().FindStringSubmatch(rule.Head)
	return match != nil && !j.isInMarkup(match[1])
}

// isInMarkup reports whether a page or a script now has a word.
func (j *job) isInMarkup(word string) bool {
	return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
		return !repomap.IsStyle(file.Path) && isProgram(file.Path) && (hasWord(file.Text, word) || slices.Contains(j.touched, file.Path)) &&
			hasWord(strings.ReplaceAll(j.file(file.Path).Text, word+".css", ""), word)
	})
}

// takeOutRules removes the rules for an element's ids and classes that nothing else has, from the sheets among some files.
func (j *job) takeOutRules(element string, paths []string) {
	for _, sheet := range slices.DeleteFunc(repomap.Unique(paths), func(name string) bool { return !repomap.IsStyle(name) }) {
		before, _ := j.text(sheet)
		lines := repomap.Lines(before)
		for _, b := range slices.Backward(repomap.Blocks(lines)) {
			match := selectorStart().FindStringSubmatch(b.Head)
			if match != nil && hasWord(element, match[1]) && j.stylesNothing(b) {
				lines = withoutBlock(lines, b)
			}
		}
		if len(lines) > 0 {
			j.saveText(sheet, before, strings.Join(lines, ""))
		}
	}
}
