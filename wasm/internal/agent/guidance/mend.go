package guidance

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/tools/patch"
)

// mended makes a file of a model's rewrite, with the slips put right that code can be sure of.
func (j *job) mended(name, before, code string) string {
	if j.uses(Mend) {
		code = withLastParagraph(name, before, j.withOmitted(name, before, code))
	}
	if before == "" && repomap.HasExtension(name, "txt") {
		code = unquoted(name, code)
	}
	after := patch.Retyped(before, code)
	if j.uses(Mend) {
		after = withoutRepeatedExports(inNamedSections(j.request.text, j.request.previous, name, before, after))
		after = j.withOldTerms(before, j.withLostLines(name, before, withoutDeadHandlers(name, before, after)))
		after = withoutMadeUpRows(j.request.text, before, after)
		switch {
		case isHistory(name):
			after = withNewestFirst(before, after)
		case isPage(name):
			after = j.mendedPage(name, before, after)
		case repomap.IsScript(name):
			after = j.withoutTrialCalls(before, withLostListeners(j.request.text, before, after))
		case repomap.HasExtension(name, "md"):
			after = withoutOldCopy(j.request.text, before, after)
		}
	}
	return j.mendedScript(name, before, after)
}

// unquoted takes a new text file's content out of the quotes, or the JSON object keyed by its name, that a model has put it in.
func unquoted(name, code string) string {
	var files map[string]string
	if json.Unmarshal([]byte(code), &files) == nil && len(files) == 1 && files[name] != "" {
		return strings.TrimSuffix(files[name], "\n") + "\n"
	}
	if text, err := strconv.Unquote(strings.TrimSpace(code)); err == nil {
		return text + "\n"
	}
	return code
}

// mendedPage puts a page's order, entries, ticks, paths and scripts right.
func (j *job) mendedPage(name, before, after string) string {
	after = j.withOldOrder(before, after)
	after = j.withLostEntry(before, after)
	after = j.withoutTick(before, after)
	after = j.withRootPaths(name, before, after)
	return j.withModuleScripts(name, before, after)
}

// mendedScript puts a script's imports and the order of its declarations right.
func (j *job) mendedScript(name, before, after string) string {
	if j.uses(Mend) && repomap.IsScript(name) {
		after = withOldUnit(j.request.text, before, withoutShadowing(declaredFirst(before, withoutOwnImports(before, j.withNamedExport(name, after)))))
	}
	return j.withImports(name, before, after)
}

// withoutFirstDrafts keeps the last of the functions that have one name. A model copies a file, and then writes the change below it.
func withoutFirstDrafts(before, code string) string {
	lines := repomap.Lines(code)
	blocks := repomap.Blocks(lines)
	for i, b := range slices.Backward(blocks) {
		if slices.ContainsFunc(blocks[i+1:], func(later repomap.Block) bool { return later.Head == b.Head }) && strings.Contains(b.Head, "function "+b.Name+"(") &&
			strings.HasSuffix(b.Head, ") {") && strings.Count(before, b.Head) < 2 {
			lines = withoutBlock(lines, b)
		}
	}
	return strings.Join(lines, "")
}

// withoutClosingRemarks drops new comments of several lines after the last code. There a model says what it would have done.
func withoutClosingRemarks(request, before, code string) string {
	lines := repomap.Lines(code)
	blocks := repomap.Blocks(lines)
	for _, b := range slices.Backward(blocks[min(len(blocks), 1):]) {
		text := b.Text(lines)
		isWanted := slices.ContainsFunc(lines[b.Start:b.End], func(line string) bool {
			line = strings.Trim(line, "/* \t\n")
			return len(line) > 3 && strings.Contains(before+request, line) // it is code to put aside, or dictated
		})
		if b.Head != "" || b.End-b.Start < 2 || isWanted || patch.Placeholder(before, text) != "" {
			break
		}
		lines = withoutBlock(lines[:b.End], b)
	}
	return strings.Join(lines, "")
}

// withoutTrialCalls drops the calls by which a model shows a module's new code at work.
func (j *job) withoutTrialCalls(before, code string) string {
	if before == "" || hasStatements(before) || hasWord(j.request.text, "console") || !strings.Contains(before, "export ") {
		return code
	}
	lines := repomap.Lines(code)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		if strings.HasPrefix(b.Head, "console.log(") && repomap.Depth(lines[b.Start]) == 0 {
			lines = withoutBlock(lines, b)
		}
	}
	if rest := strings.Join(lines, ""); rest != code && !slices.Equal(codeWords(rest), codeWords(before)) && !j.means("about output") {
		return rest
	}
	return code
}

// withOmitted takes a rewrite that lacks a definition or an import which is still needed for only the changed pieces.
func (j *job) withOmitted(name, before, code string) string {
	defined := repomap.Definitions(code)
	lacks := slices.ContainsFunc(repomap.Blocks(repomap.Lines(before)), func(b repomap.Block) bool {
		return b.Name != "" && !slices.ContainsFunc(repomap.Blocks(repomap.Lines(code)), named(b.Name)) && !j.mayDrop(b.Name, code) && !j.isRenamed(b, before, code)
	})
	lacksImport := len(importsOf(code)) == 0 && slices.ContainsFunc(importedBy(before), func(name string) bool { return hasWord(code, name) && !slices.Contains(defined, name) })
	old, written := repomap.Blocks(repomap.Lines(before)), repomap.Blocks(repomap.Lines(code))
	lacks = lacks || len(defined) > 0 && len(written) < len(old) && slices.ContainsFunc(old, isStatement) && !slices.ContainsFunc(written, isStatement) && j.omitted(name, before, code) != ""
	lacks = lacks || repomap.IsScript(name) && len(methodsIn(code)) > 0 && len(repomap.Methods(before)) > 0 && j.omitted(name, before, code) != ""
	if lacksImport && !lacks && repomap.IsScript(name) && hasStatements(before) && hasStatements(code) {
		return withPrefix(strings.Join(importsOf(before), "")+"\n", code)
	}
	if !lacks && !lacksImport || !repomap.IsCode(name) {
		return code
	}
	return spliced(before, code)
}

func named(name string) func(repomap.Block) bool {
	return func(b repomap.Block) bool { return b.Name == name && name != "" }
}

// spliced puts each definition of some pieces in the place of the one with its name, a new import at the top, and a new function or constant
// at the end. Other statements are dropped: they are the model's examples of use.
func spliced(before, pieces string) string {
	before, pieces = withInnerFunctions(withMethods(before, pieces))
	oldLines, newLines := repomap.Lines(strings.TrimRight(before, "\n")+"\n"), repomap.Lines(pieces)
	old, written := repomap.Blocks(oldLines), repomap.Blocks(newLines)
	find := func(blocks []repomap.Block, name string) int { return slices.IndexFunc(blocks, named(name)) }
	var out strings.Builder
	done := 0
	for _, b := range old {
		// A long definition is never shown whole, so a much shorter one of its name is a sketch of it.
		if at := find(written, b.Name); at >= 0 && (b.End-b.Start <= wholeLines || 2*(written[at].End-written[at].Start) > b.End-b.Start) {
			text := written[at].Text(newLines)
			if head := written[at].Head; strings.HasPrefix(b.Head, "export ") && !strings.HasPrefix(head, "export ") {
				text = strings.Replace(text, head, "export "+head, 1)
			}
			out.WriteString(strings.Join(oldLines[done:b.Start], "") + comments(oldLines, b, newLines, written[at]) + text)
			done = b.End
		}
	}
	out.WriteString(strings.Join(oldLines[done:], ""))
	for _, b := range written {
		if b.Name != "" && find(old, b.Name) < 0 && (!strings.Contains(b.Head, "=") || strings.Contains(b.Head, "=>") || strings.HasPrefix(b.Head, "export ") || isUpper(b.Name)) {
			out.WriteString("\n" + b.Text(newLines))
		}
	}
	return withPrefix(newImports(before, pieces), out.String())
}

// othersApart takes out of a rewrite the definitions that it has copied from other files in view. It returns those of them
// that it has changed too: the model has named the file that calls the fault, and mended it all the same.
func (j *job) othersApart(name, before, code string) (own, others string) {
	if !j.uses(Mend) || !repomap.IsScript(name) || before == "" {
		return code, ""
	}
	lines := repomap.Lines(code)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		owners := j.project.Definers(b.Name)
		if slices.Contains(j.explained, name) && j.isGuessedAt(b.Name, name, before) {
			j.explanation += " `" + b.Name + "`"
			lines = withoutBlock(lines, b) // a guess at what it has not seen
			continue
		}
		if len(owners) != 1 || owners[0] == name || !j.mayShow(owners[0]) || slices.Contains(j.named, owners[0]) && hasWord(j.request.text, b.Name) {
			continue // or it is to move here
		}
		isCopy := strings.Contains(j.file(owners[0]).Text, strings.TrimSpace(b.Text(lines)))
		if isImported := slices.Contains(importedBy(before), b.Name); isCopy || isImported || slices.Contains(slices.Concat(j.copied, j.request.recent), owners[0]) && !slices.Contains(j.named, name) && (!hasWord(j.request.text, b.Name) || slices.Contains(j.copied, owners[0])) {
			if !isCopy {
				others += b.Text(lines)
			}
			lines = withoutBlock(lines, b)
		}
	}
	return strings.Join(lines, ""), others
}

// isGuessedAt reports whether a definition in a reply is another module's, which the model has not been shown and is not to move.
func (j *job) isGuessedAt(defined, name, before string) bool {
	owners := j.project.Definers(defined)
	if len(owners) != 1 || owners[0] == name || j.holds(strings.TrimSpace(definitionOf(j.file(owners[0]).Text, defined))) {
		return false
	}
	return slices.Contains(importedBy(before), defined) || j.holds(defined+"(") && !hasWord(before+j.request.text, defined) // or what it has been shown calls it
}

// mayDrop reports whether a definition may be missing on purpose: nothing uses it any more, and it is private or the request names it.
func (j *job) mayDrop(name, code string) bool {
	if code = withoutComments(code); hasWord(code, name) {
		return strings.Contains(code, "import") && slices.ContainsFunc(repomap.Lines(code), func(line string) bool {
			return strings.HasPrefix(line, "import") && hasWord(line, name) // it has moved to another module
		})
	}
	exported := slices.ContainsFunc(j.project.Definers(name), func(path string) bool {
		file, _ := j.project.File(path)
		return slices.Contains(repomap.Exports(file), name) || !isModule(file.Text) || strings.Contains(definitionOf(file.Text, name), "export default ") || hasWord(file.Text, "export default "+name)
	})
	return !exported || (hasWord(j.withoutPaths(j.request.text), name) || j.isOnlyTakenOut(name, code)) && !j.isUsed(name)
}

// isOnlyTakenOut reports whether the model has spoken of a definition, and then sent its file with just that one gone.
func (j *job) isOnlyTakenOut(name, code string) bool {
	return hasWord(j.explanation, name) && slices.ContainsFunc(j.project.Definers(name), func(path string) bool {
		file, _ := j.project.File(path)
		return slices.Equal(strings.Fields(withoutComments(withoutName(file, name))), strings.Fields(code))
	})
}

// isRenamed reports whether some code has a definition of before under another name of the request's, and otherwise the same.
func (j *job) isRenamed(b repomap.Block, before, code string) bool {
	text := strings.Join(repomap.Lines(before)[b.Start:b.End], "")
	return hasWord(j.request.text, b.Name) && slices.ContainsFunc(repomap.Definitions(code), func(name string) bool {
		return hasWord(j.request.text, name) && !hasWord(before, name) && strings.Contains(code, strings.ReplaceAll(text, b.Name, name))
	})
}

// isUsed reports whether code outside the files that define a name mentions it.
func (j *job) isUsed(name string) bool {
	return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
		return repomap.IsCode(file.Path) && !repomap.IsTest(file.Path) && !slices.Contains(file.Defines, name) && hasWord(file.Text, name)
	})
}

// withoutBlock deletes a block, and the blank line that parted it from the rest.
func withoutBlock(lines []string, b repomap.Block) []string {
	isBlank := func(at int) bool { return at < 0 || at == len(lines) || strings.TrimSpace(lines[at]) == "" }
	switch {
	case !isBlank(b.Start-1) || !isBlank(b.End):
	case b.End < len(lines):
		b.End++
	case b.Start > 0:
		b.Start--
	}
	return slices.Delete(lines, b.Start, b.End)
}

func isUpper(name string) bool { return name == strings.ToUpper(name) }

func isImport(b repomap.Block) bool { return strings.HasPrefix(b.Head, "import ") }

// comments gives the comments above a definition, if its rewrite has none.
func comments(oldLines []string, old repomap.Block, newLines []string, written repomap.Block) string {
	if strings.TrimSpace(newLines[written.Start]) != written.Head {
		return ""
	}
	head := slices.IndexFunc(oldLines[old.Start:old.End], func(line string) bool { return strings.TrimSpace(line) == old.Head })
	return strings.Join(oldLines[old.Start:old.Start+max(head, 0)], "")
}
