package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

var (
	acts          = pattern.Lazy(`(?i)<script|<form|\son\w+=|popovertarget`)
	signature     = pattern.Lazy(`([\w$]+)\(([a-z]\w*(?:, *[a-z]\w*)*)\)`)
	template      = pattern.Lazy("(?s)`.*`")
	callStatement = pattern.Lazy(`(?m)^[ \t]+(?:[\w$]+\.)*([\w$]+)\(.*\);$`)
	// quotedText is notCode, or a template.
	quotedText = pattern.Lazy("`[^`]*`|" + notCodeForm)
	// notCode is a string or a comment.
	notCode = pattern.Lazy(notCodeForm)
)

const notCodeForm = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*|(?s:/\*.*?\*/)`

// verifyMeaning finds the slips that parse and load, and that show in the text all the same.
func (j *job) verifyMeaning(o *outcome, changed []string) {
	if name := j.missingFunction(); name != "" {
		o.fail(exampleFault, phrased("undefined", "name", name), j.homeOfNew())
	}
	for _, name := range changed {
		before, _ := j.project.File(name)
		for _, slip := range j.slipsIn(before, j.file(name)) {
			o.fail(exampleFault, name+" "+slip+".", name)
		}
	}
}

func (j *job) slipsIn(before, now repomap.File) (slips []string) {
	if element, _ := j.idleElement(now.Path); strings.HasPrefix(element, "<button") || isPage(now.Path) && before.Text == "" && strings.Contains(now.Text, "<button") && !acts().MatchString(now.Text) {
		slips = append(slips, "has a button, but no script that makes it do anything")
	}
	for _, lost := range repomap.Exports(before) {
		if slices.Contains(now.Defines, lost) && !slices.Contains(repomap.Exports(now), lost) && !strings.Contains(j.request.text, "export") {
			slips = append(slips, "no longer exports "+lost)
		}
	}
	if line := unreachable(now.Text); repomap.IsCode(now.Path) && line != "" && unreachable(before.Text) == "" {
		slips = append(slips, "never reaches `"+line+"`, which comes after a return")
	}
	if line := lostCall(before.Text, now.Text, j.request.text); repomap.IsScript(now.Path) && line != "" && !j.isMoved(line) {
		slips = append(slips, "no longer does `"+line+"`, which must stay")
	}
	if repomap.IsScript(now.Path) && isSingularForAll(j.request.text, before.Text, now.Text) {
		slips = append(slips, "changes the text for every number, but must do so only for 1")
	}
	if repomap.IsScript(now.Path) {
		slips = append(slips, j.slipsWithPage(now)...)
	}
	if name := j.lostUse(before, now); name != "" {
		slips = append(slips, "no longer uses "+name+", which must stay")
	}
	if !repomap.HasExtension(now.Path, "js mjs") || repomap.IsTest(now.Path) || !isModule(now.Text) {
		return slips
	}
	if name := unusedVariable(j.request.text, before.Text, now.Text); name != "" {
		slips = append(slips, "works out "+name+", but never uses it")
	}
	if slip := j.surplusArguments(before, now); slip != "" {
		slips = append(slips, slip)
	}
	code := notCode().ReplaceAllString(now.Text, `""`)
	for _, name := range j.newlyUndeclared(now.Path, before.Text, now.Text) {
		if !j.isGlobal(name, now.Path) {
			slips = append(slips, "uses "+name+", which is not defined")
		}
	}
	for line := range strings.Lines(code) {
		if match := calledAtOnce().FindStringSubmatch(line); match != nil && match[2] == match[4] {
			slips = append(slips, "gives a variable the name of the function "+match[2]+", and then cannot call that")
		}
	}
	lines := repomap.Lines(code)
	for _, match := range signature().FindAllStringSubmatch(j.request.text, -1) {
		for _, b := range repomap.Blocks(lines) {
			_, body, found := strings.Cut(b.Text(lines), "("+match[2]+")")
			for _, parameter := range repomap.Names(match[2]) {
				if found && b.Name == match[1] && !slices.Contains(before.Defines, b.Name) && !hasWord(body, parameter) {
					slips = append(slips, "does not use the parameter "+parameter+" of "+b.Name)
				}
			}
		}
	}
	return slips
}

// isSingularForAll reports whether a request quotes a text that counts one thing, and a change has put a shorter spelling of it in the old one's place.
func isSingularForAll(request, before, after string) bool {
	quoted := repomap.Quotations(request)
	if len(quoted) != 2 || !strings.HasPrefix(quoted[0], "1 ") || !strings.HasPrefix(quoted[1], "1 ") {
		return false
	}
	plural, singular := quoted[0][1:], quoted[1][1:]
	shortened := len(plural) - len(singular)
	return shortened > 0 && shortened < 3 && len(singular) > 2 && plural[:3] == singular[:3] && before != after &&
		slices.Equal(codeWords(strings.ReplaceAll(before, plural, singular)), codeWords(after))
}

// singularHint tells what to do, if the request quotes a text that starts with 1, and a script puts any number before the rest of it. Otherwise it is "".
func (j *job) singularHint(name string) string {
	quoted := append(repomap.Quotations(j.request.text), "")[0]
	if rest, isOne := strings.CutPrefix(quoted, "1 "); isOne && j.assertion == "" && strings.Contains(j.file(name).Text, "} "+rest) {
		return phrased("singular")
	}
	return ""
}

// unreachable gives the first line that follows a return at the same depth, or "".
func unreachable(text string) string {
	lines := slices.DeleteFunc(repomap.Lines(notCode().ReplaceAllStringFunc(text, withoutComment)), func(line string) bool { return strings.TrimSpace(line) == "" })
	for i := 2; i < len(lines); i++ {
		opener, last, line := strings.TrimSpace(lines[i-2]), strings.TrimSpace(lines[i-1]), strings.TrimSpace(lines[i])
		returns := strings.HasPrefix(last, "return ") && strings.HasSuffix(last, ";") && !strings.HasSuffix(opener, ")") && opener != "else"
		first, _, _ := strings.Cut(line, " ")
		if returns && repomap.Depth(lines[i]) == repomap.Depth(lines[i-1]) && !slices.Contains([]string{"function", "async", "case", "default:", "break;"}, first) && line[0] != '}' {
			return phrase.ClipBytes(line, 80)
		}
	}
	return ""
}

// withoutComments is a script's code, with its strings.
func withoutComments(text string) string {
	return quotedText().ReplaceAllStringFunc(text, withoutComment)
}

// codeWords is a script without its comments, its spacing and the semicolons that end its lines.
func codeWords(text string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ReplaceAll(withoutComments(text), "; \n", "\n"), ";\n", "\n"))
}

func withoutComment(match string) string {
	if match[0] == '/' {
		return ""
	}
	return match
}

// lostCall gives a statement that only calls something, and that a longer rewrite has dropped without a word of the request on it.
func lostCall(before, after, request string) string {
	calls := callStatement().FindAllStringSubmatch(before, -1)
	if len(after) <= len(before) || len(callStatement().FindAllString(after, -1)) >= len(calls) {
		return "" // it has not grown, or other calls have taken their place
	}
	for _, match := range calls {
		callee, _, _ := strings.Cut(match[0], "(")
		isSpokenOf := slices.ContainsFunc(repomap.AddedWords("", callee), func(word string) bool { return hasWord(strings.ToLower(request), word) })
		if !hasWord(after, match[1]) && !isSpokenOf {
			return phrase.ClipBytes(strings.TrimSpace(match[0]), 120)
		}
	}
	return ""
}

// lostUse gives a function that a script imported or had for itself, and that a longer rewrite no longer calls, though the request does not name it.
func (j *job) lostUse(before, now repomap.File) string {
	if !repomap.IsScript(now.Path) || len(now.Text) <= len(before.Text) || j.byCode {
		return ""
	}
	was, is := usedNames(before.Text), usedNames(now.Text)
	for _, name := range slices.Concat(importedBy(before.Text), before.Defines) {
		if isUpper(name) || !was[name] || is[name] || len(repomap.OwnWords(name, j.request.text)) == 0 || j.isMoved(name+"(") {
			continue
		}
		isSwapped := slices.ContainsFunc(slices.Concat(importedBy(now.Text), now.Defines), func(other string) bool {
			return is[other] && !was[other] && repomap.HasAny(name+" "+j.request.text, repomap.AddedWords("", other))
		})
		if !isSwapped {
			return name
		}
	}
	return ""
}

// usedNames gives the names in a script, but for its comments, its imports and what each definition says of itself.
func usedNames(text string) map[string]bool {
	used, lines := map[string]bool{}, repomap.Lines(withoutComments(text))
	for _, b := range slices.DeleteFunc(repomap.Blocks(lines), isImport) {
		for _, name := range repomap.Names(b.Text(lines)) {
			used[name] = used[name] || name != b.Name
		}
	}
	return used
}

func (j *job) isMoved(line string) bool {
	return slices.ContainsFunc(j.changed(), func(name string) bool {
		before, _ := j.project.File(name)
		return strings.Count(j.file(name).Text, line) > strings.Count(before.Text, line)
	})
}
