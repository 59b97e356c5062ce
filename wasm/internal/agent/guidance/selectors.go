package guidance

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	selectorName = pattern.Lazy(`^[A-Za-z][\w-]*$`)
	// namingAttribute and namingString match where a page and a script may hold a class or an id.
	namingAttribute = pattern.Lazy(`\b(?:class|id|for) *= *(?:"[^"]*"|'[^']*')`)
	namingString    = pattern.Lazy(`(?:[cC]lass\w*(?:\.\w+)?|\bid|querySelector\w*|closest|matches|[bB]yId) *[(=:] *(?:"[^"\n]*"|'[^'\n]*')`)
)

// renamingSelector gives the calls that rename a class or an id in style sheets, pages and scripts. They are nil unless a style sheet
// has the old name and none has the new, or if a script holds the name in a string whose use is not plain to see.
func (j *job) renamingSelector(from, to string) (calls []call) {
	from, to = strings.TrimLeft(from, ".#"), strings.TrimLeft(to, ".#")
	if !selectorName().MatchString(from) || !selectorName().MatchString(to) || !hasWord(j.request.text, from) || !hasWord(j.request.text, to) {
		return nil
	}
	selector := func(name string) *regexp.Regexp { return regexp.MustCompile(`([.#])` + name + `([^\w-][^;{}]*\{|\{)`) }
	isStyled := func(name string) bool {
		return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool {
			return repomap.IsStyle(file.Path) && selector(name).MatchString(file.Text)
		})
	}
	if !isStyled(from) || isStyled(to) {
		return nil
	}
	token := regexp.MustCompile(`(["' .#])` + from + `([^\w-])`)
	inValue := func(match string) string { return token.ReplaceAllString(match, "${1}"+to+"${2}") }
	for _, file := range j.project.Files {
		text := file.Text
		for old := selector(from); (repomap.IsStyle(file.Path) || isPage(file.Path)) && old.MatchString(text); {
			text = old.ReplaceAllString(text, "${1}"+to+"${2}")
		}
		if isPage(file.Path) || repomap.IsScript(file.Path) {
			text = namingString().ReplaceAllStringFunc(namingAttribute().ReplaceAllStringFunc(text, inValue), inValue)
		}
		if repomap.IsScript(file.Path) && (strings.Contains(text, `"`+from+`"`) || strings.Contains(text, "'"+from+"'")) {
			return nil
		}
		if text != file.Text {
			calls = append(calls, saving(file.Path, file.Text, text))
		}
	}
	return calls
}
