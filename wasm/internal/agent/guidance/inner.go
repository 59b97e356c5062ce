package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/tools/patch"
)

// withInnerFunctions puts back in its place each of some pieces that a text has only inside another function. It returns the other pieces too.
func withInnerFunctions(text, pieces string) (after, rest string) {
	written := repomap.Lines(pieces)
	for _, b := range slices.Backward(repomap.Blocks(written)) {
		lines := repomap.Lines(text)
		if inner, found := innerFunction(lines, b.Name); found && functionMark().MatchString(b.Head) && !strings.HasPrefix(b.Head, "export ") {
			old := inner.Text(lines)
			text = strings.Join(lines[:inner.Start], "") + patch.Retyped(old, patch.IndentedLike(old, b.Text(written))) + strings.Join(lines[inner.End:], "")
			written = withoutBlock(written, b)
		}
	}
	return text, strings.Join(written, "")
}

// innerFunction finds the function of a name, if there is only one, and it is indented.
func innerFunction(lines []string, name string) (_ repomap.Block, found bool) {
	defines := func(line string) bool {
		return strings.Contains(line, name) && slices.Contains(repomap.Definitions(strings.TrimSpace(line)), name)
	}
	at := slices.IndexFunc(lines, defines)
	if name == "" || at < 0 || repomap.Depth(lines[at]) == 0 || !functionMark().MatchString(lines[at]) || slices.ContainsFunc(lines[at+1:], defines) {
		return repomap.Block{}, false
	}
	return repomap.Block{Start: at, End: at + repomap.Blocks(repomap.Lines(atMargin(lines[at:])))[0].End}, true
}
