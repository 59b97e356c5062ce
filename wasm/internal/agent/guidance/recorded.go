package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
)

// recordTest writes a new test by code, where the model's own fails or is missing. The model gives only the calls, and what they give now is
// what the test expects. A small model cannot work out a result, and writes for Jest in any project.
func (j *job) recordTest(best outcome, c checks) (o outcome, done bool) {
	if best.failure == "" || !j.onlyWantsTest() || !repomap.IsScript(j.fresh[0]) || c.failing > 0 || !j.has("run_js") {
		return best, false
	}
	test := j.fresh[0]
	function, module := j.functionToTest(test)
	head, form := j.testForm(test)
	if function == "" || form == "" {
		return best, false
	}
	examples := j.askForCalls(function, module)
	results := j.run(checks{examples: examples}, nil)
	var cases []string
	for _, e := range examples {
		if value := e.valueIn(results); value != "" && !strings.HasPrefix(value, throws) && !isEmptyResult(value) {
			cases = append(cases, fmt.Sprintf(form, e.call, value))
		}
	}
	if len(cases) == 0 {
		return best, false
	}
	files := j.Files()
	j.saveText(test, j.file(test).Text, head+importOf(function, test, module)+"\n"+strings.Join(cases, ""))
	if o = j.verify(c); o.failure != "" {
		j.restore(files)
		return best, false
	}
	o.remarks = append(o.remarks, "The test expects what `"+function+"` gives now, so see that those values are right.")
	return o, true
}

// functionToTest gives the export that the request names, or the only one of the module that the test is named for.
func (j *job) functionToTest(test string) (name, module string) {
	for _, name := range repomap.CodeNames(j.withoutPaths(j.request.text)) {
		if module := j.exporterOf(name); module != "" && !repomap.IsTest(module) {
			return name, module
		}
	}
	for _, module := range j.inView {
		if exports := repomap.Exports(j.file(module)); len(exports) == 1 && repomap.Stem(module) == repomap.Stem(test) {
			return exports[0], module
		}
	}
	return "", ""
}

func (j *job) askForCalls(function, module string) (examples []*example) {
	if j.read(module); !j.mayShow(module) {
		return nil
	}
	var answer string
	j.alone(func() {
		j.tellText(module)
		answer, _ = j.ask(question{text: phrased("test calls", "request", j.request.text, "name", function), maxTokens: 120})
	})
	return slices.DeleteFunc(callsIn(strings.ReplaceAll(answer, "("+function, " "+function)), func(e *example) bool { return e.name != function })
}

// testForm gives the imports with which the tests in view assert, and the format of one case, which takes a call and its value.
// That is "" for a framework that it does not know.
func (j *job) testForm(test string) (imports, form string) {
	for _, name := range j.inView {
		sibling := j.file(name)
		if name == test || !repomap.IsTest(name) || !isModule(sibling.Text) {
			continue
		}
		if strings.Contains(sibling.Text, "node:test") {
			return "import test from \"node:test\";\nimport assert from \"node:assert/strict\";\n", "test(%[1]q, () => {\n  assert.deepEqual(%[1]s, %[2]s);\n});\n"
		}
		for _, module := range j.project.Imports(sibling) {
			for _, helper := range repomap.Exports(j.file(module)) {
				if strings.Contains(sibling.Text, "\n"+helper+"(") && strings.Contains(definitionOf(j.file(module).Text, helper), "throw ") {
					return importOf(helper, test, module), helper + "(%s, %s);\n"
				}
			}
		}
	}
	return "", ""
}
