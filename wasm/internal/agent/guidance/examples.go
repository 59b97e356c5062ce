package guidance

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

const mostExamples = 3

// example is a call with plain values that the request itself writes out, such as total(4, 2).
type example struct {
	name, call string
	before     string // what it gave before any change, or ""
	expected   string // as the request writes it, or ""
	described  bool   // the model has written the call, from the request's words
	guessed    bool   // and the request does not give all of its values, or not its result
	asked      bool   // for expected
}

var (
	callStart = pattern.Lazy(`(?:^|[^\w$.])([A-Za-z_$][\w$]*)\(`)
	number    = pattern.Lazy(`-?\d+(?:[.,]\d+)?`)
	crash     = pattern.Lazy(`ReferenceError|is not a function|is not iterable|Cannot read|has no member`)
	literal   = pattern.Lazy(`"[^"\n]*"|'[^'\n]*'|\b\d+(?:\.\d+)?`)
	// plainToken is one token of a literal value.
	plainToken = pattern.Lazy(`^\s*(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w$]+\s*:|-?[\d.]+|true|false|null|undefined|new Date\(|[\[\]{}(),:])`)
)

// examples finds them in the request.
func (j *job) examples() []*example { return callsIn(j.request.text) }

// callsIn finds the calls in a text whose arguments are plain values.
func callsIn(text string) (found []*example) {
	for _, at := range callStart().FindAllStringSubmatchIndex(text, -1) {
		if strings.HasSuffix(text[:at[2]], "new ") {
			continue
		}
		end := at[1]
		for depth := 1; depth > 0 && end > 0; {
			token := plainToken().FindString(text[end:])
			if end += len(token); token == "" {
				end = 0
			} else if strings.HasSuffix(token, "(") {
				depth++
			} else if strings.HasSuffix(token, ")") {
				depth--
			}
		}
		if end > at[1]+1 && len(found) < mostExamples && !slices.ContainsFunc(found, func(e *example) bool { return e.call == text[at[2]:end] }) {
			found = append(found, &example{name: text[at[2]:at[3]], call: text[at[2]:end]})
		}
	}
	return found
}

// exporterOf finds the module that now exports a name, or "".
func (j *job) exporterOf(name string) string {
	for _, path := range slices.Concat(j.touched, j.named, j.project.Definers(name)) {
		if repomap.IsScript(path) && slices.Contains(repomap.Exports(j.file(path)), name) {
			return path
		}
	}
	return ""
}

const gives, throws = "gives ", "an error: "

// program prints what the call gives. It is "" if there is no module to import it from.
func (e *example) program(module string) string {
	if module == "" {
		return ""
	}
	return fmt.Sprintf("import { %s } from %q;\ntry {\n  const value = await %s;\n"+
		"  console.log(%q + (typeof value === \"number\" ? value : JSON.stringify(value)));\n} catch (error) {\n  console.log(%q + error);\n}",
		e.name, "./"+module, e.call, gives, gives+throws)
}

func (e *example) valueIn(results map[string]llm.Result) string {
	result := results[e.call]
	if at := strings.LastIndex(result.Text, gives); ran(result) && !result.IsError && at >= 0 {
		return phrase.ClipBytes(strings.TrimSpace(result.Text[at+len(gives):]), 300)
	}
	return ""
}

// verifyExample passes a new value that the request names. Otherwise the model says which value the request wants, since that takes its language.
func (j *job) verifyExample(o *outcome, e *example, value string) {
	if value == "" {
		if j.exporterOf(e.name) == "" && j.definesOnly(e.name) != "" && j.moduleStyle(".js") == phrased("modules") {
			o.fail(exampleFault, j.definesOnly(e.name)+" does not export "+e.name+".", j.definesOnly(e.name))
		}
		return
	}
	if e.described && !j.canJudge(e, value) {
		return
	}
	_, after, _ := strings.Cut(j.request.text, e.call)
	for _, other := range j.examples() {
		after, _, _ = strings.Cut(after, other.call)
	}
	written := literal().FindAllString(after, -1)
	isPlain := value != e.before && names(after, value) && len(written) <= max(1, len(literal().FindAllString(value, -1)))
	if len(written) == 1 && strings.ContainsAny(written[0][:1], `"'`) && strings.HasPrefix(value, `"`) && !isPlain && bare(written[0]) != bare(e.before) && !e.asked {
		e.expected, e.asked = written[0], true // the one text that follows the call
	}
	if !isPlain {
		j.askExpected(e)
	}
	if strings.HasPrefix(value, "{") && e.expected != "" && names(value, e.expected) && !names(e.before, e.expected) {
		o.gains, o.passed = o.gains+1, append(o.passed, fmt.Sprintf("`%s` gives %s", e.call, value)) // the request gives one field of it
		return
	}
	switch stillWrong := value == e.before && len(j.examples()) == 1; {
	case e.expected != "" && bare(e.expected) != bare(value) && bare(e.expected) != bare(e.before):
		o.example = cmp.Or(o.example, e)
		o.fail(exampleFault, fmt.Sprintf("`%s` gives %s, but should give %s.", e.call, value, e.expected), j.exporterOf(e.name))
	case e.expected != "" && bare(e.expected) == bare(e.before): // it is to stay as it is, or the model has misread the complaint
		o.remarks = append(o.remarks, fmt.Sprintf("`%s` gives %s, and gave %s.", e.call, value, e.before))
	case stillWrong:
		o.fail(exampleFault, fmt.Sprintf("`%s` still gives %s.", e.call, value), j.exporterOf(e.name))
	case strings.HasPrefix(value, throws) && crash().MatchString(value) && !strings.Contains(j.prose(), "Error"):
		o.fail(exampleFault, fmt.Sprintf("`%s` gives %s", e.call, value), j.exporterOf(e.name))
	case bare(e.expected) != bare(value) && !isPlain:
		o.remarks = append(o.remarks, fmt.Sprintf("`%s` gives %s.", e.call, value))
	default:
		if e.before != "" {
			o.gains++
		}
		o.passed = append(o.passed, fmt.Sprintf("`%s` gives %s", e.call, value))
	}
}

// askExpected has the model say, once, which of the request's values a call should give.
func (j *job) askExpected(e *example) {
	if e.asked {
		return
	}
	before, temperature := j.mark(), j.temperature
	j.temperature = 0
	q := question{text: phrased("expected", "call", e.call), maxTokens: 60}
	answer, _ := j.ask(q)
	if e.before != "" && bare(strings.Trim(answer, "`. \n")) == bare(e.before) { // it may only repeat what it was told that the call gives
		j.thread = thread{told: []string{j.restated()}}
		answer, _ = j.ask(q)
	}
	j.goBack(before)
	if answer = strings.Trim(answer, "`. \n"); names(j.prose(), answer) {
		e.expected = answer
	}
	e.asked, j.temperature = true, temperature
}

// prose is the request without its examples' calls.
func (j *job) prose() string {
	prose := j.request.text
	for _, e := range j.examples() {
		prose = strings.ReplaceAll(prose, e.call, " … ")
	}
	return prose
}

// definesOnly finds a written file that has gained a definition of a name.
func (j *job) definesOnly(name string) string {
	for _, path := range j.changed() {
		before, _ := j.project.File(path)
		if slices.Contains(j.file(path).Defines, name) && !slices.Contains(before.Defines, name) {
			return path
		}
	}
	return ""
}

// bare is a value without the quotes and the spacing in which writings of it differ.
func bare(value string) string {
	value = strings.NewReplacer(`"`, "", "'", "", "`", "", "“", "", "”", "", ", ", ",", ": ", ":", "{ ", "{", " }", "}", "[ ", "[", " ]", "]").Replace(value)
	if whole, fraction, found := strings.Cut(value, "."); found && strings.Trim(whole+fraction, "-0123456789") == "" {
		return strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
	}
	return value
}

// names reports whether a text holds a value.
func names(text, value string) bool {
	if bare(value) == "" {
		return strings.Contains(text, value) && value != ""
	}
	if _, err := strconv.ParseFloat(bare(value), 64); err == nil {
		return slices.ContainsFunc(number().FindAllString(text, -1), func(n string) bool { return bare(strings.Replace(n, ",", ".", 1)) == bare(value) })
	}
	return hasWord(bare(text), bare(value)) || hasWord(text, value)
}
