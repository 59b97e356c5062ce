package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

// withLostLines puts back the lines of a script that a rewrite has dropped unasked, each above what took its place.
func (j *job) withLostLines(name, before, after string) string {
	if !repomap.IsScript(name) || slices.Equal(codeWords(before), codeWords(after)) {
		return after
	}
	c := patch.Compare(before, after)
	lines := slices.Clone(c.After)
	for _, s := range slices.Backward(c.Splices()) {
		lost, written := strings.Join(c.Before[s.Start:s.End], ""), strings.Join(c.After[s.ReplStart:s.ReplEnd], "")
		if !j.isLostComment(lost, written, after) && (!slices.Contains(j.request.recent, name) || !j.isLastChange(lost, written, before, after)) {
			lost = j.lostGuards(lost, written, after) + j.lostCase(name, lost, written)
		}
		lines = slices.Insert(lines, s.ReplStart, lost)
	}
	return strings.Join(lines, "")
}

// lostCase gives a test's assertion, if the model has turned it into one for other values, and the request has none of the old ones.
func (j *job) lostCase(name, lost, written string) string {
	old, now := callsIn(lost), callsIn(written)
	if !repomap.IsTest(name) || len(j.failing) > 0 || patch.CountLines(lost) != 1 || !strings.HasSuffix(lost, ");\n") || len(old) != 1 || len(now) != 1 {
		return ""
	}
	isSpokenOf := slices.ContainsFunc(literal().FindAllString(old[0].call, -1), func(value string) bool { return names(j.request.text, value) })
	if old[0].name != now[0].name || old[0].call == now[0].call || isSpokenOf || slices.ContainsFunc(j.changed(), j.holdsLogic) {
		return ""
	}
	return lost
}

// guard matches a line that ends a function with a message under some condition.
var guard = pattern.Lazy(`^\s*if \((.*)\) (?:return|throw) [^"'\n]*["']([^"'\n]* [^"'\n]*)["'].*;\n$`)

// lostGuards gives the checks with their messages that the model has turned into the new check that the request asks for.
func (j *job) lostGuards(lost, written, after string) string {
	if !slices.ContainsFunc(repomap.Quotations(j.request.text), func(message string) bool { return strings.Contains(written, message) }) {
		return ""
	}
	return strings.Join(slices.DeleteFunc(repomap.Lines(lost), func(line string) bool {
		match := guard().FindStringSubmatch(line)
		return match == nil || strings.Contains(after+j.request.text, match[2]) || !checksMore(written, match[1])
	}), "")
}

var conditionOfIf = pattern.Lazy(`if \((.*)\) (?:return|throw|\{)`)

// checksMore reports whether some code has a condition that joins a new test to one of an old condition's. One that only differs from it is a wanted change.
func checksMore(code, old string) bool {
	match := conditionOfIf().FindStringSubmatch(code)
	if match == nil || match[1] == old {
		return false
	}
	tests := strings.Split(match[1], " || ")
	return len(tests) > 1 && slices.ContainsFunc(strings.Split(old, " || "), func(test string) bool { return slices.Contains(tests, test) })
}

// withOldTerms keeps the rest of a line in which a number of the request's only gets a name.
func (j *job) withOldTerms(before, after string) string {
	constants := slices.DeleteFunc(repomap.CodeNames(j.request.text), func(name string) bool { return !isUpper(name) || hasWord(before, name) })
	figures := repomap.Unique(figure().FindAllString(j.request.text, -1))
	if len(constants) != 1 || len(figures) != 1 {
		return after
	}
	return withChangedLines(before, after, func(old, now string) string {
		if meant := (newValue{from: figures[0], to: constants[0]}).in(old); meant != old && hasWord(now, constants[0]) && len(repomap.OwnWords(now, meant)) == 0 && len(now) < len(meant) {
			return meant
		}
		return now
	})
}

// withChangedLines mends each line that has taken the place of one other.
func withChangedLines(before, after string, mend func(old, now string) string) string {
	c := patch.Compare(before, after)
	lines := slices.Clone(c.After)
	for _, s := range c.Splices() {
		if s.End-s.Start == 1 && s.ReplEnd-s.ReplStart == 1 {
			lines[s.ReplStart] = mend(c.Before[s.Start], c.After[s.ReplStart])
		}
	}
	return strings.Join(lines, "")
}

// isLostComment reports whether some lines are a comment at the margin that has only gone, and of which the request has no word.
func (j *job) isLostComment(lost, written, after string) bool {
	if written != "" || !strings.HasPrefix(lost, "/") || strings.TrimSpace(withoutComments(lost)) != "" {
		return false
	}
	return !repomap.HasAny(j.request.text, slices.DeleteFunc(repomap.OwnWords(lost, after), func(word string) bool { return len(word) < 4 }))
}

// isLastChange reports whether some lines are a statement that the last request asked for, and a follow-up has had others written in their place
// that have little in common with them. The model takes "also" for "instead".
func (j *job) isLastChange(lost, written, before, after string) bool {
	callee := statementCall().FindString(lost)
	isWhole := strings.HasSuffix(lost, ");\n") && strings.Count(lost, "(") == strings.Count(lost, ")") && callee != ""
	if !isWhole || written == "" || strings.Contains(written, callee) {
		return false
	}
	own, gone := repomap.OwnWords(lost, strings.Replace(before, lost, "", 1)), repomap.OwnWords(lost, after)
	return 2*len(gone) > len(own) && repomap.HasAny(j.request.previous, gone) && !repomap.HasAny(j.request.text, gone)
}

var statementCall = pattern.Lazy(`^\s*[\w$.]+\(`)

var listEntry = pattern.Lazy(`^(?:[-*] |\d+\. |\|)`)

// withLastParagraph puts back the end of a document, where the model has added to the list or the paragraph before it and then stopped.
func withLastParagraph(name, before, after string) string {
	old := strings.Split(strings.TrimSpace(before), "\n\n")
	if !repomap.HasExtension(name, "md txt") || len(old) < 3 {
		return after
	}
	last, kept := old[len(old)-1], strings.Join(old[:len(old)-1], "\n\n")
	added, isKept := strings.CutPrefix(strings.TrimSpace(after), kept+"\n")
	goesOn := !strings.HasPrefix(added, "\n") || listEntry().MatchString(added[1:]) && listEntry().MatchString(old[len(old)-2]) && !listEntry().MatchString(last)
	if !isKept || !goesOn || strings.Contains(added, last) || strings.Contains(strings.TrimSpace(added), "\n\n") {
		return after
	}
	return kept + "\n" + strings.TrimLeft(added, "\n") + "\n\n" + last + "\n"
}

// withoutMadeUpRows drops the new rows of a table that have nothing of the request's and repeat another row's values, if there are several, and the old rows are all there.
// A model completes a series, such as the days of the week.
func withoutMadeUpRows(request, before, after string) string {
	cells := func(row string) []string {
		return strings.FieldsFunc(row, func(r rune) bool { return r == '|' || r == ' ' || r == '\n' })
	}
	isNew := func(line string) bool {
		return strings.HasPrefix(line, "|") && len(cells(line)) > 1 && !strings.Contains(before, cells(line)[0])
	}
	isAsked := func(row string) bool {
		return slices.ContainsFunc(cells(row), func(cell string) bool { return hasWord(strings.ToLower(request), strings.ToLower(cell)) })
	}
	lines := repomap.Lines(after)
	if !slices.ContainsFunc(lines, func(line string) bool { return isNew(line) && isAsked(line) }) || !isExtended(before, after) {
		return after
	}
	isMadeUp := func(line string) bool {
		return isNew(line) && !isAsked(line) && !slices.ContainsFunc(cells(line)[1:], func(cell string) bool { return !strings.Contains(before, cell) })
	}
	kept := slices.DeleteFunc(slices.Clone(lines), isMadeUp)
	if len(lines)-len(kept) < 2 { // one may be meant by a word for several, such as "weekend"
		return after
	}
	return strings.Join(kept, "")
}

var listener = pattern.Lazy(`\.addEventListener\(["'](\w+)["']`)

// withLostListeners puts back at the end of a script a listener that has gone with all that it did, where the model has added one for another event.
func withLostListeners(request, before, after string) string {
	lines := repomap.Lines(before)
	for _, b := range repomap.Blocks(lines) {
		match := listener().FindStringSubmatch(b.Head)
		if match == nil || !isStatement(b) || hasWord(after+"\n"+strings.ToLower(request), match[1]) || !listener().MatchString(after) {
			continue
		}
		text := b.Text(lines)
		if gone := repomap.OwnWords(text, after); len(gone) > 3 && !repomap.HasAny(request, gone) && len(outline(after)) >= len(outline(before)) {
			after = strings.TrimRight(after, "\n") + "\n\n" + text
		}
	}
	return after
}

// withoutOldCopy takes the changed one, where the model has copied a document and written it again below, under a heading of its own making.
func withoutOldCopy(request, before, after string) string {
	added, isAppended := strings.CutPrefix(after, strings.TrimRight(before, "\n")+"\n")
	old, now := repomap.Lines(strings.TrimSpace(before)+"\n"), repomap.Lines(strings.TrimSpace(added)+"\n")
	if !isAppended || len(old) != len(now) || len(old) < 4 || !strings.HasPrefix(now[0], "# ") || !isRetitled(request, old[0], now[0]) {
		return after
	}
	if differing := slices.DeleteFunc(slices.Clone(now[1:]), func(line string) bool { return slices.Contains(old, line) }); 2*len(differing) >= len(old)-1 {
		return after
	}
	return old[0] + strings.Join(now[1:], "")
}

// isRetitled reports whether a heading is another with one more word, such as "Updated", that the request does not have.
func isRetitled(request, old, now string) bool {
	added := repomap.OwnWords(now, old)
	return len(added) == 1 && !repomap.HasAny(request, added) && strings.HasSuffix(strings.ToLower(now), strings.ToLower(strings.TrimPrefix(old, "#")))
}
