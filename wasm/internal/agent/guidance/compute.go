package guidance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/phrase"
)

// programForm takes the lines that load the data, the model's functions, the name of the one to call, and its arguments.
const programForm = "%s\n%sconst solved = await %s(%s);\nconsole.log(typeof solved === \"object\" ? JSON.stringify(solved) : String(solved));"

func (j *job) isData(name string) bool {
	text, _ := j.text(name)
	_, ok := readData(name, text)
	return ok
}

// dataFiles lists the data in view, if the request is about data and not about a program.
func (j *job) dataFiles() []string {
	aboutData := slices.ContainsFunc(j.named, j.isData) || j.followsResult() || !slices.ContainsFunc(j.named, isProgram) && (j.isData(j.focus) || len(j.fresh) > 0)
	paths := repomap.Unique(slices.Concat(j.named, []string{j.focus}, j.inView))
	if earlier, _ := j.project.Paths(j.request.previous); !slices.ContainsFunc(j.named, j.isData) && aboutData && slices.ContainsFunc(earlier, j.isData) && j.namesOnlyColumns(earlier) {
		paths = earlier // a follow-up is about the same data, unless it speaks of other
	} else if !slices.ContainsFunc(j.named, j.isData) { // or it joins the two
		used := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return !j.holds("`, from " + name + ",") })
		paths = repomap.Unique(slices.Concat(used[:min(len(used), 1)], j.hintedData(), paths))
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return !aboutData || !j.isData(name) })
	if len(paths) == 1 {
		paths = append(paths, slices.DeleteFunc(j.hintedData(), func(other string) bool { return !j.isLookedUpIn(paths[0], other) })...)
	}
	return paths[:min(len(paths), max(len(j.named), 2))]
}

// isLookedUpIn reports whether one file's records refer to another's, and the request has a field that only the other has.
func (j *job) isLookedUpIn(name, other string) bool {
	own, _ := readData(name, j.file(name).Text)
	table, _ := readData(other, j.file(other).Text)
	columns, isAsked, refers := own.columns(), false, false
	for field, keys := range table.columns() {
		isAsked = isAsked || columns[field] == nil && field != "id" && hasWord(j.request.text, field)
		for _, values := range columns {
			refers = refers || len(keys) == len(table.records) && !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(keys, value) })
		}
	}
	return isAsked && refers
}

// hintedData lists the data whose name is a word of the request, or that with one more letter.
func (j *job) hintedData() []string {
	return slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool {
		stem := strings.ToLower(repomap.Stem(name))
		return !j.isSpokenOf(name) && (len(stem) < 5 || !hasWord(strings.ToLower(j.request.text), stem[:len(stem)-1])) || !j.isData(name)
	})
}

// namesOnlyColumns reports whether each word that hints at other data is a column of some files, whose values the request names too.
func (j *job) namesOnlyColumns(paths []string) bool {
	return !slices.ContainsFunc(j.hintedData(), func(hinted string) bool {
		return !slices.ContainsFunc(paths, func(name string) bool {
			d, _ := readData(name, j.file(name).Text)
			values := d.columns()[strings.TrimSuffix(strings.ToLower(repomap.Stem(hinted)), "s")]
			return name == hinted || slices.ContainsFunc(values, func(value string) bool { return hasWord(j.request.text, value) })
		})
	})
}

// writesFromData reports whether there is a text to write besides data to read.
func (j *job) writesFromData() bool {
	return (j.followsResult() || slices.ContainsFunc(j.named, func(name string) bool { return repomap.HasExtension(name, "txt md") })) && len(j.dataFiles()) > 0
}

// followsResult reports whether the last request saved what a program printed, and this one is likeliest about that file.
func (j *job) followsResult() bool {
	return j.opened > 0 && j.opened <= len(j.exchanges) && strings.Contains(j.exchanges[j.opened-1].Question, phrased("computed", "output", "")) &&
		j.request.followsChange && slices.Contains(j.request.recent, j.focus) && repomap.HasExtension(j.focus, "txt")
}

// compute has a question about data worked out by a program, and tells the model what that printed.
// It returns what the user must know of the result.
func (j *job) compute() (caveat string) {
	paths := j.dataFiles()
	j.show(paths...)
	if paths = slices.DeleteFunc(paths, func(name string) bool { return !j.mayShow(name) }); len(paths) == 0 || !j.uses(Compute) || !j.has("run_js") {
		return ""
	}
	var names, loads, shapes, doubts []string
	var conditions []condition
	for i, path := range paths {
		text, _ := j.text(path)
		d, _ := readData(path, text)
		if i == 0 {
			conditions = d.conditions(j.request.text)
		}
		name := variableFor(path, names)
		names, doubts = append(names, name), append(doubts, d.doubts...)
		loads = append(loads, fmt.Sprintf("const %s = "+d.load+";", name, path))
		shapes = append(shapes, d.shape("The array `"+name+"`, from "+path+",")+d.matching(j.request.text))
	}
	at := slices.IndexFunc(j.exchanges, func(e llm.Exchange) bool { return strings.Contains(e.Question, "`, from "+paths[0]+",") })
	if j.uses(Isolate) && len(j.fresh) > 0 && at <= 0 { // other files lead the program astray
		j.thread, j.opened = thread{exchanges: slices.Clone(j.exchanges[:at+1])}, 0
	}
	before, hint, request := j.mark(), "", j.restated()
	if at >= 0 {
		shapes = append(shapes, phrased("same records"))
	}
	defer func() { j.temperature = 0 }()
	for try := range 3 {
		text := phrased("program", "variables", strings.Join(shapes, "\n\n"), "names", strings.Join(names, ", "), "request", request, "hint", hint)
		if code, ok := j.askForCode(text, "run_js", "", ""); ok {
			if at := slices.IndexFunc(conditions, func(c condition) bool { return !c.isIn(code) }); at >= 0 && try == 0 {
				hint = "\n" + phrased("condition", "value", conditions[at].value) + "\n"
				j.goBack(before)
				continue
			}
			if len(j.fresh) > 0 && strings.Contains(request, j.fresh[0]) && strings.Contains(withoutComments(code), j.fresh[0]) { // it writes the file itself
				request = strings.ReplaceAll(request, j.fresh[0], phrased("return value"))
				j.goBack(before)
				continue
			}
			program := fmt.Sprintf(programForm, strings.Join(loads, "\n"), functionsOf(code), solver(code, before), strings.Join(names, ", "))
			result := j.do(call{"run_js", map[string]any{"code": program}})[0]
			if try == 0 && slices.Contains([]string{"0", "[]"}, result.Text) { // a filter that matches nothing is likelier than such an answer
				hint = "\n" + phrased("found nothing") + "\n"
				j.goBack(before)
				continue
			}
			if try == 0 && j.repeatsLastResult(result.Text) {
				j.thread, shapes, request = thread{}, shapes[:len(paths)], phrased("request", "request", j.request.text)
				before = j.mark()
				continue
			}
			if !result.IsError && !isEmptyResult(result.Text) && (try > 0 || !j.isMadeUp(result.Text, paths)) {
				j.computed = unwrapped(j.request.text, strings.TrimSpace(result.Text))
				j.tell(phrased("computed", "output", phrase.ClipBytes(j.computed, wholeBytes/2)))
				return strings.Join(doubts, " ")
			}
			hint = "\n" + phrased("avoid", "failure", "it printed "+brief(result.Text)) + "\n"
		}
		j.goBack(before)
		j.temperature = resampling
	}
	j.show(paths...) // or it would make the records up
	return "**No program that worked this out would run, so it is only the model's guess.**"
}

// solver is the function to call: solve, unless the model has copied that from an earlier answer and added another that nothing calls.
func solver(code string, earlier thread) string {
	last, solve := append([]string{""}, repomap.Definitions(functionsOf(code))...), strings.TrimSpace(definitionOf(code, "solve"))
	isCopy := solve != "" && slices.ContainsFunc(earlier.exchanges, func(e llm.Exchange) bool { return strings.Contains(e.Answer, solve) })
	if name := last[len(last)-1]; isCopy && strings.Count(code, name+"(") == 1 {
		return name
	}
	return "solve"
}

// repeatsLastResult reports whether the output for a new file has what the last request saved in another, and more. The model has answered both requests.
func (j *job) repeatsLastResult(output string) bool {
	if len(j.fresh) == 0 || !j.request.followsChange || !repomap.HasExtension(j.request.recent[0], "txt") {
		return false
	}
	last := strings.TrimSpace(j.file(j.request.recent[0]).Text)
	return len(last) > 2 && hasWord(output, last) && len(figure().FindAllString(output, -1)) == len(figure().FindAllString(last, -1))+1
}

// unwrapped makes a list of values out of a list of objects that hold one each, unless the request has their key or a brace.
// The model cannot be asked which was meant: it picks the form that it is shown first.
func unwrapped(request, result string) string {
	var objects []map[string]json.RawMessage
	if json.Unmarshal([]byte(result), &objects) != nil || len(objects) < 2 || strings.Contains(request, "{") {
		return result
	}
	var values []string
	for _, object := range objects {
		if len(object) != 1 {
			return result
		}
		for key, value := range object {
			if objects[0][key] == nil || hasWord(request, key) {
				return result
			}
			values = append(values, string(value))
		}
	}
	return "[" + strings.Join(values, ",") + "]"
}

// isMadeUp reports whether a program has printed one long word that its data does not have.
func (j *job) isMadeUp(output string, paths []string) bool {
	isWord := len(output) > len("false") && !strings.ContainsFunc(output, func(r rune) bool { return !unicode.IsLower(r) })
	return isWord && !slices.ContainsFunc(paths, func(name string) bool { return strings.Contains(strings.ToLower(j.file(name).Text), output) })
}

// variableFor names the variable for a file's records.
func variableFor(path string, taken []string) string {
	name := strings.ToLower(strings.Join(repomap.Names(repomap.Stem(path)), "_"))
	if name == "" || !unicode.IsLetter(rune(name[0])) || slices.Contains(slices.Concat(taken, []string{"files", "export", "import", "default", "new", "package"}), name) {
		return fmt.Sprint("rows", len(taken)+1)
	}
	return name
}

// functionsOf drops what a model puts around its function: made-up data, a trial call, imports.
func functionsOf(code string) string {
	var kept strings.Builder
	lines := repomap.Lines(code)
	for _, b := range repomap.Blocks(lines) {
		if b.Name != "" && (strings.Contains(b.Head, "function") || strings.Contains(b.Head, "=>")) {
			kept.WriteString(strings.Replace(b.Text(lines), "export ", "", 1))
		}
	}
	return kept.String()
}

func isEmptyResult(output string) bool {
	return output == "null" || slices.ContainsFunc([]string{"undefined", "NaN", "Infinity", "[object Object]"}, func(sign string) bool { return strings.Contains(output, sign) })
}
