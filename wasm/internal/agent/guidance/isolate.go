package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// writeCode has a file written that is sure to need a change. Code is asked for in a new thread:
// among other files and terse answers, the model copies or spoils code that it gets right there. It would also make up a change for a file that needs none.
func (j *job) writeCode(name, hint string) {
	isolates := j.uses(Isolate) && repomap.IsCode(name) && len(j.request.pictures) == 0
	if isolates {
		j.read(name)
	}
	if isolates && !j.exists(name) && j.temperature > 0 { // or it would see its last attempt
		j.isolate(name)
	}
	if !isolates || !j.mayShow(name) {
		j.write(name, hint)
		return
	}
	before, _ := j.text(name)
	if isShort(before) {
		j.explainWhole(name, hint)
		return
	}
	j.tellText(name)
	part, exists := j.choosePart(name, repomap.Lines(before))
	if !exists {
		if j.appendPart(name, before, hint) {
			j.writeOtherParts(name, hint)
		}
		return
	}
	thread := j.mark()
	j.isolate(name)
	isChanged := j.rewritePart("explain part", name, before, part, hint)
	if !isChanged {
		j.goBack(thread)
		isChanged = j.rewritePart("rewrite part", name, before, part, hint)
	}
	if isChanged {
		j.writeOtherParts(name, hint)
	}
}

// explainWhole does so for a short file. If the model finds the cause in a function that this only imports, that one's file is written.
func (j *job) explainWhole(name, hint string) {
	before, _ := j.text(name)
	callees := j.callees(name)
	section := j.wording(name, before, callees != "")
	j.explained = append(j.explained, name)
	j.isolate(name)
	if j.tellText(name); callees != "" {
		j.tell(phrased("callees", "code", fenced(name, callees)))
	}
	if j.writeWhole(section, name, before, hint); differsInCode(j.base, j.Files()) {
		return
	}
	for _, imported := range importedBy(before) {
		owners := j.project.Definers(imported)
		if len(owners) == 1 && slices.Contains(repomap.CodeNames(j.explanation), imported) && !slices.Contains(slices.Concat(j.copied, j.explained), owners[0]) {
			j.writeCode(owners[0], "")
			return
		}
	}
}

// isolate starts a thread with only what writing one file needs. Later questions and requests extend it.
func (j *job) isolate(name string) {
	j.thread, j.opened = thread{}, 0
	if said := recap(j.request.talk, j.share(10)); said != "" {
		j.tell(phrased("earlier", "conversation", said))
	}
	j.tellNotes()
	for _, other := range j.needed(name) {
		j.tellText(other)
	}
	j.tell(j.elementsFor(name))
	j.tell(j.callFor(name))
	if record := j.recordFor(name); record != "" {
		j.tell(phrased("record", "record", record))
	}
	if len(j.changed()) == 0 {
		j.told = append(j.told, j.findings...)
	}
}

// hasStatements reports whether a script does something besides importing and defining. Such pieces cannot be put in their places by name.
func hasStatements(text string) bool {
	return slices.ContainsFunc(repomap.Blocks(repomap.Lines(text)), isStatement)
}

func isStatement(b repomap.Block) bool { return b.Name == "" && b.Head != "" && !isImport(b) }

// isUnplaced reports whether a reply has new statements that the mended text lacks, or that have taken the place of most of the script.
func isUnplaced(before, code, mended string) bool {
	if mended != before && !hasStatements(before) {
		return false // they are the model's examples of use
	}
	old := repomap.Lines(before)
	if kept := slices.DeleteFunc(slices.Clone(old), func(line string) bool { return !strings.Contains(mended, strings.TrimSpace(line)) }); len(old) > 2 && 2*len(kept) < len(old) {
		return true
	}
	return slices.ContainsFunc(repomap.Lines(withoutComments(code)), func(line string) bool {
		line = strings.TrimSpace(line)
		return !strings.Contains(mended, line) && !strings.HasPrefix(line, "import ")
	})
}

// ownsAll reports whether some code defines nothing that another file does, and this one does not.
func (j *job) ownsAll(name, code string) bool { return j.withoutOthers(name, code) == code }
