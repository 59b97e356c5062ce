package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/phrase"
)

// report says what was changed and what was checked, and no more.
func (j *job) report(o outcome) string {
	if j.err != nil {
		return ""
	}
	verbs := map[string][]string{}
	for _, name := range j.changed() {
		verb := "Changed"
		if !j.exists(name) {
			verb = "Removed"
		} else if j.start.Version(name) == "" {
			verb = "Created"
		}
		verbs[verb] = append(verbs[verb], "`"+name+"`")
	}
	var text []string
	for _, verb := range []string{"Created", "Changed", "Removed"} {
		if len(verbs[verb]) > 0 {
			text = append(text, fmt.Sprintf("%s %s.", verb, phrase.Some(verbs[verb])))
		}
	}
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		if repomap.IsTest(name) && !slices.Contains(j.named, name) && !j.byCode && !isExtended(before.Text, j.file(name).Text) {
			o.remarks = append(o.remarks, "The test `"+name+"` was changed too: see that it still expects what you want.")
		}
	}
	for source := range j.moved {
		o.remarks = append(o.remarks, j.stillNaming(source)...)
	}
	if j.tookOut && len(text) > 0 {
		o.remarks = append(o.remarks, "The model only pointed at a line, so see that the right part is gone.")
	}
	switch {
	case o.breaks && len(text) == 0:
		return "No file was changed: each attempt left something broken, and was taken back. In the best one, " + o.failure
	case len(text) == 0 && j.obstacle != "":
		return "No file was changed: " + strings.TrimSuffix(j.obstacle, ".") + "."
	case len(text) == 0:
		return "No file was changed: the model found nothing to change. Name the file, or say more of what is wrong."
	case o.failure != "":
		text = append(text, "**It is not right yet:** "+o.failure)
	case len(o.passed) > 0:
		text = append(text, "Checked: "+strings.Join(o.passed, "; ")+".")
	case !o.failsAnyway:
		text = append(text, "Nothing was run to check it.")
	}
	return strings.TrimSpace(strings.Join(append(text, o.remarks...), " ") + " " + j.untested)
}

// isExtended reports whether a text still has each line that it had.
func isExtended(before, after string) bool {
	return !slices.ContainsFunc(repomap.Lines(before), func(line string) bool { return !strings.Contains(after, line) })
}
