package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/tools/patch"
)

// mostParts is how many parts of one long file are written in one attempt.
const mostParts = 3

// writePart has one part of a long file written again, or a new one added, and reports whether that changed the file.
func (j *job) writePart(name, hint string) bool {
	before, _ := j.text(name)
	lines := repomap.Lines(before)
	part, exists := j.choosePart(name, lines)
	if !exists {
		return j.appendPart(name, before, hint)
	}
	return j.rewritePart("rewrite part", name, before, part, hint)
}

// writeOtherParts goes on after the first part, for as long as the model finds that another must change.
func (j *job) writeOtherParts(name, hint string) {
	for n := 1; n < mostParts && j.confirms(phrased("next part", "path", name)); n++ {
		if j.tellText(name); !j.writePart(name, hint) {
			return
		}
	}
}

func (j *job) appendPart(name, before, hint string) bool {
	section, unasked, lines := "append", j.mark(), repomap.Lines(before)
	if blocks := repomap.Blocks(lines); repomap.IsScript(name) && len(blocks) > 0 && len(repomap.Members(lines, blocks[len(blocks)-1])) > 0 {
		section = "new method"
	}
	code, ok := j.draft(section, name, "", hint)
	code = withAssignedMethods(before, code)
	if ok && repomap.IsCode(name) && appended(name, before, code) == before {
		j.goBack(unasked) // it has only copied a part, so nothing new is wanted
		return j.rewritePart("explain part", name, before, j.likelyParts(name, lines)[0], hint)
	}
	unseen := j.unseen(before, code)
	if !ok || len(unseen) == 0 || unseen[0].End-unseen[0].Start > partLines {
		return ok && j.saveText(name, before, j.mendedScript(name, before, appended(name, before, code)))
	}
	j.goBack(unasked)
	return j.rewritePart("rewrite part", name, before, unseen[0], hint) // it has guessed at a part that is there
}

// unseen lists the definitions and methods of a file that some code would replace, and that the model has not been shown.
func (j *job) unseen(before, code string) []repomap.Block {
	lines, written := repomap.Lines(before), outline(code)
	return slices.DeleteFunc(outline(before), func(b repomap.Block) bool {
		return !slices.ContainsFunc(written, named(b.Name)) || len(repomap.Members(lines, b)) > 0 || j.holds(b.Text(lines))
	})
}

// withoutUnseen drops the model's guesses at those.
func (j *job) withoutUnseen(before, code string) string {
	lines, unseen := repomap.Lines(code), j.unseen(before, code)
	for _, b := range slices.Backward(outline(code)) {
		if slices.ContainsFunc(unseen, named(b.Name)) {
			lines = slices.Delete(lines, b.Start, b.End)
		}
	}
	return strings.Join(lines, "")
}

// rewritePart asks a question that is answered with one part of a file, and reports whether that changed the file.
func (j *job) rewritePart(section, name, before string, part repomap.Block, hint string) bool {
	lines := repomap.Lines(before)
	head, old, tail := strings.Join(lines[:part.Start], ""), part.Text(lines), strings.Join(lines[part.End:], "")
	if len(old) > wholeBytes {
		j.obstacle = "the lines of " + name + " are too long to write again"
		return false
	}
	elsewhere := ""
	code, ok := j.draftInFull(section, name, old, hint, func(code string) string {
		if own, others := j.methodApart(name, before, part, code); own != "" {
			elsewhere = others
			return own
		}
		if code, elsewhere = j.apart(withoutSurroundings(code, old, head+tail), old, head+tail); j.uses(Mend) {
			code = j.withOmitted(name, old, code)
		}
		return code
	})
	if !ok {
		return false
	}
	after := head + patch.Retyped(old, patch.IndentedLike(old, code)) + tail
	if elsewhere != "" {
		after = patch.Retyped(after, spliced(after, elsewhere))
	}
	if after == before && !slices.Contains(j.touched, name) {
		j.copied = append(j.copied, name)
	}
	return j.saveText(name, before, j.mendedScript(name, before, after))
}

// withoutSurroundings cuts a reply down to a part that lies inside a larger block, where the model has written some of that block too.
func withoutSurroundings(code, old, rest string) string {
	lines, first := repomap.Lines(code), repomap.Lines(old)[0]
	at := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(first) })
	if at < 0 || repomap.Depth(first) == 0 {
		return code
	}
	isInside := func(line string) bool {
		return strings.TrimSpace(line) == "" || repomap.Depth(line) >= repomap.Depth(lines[at])
	}
	from, to := at, at
	for from > 0 && isInside(lines[from-1]) {
		from--
	}
	for to < len(lines) && isInside(lines[to]) {
		to++
	}
	kept := slices.Clone(lines[from:to])
	for _, b := range slices.Backward(repomap.Blocks(kept)) {
		text := b.Text(kept)
		isNeighbour := b.End-b.Start > 1 && strings.Contains(rest, text) && !strings.Contains(old, text)
		if isNeighbour || b.Head == "" && patch.Placeholder(old, text) != "" {
			kept = slices.Delete(kept, b.Start, b.End)
		}
	}
	return strings.Join(kept, "")
}

// apart takes out of a rewritten part what belongs to the rest of its file. Of that, it returns the imports and the definitions that the request names.
func (j *job) apart(code, old, rest string) (part, elsewhere string) {
	lines, known := repomap.Lines(code), repomap.Definitions(rest)
	for _, b := range slices.Backward(repomap.Blocks(lines)) {
		isOthers := slices.Contains(known, b.Name) && !slices.ContainsFunc(repomap.Blocks(repomap.Lines(old)), named(b.Name)) || isImport(b) && !strings.Contains(old, "import ")
		if isOthers && (isImport(b) || hasWord(j.request.text, b.Name)) {
			elsewhere += b.Text(lines)
		}
		if isOthers || b.Head == "…" {
			lines = slices.Delete(lines, b.Start, b.End)
		}
	}
	if part = strings.TrimLeft(strings.Join(lines, ""), "\n"); strings.TrimSpace(part) == "" {
		part = old
	}
	return part, elsewhere
}

// appended adds to the end of a file. In code, a definition that is there already is replaced instead.
func appended(name, before, code string) string {
	before = strings.TrimRight(before, "\n") + "\n"
	switch {
	case repomap.IsCode(name) && len(repomap.Definitions(code))+len(methodsIn(code)) > 0:
		return patch.Retyped(before, spliced(before, code))
	case isProgram(name) || repomap.HasExtension(name, "md"):
		return before + "\n" + code
	}
	return before + code
}
