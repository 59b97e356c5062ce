package guidance

import (
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

// releaseHeading matches the heading of a release, and its version or date.
var releaseHeading = pattern.Lazy(`^#+ \D{0,10}(\d+(?:[.-]\d+)+)`)

// withNewestFirst moves a release from the end of a changelog to its top, where that starts with the newest. A model adds everything at the end.
func withNewestFirst(before, after string) string {
	added, isAppended := strings.CutPrefix(after, strings.TrimRight(before, "\n")+"\n")
	added = strings.Trim(added, "\n")
	old := slices.DeleteFunc(repomap.Lines(before), func(line string) bool { return release(line) == nil })
	if !isAppended || len(old) == 0 || slices.Compare(release(added), release(old[0])) <= 0 || slices.Compare(release(old[0]), release(old[len(old)-1])) < 0 {
		return after
	}
	return strings.Replace(before, old[0], added+"\n\n"+old[0], 1)
}

// release gives the numbers of a release's heading, or nil.
func release(heading string) (numbers []int) {
	if match := releaseHeading().FindStringSubmatch(heading); match != nil {
		for _, digits := range strings.Split(strings.ReplaceAll(match[1], "-", "."), ".") {
			n, _ := strconv.Atoi(digits)
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// supplyEntry has the line written by itself that a changelog has gained for the last request, where the model has only repeated an old one.
func (j *job) supplyEntry() {
	for _, name := range j.changed() {
		before, _ := j.project.File(name)
		now := j.file(name).Text
		c := patch.Compare(before.Text, now)
		at := slices.IndexFunc(c.After, func(line string) bool {
			return strings.HasPrefix(line, "- ") && strings.Contains(before.Text, line) && strings.Count(now, line) > strings.Count(before.Text, line) &&
				len(repomap.OwnWords(line, j.restated())) > 0
		})
		if !isHistory(name) || at < 0 || !j.request.followsChange {
			continue
		}
		kept := j.mark()
		j.thread = thread{}
		entry, _, _ := strings.Cut(j.askApart(question{text: phrased("entry", "request", j.request.previous), maxTokens: 40}), "\n")
		if j.goBack(kept); strings.HasPrefix(entry, "- ") {
			c.After[at] = entry + "\n"
			j.saveText(name, now, strings.Join(c.After, ""))
		}
	}
}
