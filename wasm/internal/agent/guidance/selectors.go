package guidance

import (
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var (
	className    = pattern.Lazy(`^[A-Za-z][\w-]*$`)
	styleComment = pattern.Lazy(`(?s)/\*.*?\*/`)
	styleBlock   = pattern.Lazy(`(?is)<style.*?</style>`)
	// classValue matches a string that holds classes or a selector, in a page or a script.
	classValue = pattern.Lazy(`(?:\bclass(?:Name|List\.\w+)?|querySelector\w*|closest|matches) *[(=] *(?:"[^"\n]*"|'[^'\n]*'|` + "`[^`]*`)")
)

// renamingClass gives the calls that rename a CSS class in style sheets, pages and scripts. They are nil unless a style sheet
// has the old name and none has the new, or if a string whose use is not plain to see is just that name.
func (j *job) renamingClass(from, to string) (calls []call) {
	from, to = strings.TrimPrefix(from, "."), strings.TrimPrefix(to, ".")
	if !className().MatchString(from) || !className().MatchString(to) || !hasWord(j.request.text, from) || !hasWord(j.request.text, to) {
		return nil
	}
	selector := func(name string) *regexp.Regexp { return regexp.MustCompile(`\.` + name + `((?:[^\w;{}-][^;{}]*)?\{)`) }
	isStyled := func(rule *regexp.Regexp) bool {
		return slices.ContainsFunc(j.project.Files, func(file repomap.File) bool { return repomap.IsStyle(file.Path) && rule.MatchString(file.Text) })
	}
	old, token := selector(from), regexp.MustCompile("([\"'` .])"+from+`([^\w-])`)
	if !isStyled(old) || isStyled(selector(to)) {
		return nil
	}
	inRules := func(css string) string {
		for old.MatchString(css) { // one rule may have it twice
			css = old.ReplaceAllString(css, "."+to+"${1}")
		}
		return css
	}
	for _, file := range j.project.Files {
		text := file.Text
		switch {
		case repomap.IsStyle(file.Path):
			text = inRules(text)
		case isPage(file.Path) || repomap.IsScript(file.Path):
			text = classValue().ReplaceAllStringFunc(styleBlock().ReplaceAllStringFunc(text, inRules), func(value string) string {
				return token.ReplaceAllString(value, "${1}"+to+"${2}")
			})
			if strings.Contains(text, `"`+from+`"`) || strings.Contains(text, "'"+from+"'") {
				return nil
			}
		}
		if text != file.Text {
			calls = append(calls, saving(file.Path, file.Text, text))
		}
	}
	return calls
}
