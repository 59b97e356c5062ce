package guidance

import (
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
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
