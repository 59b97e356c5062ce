package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

// matchingPage gives the call that makes a page and its scripts agree on an id or on the value of a choice, if the user reports a fault
// and there is just one way to. It may be nil. A model sees neither, even when it is shown both files.
func (j *job) matchingPage() (calls []call, narration string) {
	page := j.file(j.pageOf(slices.Concat(j.named, []string{j.focus}, j.inView)))
	if !j.uses(Mend) || page.Path == "" || !j.isSymptom() {
		return nil, ""
	}
	reached := j.importedFrom(slices.DeleteFunc(j.project.Imports(page), func(name string) bool { return !repomap.IsScript(name) })...)
	scripts := slices.DeleteFunc(slices.Clone(j.listed), func(name string) bool { return !reached[name] })
	if calls, narration = j.matchingID(page, scripts); calls == nil {
		calls, narration = j.matchingOption(page, scripts)
	}
	if calls == nil || !j.isBugReport() {
		return nil, ""
	}
	return calls, narration
}

// matchingID points a script at the one element of its page that no script seeks, if it seeks one id that nothing has.
func (j *job) matchingID(page repomap.File, scripts []string) (calls []call, narration string) {
	var missing []string
	for _, name := range scripts {
		for _, match := range idSought().FindAllStringSubmatch(j.file(name).Text, -1) {
			if !slices.ContainsFunc(j.project.Files, func(file repomap.File) bool { return hasOtherUse(file, match[1]) }) {
				missing = append(missing, match[1])
			}
		}
	}
	if missing = repomap.Unique(missing); len(missing) != 1 {
		return nil, ""
	}
	var unsought []string
	for _, match := range elementWithID().FindAllStringSubmatch(page.Text, -1) {
		if len(j.seeking(match[3])) == 0 && (isControl(match[2]) || match[4] == "" && match[5] != "") {
			unsought = append(unsought, match[3])
		}
	}
	if len(unsought) != 1 || !j.isBugReport() || !j.means("does nothing") {
		return nil, ""
	}
	for _, name := range scripts {
		before := j.file(name).Text
		after := idSought().ReplaceAllStringFunc(before, func(sought string) string {
			if head, isIt := strings.CutSuffix(sought[:len(sought)-1], missing[0]); isIt && !repomap.InName(rune(head[len(head)-1])) && !strings.HasSuffix(head, "-") {
				return head + unsought[0] + sought[len(sought)-1:]
			}
			return sought
		})
		if after != before {
			calls = append(calls, saving(name, before, after))
		}
	}
	return calls, fmt.Sprintf("`%s` has no element `#%s`, so `#%s` is used in its place.", page.Path, missing[0], unsought[0])
}

// hasOtherUse reports whether a file gives an id to an element, or has it in a string with which it does not look for one.
func hasOtherUse(file repomap.File, id string) bool {
	return strings.Contains(file.Text, id) && (slices.Contains(idsIn(file.Text), id) || repomap.IsScript(file.Path) && hasKey(idSought().ReplaceAllString(file.Text, ""), id))
}

var labelledOption = pattern.Lazy(`<option\b[^>]*\bvalue="([\w-]+)"[^>]*>([^<]*)`)

// matchingOption corrects the value of a choice that the request speaks of, if a script knows the list's other values, and for this one only its label or a form of that.
func (j *job) matchingOption(page repomap.File, scripts []string) (calls []call, narration string) {
	for list := range strings.SplitSeq(page.Text, "</select>") {
		options := labelledOption().FindAllStringSubmatch(list, -1)
		for _, name := range scripts {
			text := j.file(name).Text
			unknown := slices.DeleteFunc(slices.Clone(options), func(option []string) bool { return hasKey(text, option[1]) })
			if len(options) < 2 || len(unknown) != 1 {
				continue
			}
			tag, value, label := unknown[0][0], unknown[0][1], strings.ToLower(strings.TrimSpace(unknown[0][2]))
			forms := []string{label, label[:max(len(label)-1, 0)], strings.ToLower(value), value + "s"}
			at := slices.IndexFunc(forms, func(form string) bool { return className().MatchString(form) && hasKey(text, form) })
			if at >= 0 && hasWord(strings.ToLower(j.request.text), label) && !slices.ContainsFunc(scripts, func(other string) bool { return hasKey(j.file(other).Text, value) }) {
				after := strings.Replace(page.Text, tag, strings.Replace(tag, `value="`+value, `value="`+forms[at], 1), 1)
				return []call{saving(page.Path, page.Text, after)}, fmt.Sprintf("`%s` offers the value `%s`, but `%s` knows it as `%s`.", page.Path, value, name, forms[at])
			}
		}
	}
	return nil, ""
}

// hasKey reports whether a script has a word as a key or as a string.
func hasKey(script, word string) bool {
	return hasWord(script, word+":") || strings.Contains(script, `"`+word+`"`) || strings.Contains(script, "'"+word+"'")
}
