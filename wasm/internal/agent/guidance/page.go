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

var (
	idSought = pattern.Lazy(`(?:[bB]yId\(["']|(?:querySelector|\$)\(["']#)([\w-]+)["']`)
	idGiven  = pattern.Lazy(`\bid *= *["']?([\w-]+)`)
)

func isPage(name string) bool { return repomap.HasExtension(name, "html htm") }

// idsIn lists the ids that a text gives to elements.
func idsIn(text string) (ids []string) {
	for _, match := range idGiven().FindAllStringSubmatch(text, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// pageOf finds the likeliest page that one of some files is, or is run by.
func (j *job) pageOf(paths []string) string {
	for range 5 {
		if at := slices.IndexFunc(paths, func(name string) bool { return isPage(name) && j.exists(name) }); at >= 0 {
			return paths[at]
		}
		importers := j.project.Importers(paths...)
		paths = slices.Concat(slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return !slices.Contains(importers, name) }), importers)
	}
	return ""
}

var inlineHandler = pattern.Lazy(`(<\w+[^>]*\bid=[^>]*?) on\w+="(\w+)\([^"]*"`)

// withoutDeadHandlers drops a new attribute that calls a function in a page of modules, where no function is global. A listener is then written.
func withoutDeadHandlers(name, before, after string) string {
	if scripts := strings.Count(after, "<script"); !isPage(name) || scripts == 0 || scripts != strings.Count(after, `type="module"`) {
		return after
	}
	for _, match := range inlineHandler().FindAllStringSubmatch(after, -1) {
		if !hasWord(before, match[2]) && strings.Count(after, match[2]) == 1 && !hasWord(globals, match[2]) {
			after = strings.Replace(after, match[0], match[1], 1)
		}
	}
	return after
}

// pageSuspects lists the file in which a page's first error arose, and the page if it may lack an element.
func (j *job) pageSuspects(page, errors string) []string {
	paths, _ := j.project.Paths(errors)
	if len(paths) > 0 && !strings.Contains(errors, "null") {
		return paths[:1]
	}
	return append(paths[:min(len(paths), 1)], page)
}

func pageErrors(result llm.Result) string {
	if !ran(result) || !result.IsError {
		return ""
	}
	_, errors, _ := strings.Cut(result.Text, "\n")
	errors, _, _ = strings.Cut(errors, "\nText: ")
	return brief(strings.TrimPrefix(errors, "The page has errors:\n"))
}

// pageFailure words a page's errors. Where an element was null, it says which id is missing, as a small model does not see that.
func (j *job) pageFailure(page, errors string) string {
	failure, script := "the page shows an error: "+errors, j.pageSuspects(page, errors)[0]
	ids := idsIn(j.file(page).Text + j.file(script).Text)
	for _, match := range idSought().FindAllStringSubmatch(j.file(script).Text, -1) {
		if strings.Contains(errors, "null") && !slices.Contains(ids, match[1]) {
			return fmt.Sprintf("%s\n%s looks for the id %q, but %s has only these: %s.", failure, script, match[1], page, phrase.ClipBytes(strings.Join(repomap.Unique(ids), ", "), 200))
		}
	}
	return failure
}

// verifyPage puts an error that was there before down to the request, unless that has brought in names or values of its own.
func (j *job) verifyPage(o *outcome, c checks, result llm.Result) {
	errors := pageErrors(result)
	first, _, _ := strings.Cut(errors, "\n")
	switch {
	case errors != "" && strings.HasPrefix(c.pageErrors, first) && j.wordsMet() > 0:
		o.failAnyway("As before, the page shows an error: " + first)
	case errors != "" && c.pageIsNew && !slices.Contains(j.changed(), j.pageSuspects(c.page, errors)[0]):
		o.failAnyway(c.page + " shows an error, which may be an old one: " + first)
	case errors != "":
		o.fail(exampleFault, j.pageFailure(c.page, errors), j.pageSuspects(c.page, errors)...)
	case ran(result) && !result.IsError:
		o.passed = append(o.passed, c.page+" opens without an error")
	}
}
