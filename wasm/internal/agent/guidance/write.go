package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/patch"
)

// write has the model write one file as plain text, and saves it.
func (j *job) write(name, hint string) {
	j.show(name)
	before, _ := j.text(name)
	switch {
	case j.computed != "" && !j.exists(name) && repomap.HasExtension(name, "txt"):
		j.writeResult(name)
	case j.exists(name) && !j.mayShow(name):
		j.obstacle = name + " could not be read as text"
	case isShort(before):
		j.writeWhole("rewrite", name, before, hint)
	case j.writePart(name, hint):
		j.writeOtherParts(name, hint)
	}
}

// draft asks one of the questions that are answered with a file's text.
func (j *job) draft(section, name, before, hint string) (string, bool) {
	if hint != "" {
		hint = "\n" + hint + "\n"
	}
	request, words := j.restated(), j.request.text
	if strings.HasPrefix(section, "explain") && j.isNewMatter(name) {
		request = phrased("request", "request", j.request.text)
	} else if j.hasShortPrevious() {
		words = phrased("follow-up as said", "previous", j.request.previous, "request", j.request.text)
	}
	text := phrased(section, "request", request, "words", words, "hint", hint, "path", name, "part", fenced(name, before))
	tool := "edit"
	if !j.exists(name) {
		tool = "write"
	}
	like := before
	if repomap.HasExtension(name, "md mdx") {
		like += fence
	}
	code, ok := j.askForCode(text, tool, name, like)
	if code = withoutLabel(code, name, before); repomap.IsScript(name) && j.uses(Mend) {
		code = withoutFirstDrafts(before, withFirstIndent(j.withoutLabels(before, code)))
		if len(j.named) == 0 {
			code = withoutClosingRemarks(j.request.text, before, code)
		}
	}
	return code, ok
}

func (j *job) writeWhole(section, name, before, hint string) {
	unasked := j.mark()
	if !j.exists(name) {
		section = "create"
		hint = strings.TrimSpace(hint + "\n" + j.showSibling(name))
		j.tell(j.moduleStyle(name))
	}
	var code, others string
	after, ok := j.draftInFull(section, name, before, hint, func(drafted string) string {
		code = drafted
		var own string
		if own, others = j.othersApart(name, before, code); own != code && strings.TrimSpace(withoutComments(own)) == "" {
			return before
		}
		return j.mended(name, before, own)
	})
	if !ok {
		if j.obstacle == cutOff && j.exists(name) && !slices.Contains(j.touched, name) {
			j.copied = append(j.copied, name) // it has found nothing to change here, however long it looked
		}
		return
	}
	j.sent[name] = code
	isAsSent := after == patch.Retyped(before, code)
	if isAsSent && after == before && strings.TrimSpace(code) != strings.TrimSpace(before) && slices.Equal(j.named, []string{name}) {
		after = code // blanks or quotes were the point
	}
	if after == before && j.exists(name) {
		j.goBack(unasked) // a model that has copied one file copies the next
	} else if len(j.unlogged) > 0 && len(j.exchanges) > len(unasked.exchanges) {
		j.amend(func(e *llm.Exchange) {
			if e.Shown = with(e.Shown, name, after); !isAsSent {
				e.Answer = fenced(name, after) // or it would go on from its own version
			}
		})
	}
	if !j.saveText(name, before, after) && !slices.Contains(j.touched, name) {
		j.copied = append(j.copied, name)
	}
	for _, defined := range repomap.Definitions(others) {
		j.splice(j.project.Definers(defined), others)
	}
}

// writeResult saves what a program has printed, in the model's wording. Asked for a code block after a program, it would write more code.
func (j *job) writeResult(name string) {
	answer, stop := j.ask(question{text: phrased("result", "request", j.restated(), "path", name), showAs: llm.Delta{Type: llm.CallDelta, Name: "write"}, enough: goesOnAfterBlock})
	if code, _, closed := firstBlock(answer, false); closed {
		answer = code
	}
	if isMiscopied(j.computed, strings.TrimSpace(answer)) {
		answer = j.computed
	}
	if answer = strings.TrimSpace(withoutLabel(answer, name, "")); stop == llm.StopEnd && answer != "" {
		j.saveText(name, "", j.mended(name, "", answer+"\n"))
	}
}

// withoutLabels drops the new comments that only name a file, where a model has put pieces of several into one block.
func (j *job) withoutLabels(before, code string) string {
	return strings.Join(slices.DeleteFunc(repomap.Lines(code), func(line string) bool {
		label, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
		_, isFile := j.project.File(label)
		return isComment && isFile && !strings.Contains(before, line)
	}), "")
}
