package guidance

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

var failingCount = pattern.Lazy(`(?m)^[#ℹ] fail +(\d+)|Tests:? +(\d+) failed|(\d+) failing`)

// findTests notes how the project runs its tests, if it has any.
func (j *job) findTests(c *checks) {
	if c.tests = j.hostTests(); c.tests != "" {
		c.onHost = true
	} else {
		c.tests = j.scriptTests()
	}
}

// scriptTests is the command for a project's tests in JavaScript, or "".
func (j *job) scriptTests() string {
	var settings struct{ Scripts struct{ Test string } }
	text, _ := j.text(manifest)
	_ = json.Unmarshal([]byte(text), &settings) // a broken one names no script
	if script := settings.Scripts.Test; script != "" && !strings.HasPrefix(script, "echo ") {
		return "npm test"
	}
	if slices.ContainsFunc(slices.Concat(j.listed, j.touched), func(name string) bool {
		text, _ := j.text(name)
		return repomap.IsTest(name) && strings.Contains(text, "node:test")
	}) {
		return "node --test"
	}
	return ""
}

func countFailing(result llm.Result) int {
	if !ran(result) || !result.IsError {
		return 0
	}
	count := 0
	if match := failingCount().FindStringSubmatch(result.Text); match != nil {
		count, _ = strconv.Atoi(strings.Join(match[1:], ""))
	}
	if result.Name == "bash" {
		count = max(count, countFailures(result.Text))
	}
	return max(count, 1)
}

func (j *job) verifyTests(o *outcome, c checks, result llm.Result) {
	failing := countFailing(result)
	if ran(result) {
		o.gains += max(c.failing-failing, 0)
	}
	switch {
	case !ran(result):
	case failing == 0 && noGoTests().MatchString(result.Text):
		o.passed = append(o.passed, "it builds, but `"+c.tests+"` finds no test")
	case failing == 0:
		o.passed = append(o.passed, "`"+c.tests+"` passes")
	case c.onHost && cutShort().MatchString(result.Text):
		o.fail(testFault*(c.failing+1), "the tests no longer end in time.", j.changed()...)
	case c.onHost && c.builds && doesNotBuild().MatchString(result.Text):
		o.fail(breakingFault, "it does not build:\n"+fenced("", c.firstFailure(result.Text, c.output)), slices.Concat(j.suspects(c, result.Text), j.changed())...)
		o.breaks = true
	case failing > c.failing || failing == c.failing && j.concerns(c, j.changed()):
		suspects, complaint := j.suspects(c, result.Text), c.firstFailure(result.Text, c.output)
		if c.failing == 0 && len(suspects) > 0 && repomap.IsTest(suspects[0]) {
			j.read(suspects[0]) // two values alone do not say which case has broken
			complaint = strings.TrimSpace(j.lineOf(complaint) + "\n" + complaint)
		}
		o.fail(testFault*failing, "a test fails:\n"+fenced("", complaint), suspects...)
	default:
		o.faults += testFault * failing
		o.testsLeft = fmt.Sprintf("`%s` still fails (%d now, %d before).", c.tests, failing, max(c.failing, j.failedAtFirst))
		o.failAnyway(o.testsLeft)
	}
}

// concerns reports whether the tests that failed at the start are this request's business.
func (j *job) concerns(c checks, paths []string) bool {
	suspects := j.suspects(c, c.output)
	return slices.ContainsFunc(suspects, func(name string) bool { return slices.Contains(paths, name) }) || len(suspects) > 0 && j.asksForTests()
}

// wantsTestsMended reports whether a request to run the tests asks for a repair too. Left to its tools, a small model runs nothing, and says that they pass.
func (j *job) wantsTestsMended() bool {
	return j.canWrite() && slices.ContainsFunc(j.listed, repomap.IsTest) && j.asksForTests() && j.means("repair too")
}

// suspects lists the first failing test's file, and what that runs.
func (j *job) suspects(c checks, output string) []string {
	if f, found := newestFailure(output, c.output); found && c.onHost {
		return j.suspectsOf(f)
	}
	paths, _ := j.project.Paths(failures(output))
	if c.onHost {
		paths = filesIn(j.project, failures(output))
	}
	if at := slices.IndexFunc(paths, repomap.IsTest); at >= 0 {
		_, runs := j.underTest(paths[at], j.testAt(paths[at], failures(output)+"\n"+c.firstFailure(output, "")))
		if len(runs) == 0 {
			runs = j.reached(paths[at])
		}
		return append([]string{paths[at]}, runs[:min(len(runs), mostShown)]...)
	}
	return paths[:min(len(paths), 2)]
}

// underTest follows a piece of a test to the definitions that it runs, and their files. It leaves out the project's own function for asserting,
// which could be changed to pass anything. Such an assertion may only look at what earlier lines have done, and then the whole file counts.
func (j *job) underTest(test, piece string) (names, paths []string) {
	first, _, _ := strings.Cut(piece, "(")
	asserts := func(name string) bool { return strings.Contains(definitionOf(j.file(name).Text, first), "throw ") }
	if j.isUsed(first) || !slices.ContainsFunc(append(j.project.Imports(j.file(test)), test), asserts) {
		return j.calledFrom(test, piece)
	}
	others := func(code string) string {
		return strings.Join(slices.DeleteFunc(repomap.Names(code), func(name string) bool { return name == first }), " ")
	}
	if names, paths = j.calledFrom(test, others(piece)); len(names) > 0 {
		return names, paths
	}
	return j.calledFrom(test, others(j.file(test).Text))
}

// calledFrom is Called, without the scripts that a module cannot reach by its imports. A parameter may have the name of any script's variable.
func (j *job) calledFrom(module, code string) (names, paths []string) {
	names, paths = j.project.Called(code)
	roots := []string{module}
	for _, name := range importedBy(j.file(module).Text) { // also by an alias
		roots = append(roots, j.project.Definers(name)...)
	}
	reached := j.importedFrom(roots...)
	if !repomap.IsScript(module) || len(reached) == 1 {
		return names, paths
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !reached[j.project.Definers(name)[0]] })
	return names, slices.DeleteFunc(paths, func(name string) bool { return !reached[name] })
}

var place = pattern.Lazy(`([\w./-]+\.\w+):(\d+)`)

// testAt gives the top-level block of a file of tests that a failure points into, without its strings, or "".
func (j *job) testAt(name, failure string) string {
	lines, _, test := j.pointedAt(failure, func(path string) bool { return path == name })
	return notCode().ReplaceAllString(test.Text(lines), "")
}

// lineOf gives the test, or the line of one, that a failure points at, or "".
func (j *job) lineOf(failure string) string {
	lines, n, test := j.pointedAt(failure, func(path string) bool { return repomap.IsTest(path) && j.mayShow(path) })
	switch {
	case lines == nil:
		return ""
	case repomap.Depth(lines[n]) == 0 && test.End-n <= 8:
		return strings.TrimSpace(strings.Join(lines[n:test.End], ""))
	}
	return phrase.ClipBytes(strings.TrimSpace(lines[n]), 200)
}

// pointedAt finds a failure's first place in a wanted file: that file's lines, the index of the line, and its top-level block.
func (j *job) pointedAt(failure string, wanted func(path string) bool) (lines []string, n int, block repomap.Block) {
	for _, match := range place().FindAllStringSubmatch(failure, -1) {
		paths, _ := j.project.Paths(match[1])
		if at := slices.IndexFunc(j.listed, func(name string) bool { return strings.HasSuffix(match[1], "/"+name) }); len(paths) == 0 && at >= 0 {
			paths = j.listed[at : at+1] // an absolute path
		}
		if len(paths) != 1 || !wanted(paths[0]) {
			continue
		}
		lines = repomap.Lines(j.file(paths[0]).Text)
		n, _ = strconv.Atoi(match[2])
		for _, b := range repomap.Blocks(lines) {
			if b.Start < n && n <= b.End {
				return lines, n - 1, b
			}
		}
	}
	return nil, 0, repomap.Block{}
}

// reached lists a few of the modules that one imports, or that those import, the nearest first.
func (j *job) reached(name string) []string {
	paths := []string{name}
	for i := 0; i < len(paths) && len(paths) <= mostShown; i++ {
		imports := j.project.Imports(j.file(paths[i]))
		slices.Reverse(imports) // settings and general helpers are usually imported first
		paths = repomap.Unique(append(paths, imports...))
	}
	return paths[1:min(len(paths), 1+mostShown)]
}

// failures is a test run's output from where it tells of failures.
func failures(output string) string {
	for _, heading := range []string{"failing tests:", "Failed Tests", "Failed Suites", " failing\n", "\nnot ok ", "●"} {
		if _, rest, found := strings.Cut(output, heading); found {
			return rest
		}
	}
	return output
}

// firstFailure keeps the lines that say what went wrong, without stack frames and times. It prefers a failure that was not there before.
func (c checks) firstFailure(output, before string) string {
	if f, found := newestFailure(output, before); found && c.onHost {
		return f.brief()
	}
	const mostLines = 12
	reports := strings.Split(failures(output), "\ntest at ")
	at := slices.IndexFunc(reports, func(report string) bool {
		place, _, _ := strings.Cut(report, "\n")
		return strings.TrimSpace(report) != "" && !strings.Contains(before, "test at "+place)
	})
	if at < 0 {
		at = min(1, len(reports)-1)
	}
	var kept []string
	for line := range strings.Lines(reports[at]) {
		bare := strings.TrimSpace(line)
		if strings.HasPrefix(bare, "at ") && len(kept) > 2 || len(kept) == mostLines {
			break
		}
		if before, _, timed := strings.Cut(bare, " ("); timed && strings.HasSuffix(bare, "ms)") {
			bare = before
		}
		if bare != "" {
			kept = append(kept, phrase.ClipBytes(bare, 160))
		}
	}
	if cause := loadFailure().FindString(output); cause != "" && !strings.Contains(reports[at], "Error") { // Node tells it further up
		kept = append(append(kept, phrase.ClipBytes(cause, 200)), frameIn(reports[at], output[strings.Index(output, cause):])...)
	}
	return strings.Join(kept, "\n")
}

// frameIn gives the first frame of a stack that lies in a report's file, if any. A file that asserts outside any test() is reported without a line.
func frameIn(report, stack string) []string {
	for _, match := range place().FindAllStringSubmatch(stack, -1) {
		if hasWord(report, path.Base(match[1])) {
			return []string{"at " + strings.TrimPrefix(match[0], "/")}
		}
	}
	return nil
}

var loadFailure = pattern.Lazy(`\b\w*Error\b.*: .+`)
