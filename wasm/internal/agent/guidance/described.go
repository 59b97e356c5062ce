package guidance

import (
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
)

// describedExample has the model write as a call an example that the request gives in words, for a function that has just changed.
// A model makes up values and results, so one that the request does not bear out is only a guess.
func (j *job) describedExample(origin thread) []*example {
	functions := j.changedFunctions()
	if len(functions) != 1 || !literal().MatchString(j.request.text) {
		return nil
	}
	defer j.goBack(j.mark())
	j.goBack(origin) // or it would say what its own code gives
	if file, _ := j.project.File(j.exporterOf(functions[0])); slices.Contains(j.explained, file.Path) {
		j.thread = thread{}
		j.tell(file.Path + "\n" + fenced(file.Path, file.Text))
	}
	q := question{text: phrased("example", "request", j.restated(), "name", functions[0]), maxTokens: 60, enough: func(text string) bool {
		_, result, _ := strings.Cut(text, "->")
		return strings.Contains(result, "\n")
	}}
	answer, _ := j.ask(q)
	if !hasWord(answer, functions[0]) && strings.Contains(answer, "->") { // it has repeated the question's own example
		q.text = phrased("own example", "name", functions[0])
		answer, _ = j.ask(q)
	}
	written, result, _ := strings.Cut(answer, "->")
	result, _, _ = strings.Cut(result, "\n")
	found, result := callsIn(written), strings.Trim(result, "`.; ")
	if len(found) != 1 || found[0].name != functions[0] {
		return j.lastExample(functions[0])
	}
	e, given := found[0], j.request.previous+"\n"+j.request.text // a follow-up may give only the new result
	values := literal().FindAllString(e.call, -1)
	if e.asked, e.described = true, true; names(j.request.text, result) {
		e.expected = result
	}
	e.guessed = e.expected == "" || len(values) == 0 || slices.ContainsFunc(values, func(value string) bool {
		return !names(given, value) || bare(value) == strings.TrimPrefix(bare(result), "-")
	})
	return append(found, likeExamples(j.request.text, e)...)
}

var signedLiteral = pattern.Lazy(`"[^"\n]*"|'[^'\n]*'|(?:\B-)?\b\d+(?:\.\d+)?`)

// likeExamples finds the other pairs of a value and a result that a request joins in the same words as an example's: 5 gives "V", 9 gives "IX".
// If a value has two results, the request also tells what is wrong, and none is taken.
func likeExamples(request string, e *example) (others []*example) {
	type pair struct{ value, link, result string }
	var pairs []pair
	at := signedLiteral().FindAllStringIndex(request, -1)
	for i := 1; i < len(at); i++ {
		pairs = append(pairs, pair{request[at[i-1][0]:at[i-1][1]], request[at[i-1][1]:at[i][0]], request[at[i][0]:at[i][1]]})
	}
	own := slices.IndexFunc(pairs, func(p pair) bool {
		return bare(e.name+"("+p.value+")") == bare(e.call) && bare(p.result) == bare(e.expected) && strings.ContainsFunc(p.link, unicode.IsLetter)
	})
	if own < 0 || e.guessed {
		return nil
	}
	values := []string{pairs[own].value}
	for i, p := range pairs {
		if i == own || p.link != pairs[own].link || isNumber(p.value) != isNumber(values[0]) || isNumber(p.result) != isNumber(pairs[own].result) {
			continue
		}
		if slices.Contains(values, p.value) {
			return nil
		}
		values = append(values, p.value)
		others = append(others, &example{name: e.name, call: e.name + "(" + p.value + ")", expected: p.result, described: true, asked: true})
	}
	return others[:min(len(others), mostExamples)]
}

func isNumber(text string) bool { return number().FindString(text) == text }

// lastExample gives, as a guess, the call of a function that was tried for the last request.
func (j *job) lastExample(function string) []*example {
	for _, m := range slices.Backward(j.request.before) {
		if m.Role != llm.Assistant {
			continue
		}
		found := callsIn(m.Text())
		if len(found) != 1 || found[0].name != function {
			break
		}
		found[0].asked, found[0].described, found[0].guessed = true, true, true
		return found
	}
	return nil
}

// changedFunctions lists the exported functions that are new or differ, in modules that can be loaded.
func (j *job) changedFunctions() (functions []string) {
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		now := j.file(name)
		lines := repomap.Lines(now.Text)
		for _, b := range repomap.Blocks(lines) {
			if j.isLoadable(name) && slices.Contains(repomap.Exports(now), b.Name) && strings.Contains(b.Head, "(") && !strings.Contains(b.Head, "()") && !strings.Contains(before.Text, b.Text(lines)) {
				functions = append(functions, b.Name)
			}
		}
	}
	return functions
}

// canJudge reports whether what a described call gives says anything of the code. A guess does if it gives a text
// that the request complains of, or one that the request writes in another way; that is then expected.
func (j *job) canJudge(e *example, value string) bool {
	if strings.HasPrefix(value, throws+"TypeError") || value == "NaN" && !hasWord(j.request.text, "NaN") {
		return false // the call most likely lacks something that the request takes for granted
	}
	if !e.guessed {
		return true
	}
	if !strings.HasPrefix(value, `"`) {
		return false
	}
	quoted := repomap.Quotations(j.request.text)
	if slices.Contains(quoted, bare(value)) {
		return slices.Contains(quoted, bare(e.expected))
	}
	if sample := respelling(j.request.text, strings.Trim(value, `"`)); sample != "" && !strings.Contains(e.call, sample) {
		e.expected, e.guessed = `"`+sample+`"`, false
	}
	return !e.guessed
}

// respelling finds the quotation or the run of words in a request that has just the letters and digits of a value, or "".
// If the request has the value too, it may be either the complaint or the wish, and none is found.
func respelling(request, value string) string {
	letters := func(text string) string {
		kept := slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		slices.Sort(kept)
		return string(kept)
	}
	samples := repomap.Quotations(request)
	if words, n := strings.Fields(request), len(strings.Fields(value)); n > 1 && figure().MatchString(value) {
		for at := 0; at+n <= len(words); at++ {
			samples = append(samples, strings.Trim(strings.Join(words[at:at+n], " "), `.,;:!?"'`))
		}
	}
	at := slices.IndexFunc(samples, func(sample string) bool { return letters(sample) == letters(value) })
	if at < 0 || len(letters(value)) < 2 || slices.Contains(samples, value) {
		return ""
	}
	return samples[at]
}
