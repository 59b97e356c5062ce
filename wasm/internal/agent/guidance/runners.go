package guidance

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

// A project whose tests need the host's programs has them run by bash, where that is on offer.

// hostTests is how the host runs the tests of the language that the request is about, or "".
func (j *job) hostTests() string {
	about := slices.Concat(j.touched, j.fresh, j.named, []string{j.focus}, j.inView)
	at := slices.IndexFunc(about, repomap.IsCode)
	switch {
	case at < 0 || !j.has("bash"):
		return ""
	case path.Ext(about[at]) == ".go":
		return j.goTests(about[at])
	case path.Ext(about[at]) == ".py":
		return j.pythonTests()
	}
	var manifest struct{ DevDependencies map[string]any }
	text, _ := j.text("package.json")
	_ = json.Unmarshal([]byte(text), &manifest)                           // a broken one names no package
	if repomap.IsScript(about[at]) && len(manifest.DevDependencies) > 0 { // the shell cannot see node_modules
		return j.scriptTests()
	}
	return ""
}

// goTests tests the module that a file lies in.
func (j *job) goTests(name string) string {
	folder := path.Dir(name)
	for folder != "." && !j.exists(folder+"/go.mod") {
		folder = path.Dir(folder)
	}
	switch {
	case folder != ".":
		return "go -C " + phrase.ShellWord(folder) + " test ./..."
	case j.exists("go.mod"):
		return "go test ./..."
	}
	return ""
}

// pythonTests chooses pytest unless the project does without it: it runs unittest's tests too, but may not be installed.
func (j *job) pythonTests() string {
	var tests []repomap.File
	usesPytest := false
	for _, file := range j.project.Files {
		isTest := path.Ext(file.Path) == ".py" && repomap.IsTest(file.Path)
		if isTest {
			tests = append(tests, file)
		}
		if isTest || repomap.HasExtension(file.Path, "toml ini cfg") {
			usesPytest = usesPytest || strings.Contains(file.Path+file.Text, "pytest")
		}
	}
	for _, name := range j.touched {
		if path.Ext(name) == ".py" && repomap.IsTest(name) {
			tests = append(tests, j.file(name))
		}
	}
	python := "python3"
	if j.exists(".venv/pyvenv.cfg") {
		python = ".venv/bin/python"
	}
	at := slices.IndexFunc(tests, func(file repomap.File) bool { return strings.Contains(file.Text, "unittest") })
	switch {
	case len(tests) == 0:
		return ""
	case usesPytest || at < 0:
		return python + " -m pytest -q --tb=short"
	}
	if folder := path.Dir(tests[at].Path); folder != "." && !j.exists(folder+"/__init__.py") {
		return python + " -m unittest discover -s " + phrase.ShellWord(folder)
	}
	return python + " -m unittest"
}

// runOnHost gives no result if the tests cannot judge a change: the user has denied them, or their first run tested nothing.
// The work then goes on without them, and the report says why.
func (j *job) runOnHost(command string) llm.Result {
	if j.untested != "" {
		return llm.Result{}
	}
	j.ifDenied = func() { j.untested = "`" + command + "` was not allowed to run." }
	result := j.do(call{"bash", map[string]any{"command": command}})[0]
	j.ifDenied = nil
	if ran(result) && (j.tested || !testedNothing().MatchString(result.Text)) {
		j.tested = true
		return result
	}
	j.untested = cmp.Or(j.untested, "`"+command+"` could not check it: "+strings.Join(strings.Fields(brief(result.Text)), " "))
	return llm.Result{}
}

// What bash, go test, pytest and unittest print.
var (
	testedNothing = pattern.Lazy(`(?m)\A\[(Killed|The command failed|Exit status 12[67]\.)|: No module named pytest$|^Ran 0 tests|^no tests ran`)
	noGoTests     = pattern.Lazy(`\A(?:\?\s.*\[no test files\]\n?|go: .*\n)+\z`)
	cutShort      = pattern.Lazy(`\A\[Killed`)
	doesNotBuild  = pattern.Lazy(`(?m)^FAIL\s.*\[(build|setup) failed\]|^_+ ERROR collecting|^ImportError(: Failed to import test| while loading conftest)`)
	// failureStart captures the test's name, if there is one.
	failureStart = pattern.Lazy(`(?m)^(?:--- FAIL: (\w+).*|(?:FAIL|ERROR): (\w+) \(.*|_+ (?:\w+\.)?(test\w*).* _+|_+ ERROR .* _+|# [\w.-]+(?:/[\w.~-]+)*(?: \[.*\])?\n.*\.go:\d+.*)$`)
	pythonTotals = pattern.Lazy(`(?m)^(?:FAILED \(.*\)|=* ?\d+ (?:failed|passed|error).* in [\d.]+s.*)$`)
	pythonCount  = pattern.Lazy(`[( ](?:failures|errors)=(\d+)|(\d+) (?:failed|error)`)
	sourceLine   = pattern.Lazy(`[\pL\pN_@./-]+\.(?:go|py|[cm]?[jt]sx?)\b`)
)

// failure is what the test program of Go or Python says of one test, or of code that it cannot build.
type failure struct{ test, text string }

func failuresIn(output string) (found []failure) {
	starts := failureStart().FindAllStringSubmatchIndex(output, -1)
	for i, at := range starts {
		end := len(output)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		text := output[at[0]:end]
		found = append(found, failure{strings.Join(failureStart().FindStringSubmatch(text)[1:], ""), text})
	}
	return found
}

// countFailures trusts the totals where there are any, since a long output has lost its middle.
func countFailures(output string) (count int) {
	totals := strings.ReplaceAll(pythonTotals().FindString(output), "expected failures", "")
	for _, match := range pythonCount().FindAllStringSubmatch(totals, -1) {
		n, _ := strconv.Atoi(match[1] + match[2])
		count += n
	}
	return cmp.Or(count, len(failuresIn(output)))
}

// newestFailure prefers one that was not there before.
func newestFailure(output, before string) (failure, bool) {
	all, old := failuresIn(output), failuresIn(before)
	if len(all) == 0 {
		return failure{}, false
	}
	isNew := func(f failure) bool {
		return !slices.ContainsFunc(old, func(was failure) bool { return was.test == f.test })
	}
	return all[max(slices.IndexFunc(all, isNew), 0)], true
}

// brief keeps the first line and the last ones that tell of the fault, as Python's say most.
func (f failure) brief() string {
	const mostLines = 12
	var kept []string
	for line := range strings.Lines(f.text) {
		bare := strings.TrimSpace(line)
		if len(kept) > 0 && slices.ContainsFunc([]string{"FAIL", "===", "Ran ", "goroutine ", "[…"}, func(end string) bool { return strings.HasPrefix(bare, end) }) {
			break
		}
		if strings.Trim(bare, "-^~ ") != "" {
			kept = append(kept, phrase.ClipBytes(strings.Trim(bare, "_ "), 160))
		}
	}
	if len(kept) > mostLines {
		kept = slices.Delete(kept, 1, len(kept)-mostLines+1)
	}
	return strings.Join(kept, "\n")
}

// filesIn lists the project's files that a program on the host has named, often by an absolute path.
func filesIn(project repomap.Map, output string) (named []string) {
	for _, written := range sourceLine().FindAllString(output, -1) {
		if strings.Contains(written, "node_modules/") || strings.Contains(written, "-packages/") {
			continue
		}
		found, _ := project.Paths(written)
		for rest := written; len(found) == 0 && rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if slices.ContainsFunc(project.Files, func(file repomap.File) bool { return file.Path == rest }) {
				found = []string{rest}
			}
		}
		named = append(named, found...)
	}
	return repomap.Unique(named)
}

// suspectsOf lists a failing test's file, and then the files that its failure names or whose definitions it uses.
// Go and Python name no file in an import.
func (j *job) suspectsOf(f failure) []string {
	named := filesIn(j.project, f.text)
	sources := slices.DeleteFunc(slices.Clone(named), repomap.IsTest)
	tests := slices.Concat(j.project.Definers(f.test), named)
	at := slices.IndexFunc(tests, repomap.IsTest)
	if f.test == "" || at < 0 {
		return repomap.Unique(slices.Concat(sources, named))
	}
	test := tests[at]
	for _, name := range repomap.Names(bodyOf(j.file(test).Text, f.test)) {
		sources = append(sources, slices.DeleteFunc(j.project.Definers(name), func(source string) bool {
			return repomap.IsTest(source) || path.Ext(source) != path.Ext(test) || path.Ext(test) == ".go" && path.Dir(source) != path.Dir(test)
		})...)
	}
	if beside := strings.TrimSuffix(test, "_test.go") + ".go"; j.exists(beside) {
		sources = append([]string{beside}, sources...)
	}
	sources = repomap.Unique(sources)
	sources = sources[:min(len(sources), mostShown-1)]
	slices.Reverse(sources) // the likeliest is shown last
	return append([]string{test}, sources...)
}

// bodyOf is the lines of a function or a method.
func bodyOf(text, name string) string {
	lines := repomap.Lines(text)
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, " "+name+"(") })
	if at < 0 {
		return ""
	}
	indentation := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end := at + 1
	for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || indentation(lines[end]) > indentation(lines[at])) {
		end++
	}
	return strings.Join(lines[at:end], "")
}
