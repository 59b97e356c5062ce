package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// wording picks the question by which a short file is asked for. It helps a small model to say first what must change if the request is in
// the code's terms. One in a user's terms it then misreads, so that is passed on as it was said.
// Samples go through all wordings, since in the same words they mostly have the same fault.
func (j *job) wording(name, text string, showsCallees bool) string {
	isWholeFile := !repomap.IsCode(name) || hasStatements(text)
	mayBeBare := !isWholeFile && len(j.needed(name)) == 0 // it names no file
	switch {
	case mayBeBare && j.temperature > 0:
		return []string{"explain cases", "explain as said", "explain"}[len(j.explained)%3]
	case mayBeBare && !j.speaksOfCode() && len(j.findings) == 0:
		return "explain as said"
	case showsCallees:
		return "explain call"
	case isWholeFile:
		return "explain file"
	}
	return "explain"
}

var fieldAccess = pattern.Lazy(`\b[a-z]\w+\.[a-z]\w+\b`)

// speaksOfCode reports whether the request or the one before it names a function, a constant or a field.
func (j *job) speaksOfCode() bool {
	prose := j.withoutPaths(j.request.previous + " " + j.request.text)
	return fieldAccess().MatchString(prose) || slices.ContainsFunc(repomap.CodeNames(prose), func(name string) bool {
		return name == strings.ToLower(name[:1])+name[1:] || strings.Contains(name, "_") || len(j.project.Owners(name)) > 0 // not CSV or NaN
	})
}
