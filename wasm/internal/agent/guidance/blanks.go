package guidance

import (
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

// fillBlanks hides one line after another of the code that a failing check runs, and has the model write it anew.
// A model that sees a faulty line copies it; one that does not writes what is usual there. The first that makes the check pass is kept.
func (j *job) fillBlanks(best outcome, c checks) outcome {
	defer j.goBack(j.mark())
	files := j.Files()
	j.restore(j.base)
	blanks := j.blanks()
	for _, b := range blanks[:min(len(blanks), mostBlanks)] {
		before := j.file(b.path).Text
		lines := repomap.Lines(before)
		if lines[b.line] = j.fillBlank(b, c); lines[b.line] == "" || !j.saveText(b.path, before, patch.Retyped(before, strings.Join(lines, ""))) {
			continue
		}
		if next := j.verify(c); next.failure == "" && next.gains > 0 {
			return next
		}
		if j.restore(j.base); j.file(b.path).Text != before {
			break // the user has typed into it
		}
	}
	j.restore(files)
	return best
}

// blank is a definition with the end of one line hidden.
type blank struct {
	path, code, start string
	line              int
}

// blanks gives one for each line that works something out, in the short definitions that the failing check runs.
func (j *job) blanks() (found []blank) {
	for _, name := range repomap.Unique(j.called) {
		path := j.project.Definers(name)[0]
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
					found = append(found, blank{path, b.Text(hidden), match[1], n})
				}
			}
		}
	}
	return found
}

// fillBlank asks in a thread of its own, which has never held the line. It returns the line, or "".
func (j *job) fillBlank(b blank, c checks) string {
	j.thread, j.temperature = thread{}, 0
	wanted := j.request.text
	if j.assertion != "" && c.failing > 0 {
		wanted = phrased("must pass", "test", fenced(b.path, j.assertion))
	}
	answer, _ := j.ask(question{
		text: phrased("blank", "wanted", wanted, "code", fenced(b.path, b.code), "blank", blankMark), maxTokens: 80, plain: true,
		enough: goesOnAfterBlock,
	})
	code, _, _ := firstBlock(answer+"\n"+fence, false) // a reply with the whole definition is cut short
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); !strings.Contains(b.code, line) && !strings.Contains(line, blankMark) && !strings.HasPrefix(line, "//") {
			return b.start + strings.TrimSpace(strings.TrimPrefix(line, strings.TrimSpace(b.start))) + "\n"
		}
	}
	return ""
}
