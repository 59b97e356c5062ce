package guidance

import (
	"cmp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

const (
	mostBlanks = 8
	blankMark  = "???"
)

// computing matches a line that works something out, in the part that says what it is for and the rest.
var computing = pattern.Lazy(`^(\s*(?:(?:export )?(?:const|let|var) [^=]+= |return |[\w$.\[\]]+ :?= )?)(.*(?:[<>=!]=|[<>+*/%] | - |&&|\|\||\w\.\w+\(|\d).*)\n`)

// fillBlanks has the model write anew one line after another of the code that a failing check runs, as it was before any attempt.
func (j *job) fillBlanks(best outcome, c checks, definitions []string) outcome {
	files, wanted := j.Files(), j.request.text
	if j.assertion != "" && c.failing > 0 {
		wanted = phrased("must pass", "test", fenced("", j.assertion))
	}
	j.restore(j.base)
	var blanks []blank
	for _, name := range definitions {
		blanks = append(blanks, j.blanks(j.project.Definers(name)[0], name)...)
	}
	if next, passes := j.tryBlanks(blanks, wanted, c, func(o outcome) bool { return o.gains > 0 }); passes {
		return next
	}
	j.restore(files)
	return best
}

// fillExample does so in the attempt's own function, if an example fails there.
func (j *job) fillExample(best outcome, c checks) outcome {
	e := best.example
	if e == nil || !slices.Contains(j.changedFunctions(), e.name) {
		return best
	}
	blanks := j.blanks(j.exporterOf(e.name), e.name)
	slices.Reverse(blanks) // the result is put together last
	wanted := j.restated() + "\n" + phrased("must give", "call", e.call, "value", e.expected)
	isMet := func(o outcome) bool { return strings.Contains(strings.Join(o.passed, ""), e.call) }
	if next, passes := j.tryBlanks(blanks[:min(len(blanks), 2)], wanted, c, isMet); passes {
		return next
	}
	return best
}

// tryBlanks keeps the first new line with which all checks pass. A model that sees a faulty line copies it; one that does not writes what is usual there.
func (j *job) tryBlanks(blanks []blank, wanted string, c checks, isBetter func(outcome) bool) (_ outcome, passes bool) {
	defer j.goBack(j.mark())
	files := j.Files()
	for _, b := range blanks[:min(len(blanks), mostBlanks)] {
		before := j.file(b.path).Text
		lines := repomap.Lines(before)
		if b.line >= len(lines) || lines[b.line] != b.hidden {
			break // the user has typed into it
		}
		if lines[b.line] = j.fillBlank(b, wanted); lines[b.line] == "" || !j.saveText(b.path, before, patch.Retyped(before, strings.Join(lines, ""))) {
			continue
		}
		if next := j.verify(c); next.failure == "" && isBetter(next) && !j.listsResults(c.examples) {
			return next, true
		}
		j.restore(files)
	}
	return outcome{}, false
}

// blank is a definition with the end of one line hidden.
type blank struct {
	path, code, start string
	line              int
	hidden            string // that line, whole
}

// blanks gives one for each line that works something out, if the definition is a short one.
func (j *job) blanks(path, name string) (found []blank) {
	lines := repomap.Lines(j.file(path).Text)
	for _, b := range repomap.Blocks(lines) {
		if b.Name != name || !j.mayShow(path) || b.End-b.Start > partLines {
			continue
		}
		for n := b.Start; n < b.End; n++ {
			match := computing().FindStringSubmatch(lines[n])
			if match != nil && !strings.ContainsAny(match[2][:1], "/*#") && (strings.TrimSpace(lines[n]) != b.Head || n == b.End-1) {
				hidden := slices.Clone(lines)
				hidden[n] = match[1] + blankMark + "\n"
				found = append(found, blank{path, b.Text(hidden), match[1], n, lines[n]})
			}
		}
	}
	return found
}

// fillBlank asks in a thread of its own, which has never held the line. It returns the line, or "".
func (j *job) fillBlank(b blank, wanted string) string {
	j.thread, j.temperature = thread{}, 0
	answer, _ := j.ask(question{
		text: phrased("blank", "wanted", wanted, "code", fenced(b.path, b.code), "blank", blankMark), maxTokens: 80, plain: true,
		enough: goesOnAfterBlock,
	})
	code, _, _ := firstBlock(answer+"\n"+fence, false) // a reply with the whole definition is cut short
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); strings.Contains(b.code, line) || strings.Contains(line, blankMark) || strings.HasPrefix(line, "//") {
			continue
		}
		value := strings.TrimSpace(strings.TrimPrefix(line, strings.TrimSpace(b.start)))
		if isPlainValue(value) && !isPlainValue(strings.TrimPrefix(b.hidden, b.start)) {
			return "" // it only gives what the check expects
		}
		return b.start + value + "\n"
	}
	return ""
}

// isPlainValue reports whether an expression reads no variable.
func isPlainValue(expression string) bool {
	expression = strings.TrimRight(notCode().ReplaceAllStringFunc(expression, withoutComment), "; \n")
	_, result, _ := strings.Cut(expression, "=> ")
	call := "f(" + strings.ReplaceAll(cmp.Or(result, expression), "`", `"`) + ")"
	found := callsIn(call)
	return len(found) > 0 && found[0].call == call && !strings.Contains(call, "${")
}
