package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

// checks is what can be run to judge a change, with how each stood before it.
type checks struct {
	tests      string // the command, or ""
	onHost     bool   // bash runs it, and not the shell
	builds     bool   // the tests could be built or imported
	failing    int
	output     string // of the failing tests
	examples   []*example
	page       string
	pageErrors string
	pageIsNew  bool // another page was opened before the change
}

// failedBefore reports whether a check could tell, before any change, that the code was not as wanted.
func (c checks) failedBefore() bool {
	return c.failing > 0 || c.pageErrors != "" || slices.ContainsFunc(c.examples, func(e *example) bool { return e.before != "" })
}

// outcome is how an attempt stands.
type outcome struct {
	faults  int      // the fewer the better
	failure string   // the first one, for the model and the user; "" if there is none
	gains   int      // how many checks pass that failed at the start
	breaks  bool     // something no longer parses or loads, which is worse than no change
	example *example // the first that gives another value than it should
	paths   []string
	passed  []string
	remarks []string
	// failsAnyway is set if a check has run, and has failed for what may be an old reason. A remark says so.
	failsAnyway bool
	// testsLeft is that remark, if it is about tests.
	testsLeft string
}

// What each kind of fault weighs.
const (
	testFault     = 1
	exampleFault  = 100
	breakingFault = 10_000
	noChangeFault = 100_000
)

func (o *outcome) fail(weight int, failure string, paths ...string) {
	if o.faults += weight; o.failure == "" {
		o.failure, o.paths = failure, paths
	}
}

func (o *outcome) failAnyway(remark string) {
	o.failsAnyway, o.remarks = true, append(o.remarks, remark)
}

// prepareChecks finds the checks and runs them on the files as they are. The model is told what fails.
func (j *job) prepareChecks() (c checks) {
	if !j.uses(Verify) {
		return c
	}
	for _, p := range j.problems(repomap.Unique(slices.Concat(j.named, j.inView[max(len(j.inView)-1, 0):]))) {
		concerned, _ := j.project.Paths(p.Text)
		j.show(concerned...)
		j.tellFinding(p.String())
	}
	if len(j.fresh) > 0 && !slices.ContainsFunc(j.fresh, isProgram) {
		return c
	}
	j.findTests(&c)
	c.examples, c.page = j.examples(), j.pageOf(j.inView)
	results := j.run(c, nil)
	c.builds = !doesNotBuild().MatchString(results["tests"].Text)
	for _, e := range c.examples {
		if e.before = e.valueIn(results); e.before != "" {
			called, paths := j.project.Called(e.name)
			j.called, j.tried = append(j.called, called...), repomap.Unique(append(j.tried, paths[:min(len(paths), mostShown)]...))
			j.show(j.tried...) // the fault may lie there
			j.tellFinding(e.call + " gives " + e.before)
		}
	}
	if c.pageErrors = pageErrors(results["page"]); c.pageErrors != "" {
		j.show(j.pageSuspects(c.page, c.pageErrors)...)
		j.tellFinding(j.pageFailure(c.page, c.pageErrors))
	}
	if c.failing = countFailing(results["tests"]); c.failing > 0 {
		c.output = results["tests"].Text
		if j.concerns(c, j.inView) {
			suspects := j.suspects(c, c.output)
			j.failing, j.focus = slices.DeleteFunc(slices.Clone(suspects), func(name string) bool { return !repomap.IsTest(name) }), suspects[len(suspects)-1]
			j.tried = slices.DeleteFunc(slices.Clone(suspects), repomap.IsTest)
			j.show(suspects...)
			j.complaint = c.firstFailure(c.output, "")
			j.assertion = j.lineOf(j.complaint)
			j.called, _ = j.underTest(suspects[0], j.assertion)
			j.tellFinding("a test fails:\n" + fenced("", strings.TrimSpace(j.assertion+"\n"+j.complaint)))
		}
	}
	return c
}

func (j *job) tellFinding(failure string) {
	j.findings = append(j.findings, phrased("failing", "failure", failure))
	j.tell(j.findings[len(j.findings)-1])
}

// verify judges the files as they are: first by parsing them, and then by running them.
func (j *job) verify(c checks) (o outcome) {
	changed := j.changed()
	if len(changed) == 0 {
		o.fail(noChangeFault, phrased("unchanged"))
	}
	if len(changed) == 0 || !j.uses(Verify) {
		return o
	}
	j.verifyText(&o, changed)
	if o.faults >= breakingFault || !slices.ContainsFunc(changed, func(name string) bool { return !repomap.HasExtension(name, "md txt") }) {
		return o
	}
	if page := j.pageOf(changed); c.page == "" || page != "" && page != c.page && c.pageErrors == "" {
		c.page, c.pageIsNew = page, c.page != "" // one that was only in view may not run what has changed
	}
	if c.tests == "" && slices.ContainsFunc(changed, repomap.IsTest) {
		j.findTests(&c)
	}
	modules := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !j.isLoadable(name) })
	results := j.run(c, modules)
	if loaded := results["load"]; loadError().MatchString(loaded.Text) && !j.lacksGlobal(loaded.Text, modules) {
		o.fail(breakingFault, "it does not load: "+brief(loaded.Text), modules...)
		o.breaks = true
	} else if len(modules) > 0 && ran(loaded) && !loaded.IsError {
		o.passed = append(o.passed, "it loads")
	}
	for _, e := range c.examples {
		j.verifyExample(&o, e, e.valueIn(results))
	}
	j.verifyPage(&o, c, results["page"])
	j.verifyTests(&o, c, results["tests"])
	return o
}

// verifyText finds what no longer parses or imports, in the changed files and in those that import them.
func (j *job) verifyText(o *outcome, changed []string) {
	paths := repomap.Unique(slices.Concat(changed, j.project.Importers(changed...)))
	problems := j.problems(paths)
	if len(problems) > 0 {
		old, _ := j.Check(j.ctx, j.start, paths...) // unknown counts as new
		for _, p := range problems {
			isNew := !slices.ContainsFunc(old, func(was Problem) bool { return was.Path == p.Path && was.Text == p.Text })
			if isNew || slices.Contains(j.named, p.Path) {
				o.fail(breakingFault, p.String(), append([]string{p.Path}, changed...)...)
				o.breaks = o.breaks || isNew
			}
		}
	}
	j.verifyMeaning(o, changed)
}

func (p Problem) String() string { return fmt.Sprintf("%s, line %d: %s", p.Path, p.Line, p.Text) }

// problems are none where they could not be looked for. Nothing is claimed from that.
func (j *job) problems(paths []string) []Problem {
	if j.err != nil || len(paths) == 0 {
		return nil
	}
	problems, _ := j.Check(j.ctx, j.Files(), paths...)
	return problems
}

// run makes the checks' calls in one step, and gives each result by what it checks.
func (j *job) run(c checks, modules []string) map[string]llm.Result {
	var keys []string
	var calls []call
	add := func(key, tool, argument, value string) {
		if value != "" && j.has(tool) {
			keys, calls = append(keys, key), append(calls, call{tool, map[string]any{argument: value}})
		}
	}
	var load []string
	for _, name := range modules {
		load = append(load, fmt.Sprintf("await import(%q);", "./"+name))
	}
	add("load", "run_js", "code", strings.Join(load, "\n"))
	for _, e := range c.examples {
		add(e.call, "run_js", "code", e.program(j.exporterOf(e.name)))
	}
	add("page", "preview", "path", c.page)
	if !c.onHost {
		add("tests", "shell", "command", c.tests)
	}
	results := map[string]llm.Result{}
	for i, result := range j.do(calls...) {
		results[keys[i]] = result
	}
	if c.onHost {
		results["tests"] = j.runOnHost(c.tests)
	}
	return results
}

// ran reports whether a call got past the gate and to its end.
func ran(result llm.Result) bool {
	return result.Text != "" && !strings.HasPrefix(result.Text, "Error: ")
}

// isLoadable reports whether a file is a module that can be imported without a page.
func (j *job) isLoadable(name string) bool {
	text, _ := j.text(name)
	return repomap.IsScript(name) && !repomap.IsTest(name) && strings.Contains("\n"+text, "\nexport ") && !strings.Contains(text, `node:`)
}

var (
	loadError       = pattern.Lazy(`(?:Reference|Syntax|Type)Error`)
	missingPlatform = pattern.Lazy(`\b(?:document|window|localStorage|navigator|location|process|Buffer|HTMLElement|customElements|Intl|fetch)\b`)
	notDefined      = pattern.Lazy(`ReferenceError: ([\w$]+) is not defined`)
)

// lacksGlobal reports whether modules fail to load only for a global that the sandbox lacks: the platform's, or one that they used before.
func (j *job) lacksGlobal(failure string, modules []string) bool {
	match := notDefined().FindStringSubmatch(failure)
	return missingPlatform().MatchString(failure) || match != nil && slices.ContainsFunc(modules, func(name string) bool {
		before, _ := j.project.File(name)
		return hasWord(before.Text, match[1]) && !slices.Contains(before.Defines, match[1]) && !hasWord(strings.Join(importsOf(before.Text), ""), match[1])
	})
}

// brief keeps the start of an error.
func brief(text string) string {
	lines := repomap.Lines(text)
	return phrase.ClipBytes(strings.TrimSpace(strings.Join(lines[:min(len(lines), 3)], "")), 300)
}
