package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var settingKey = pattern.Lazy(`^\s*"?[\w.-]+"? *[:=]`)

// inNamedSections moves a change to the section that the request names, where a line or a setting stands in several.
// A small model changes the first that looks the same, or all of them. A later one that the last request named is no such slip.
func inNamedSections(request, previous, name, before, after string) string {
	old, lines := repomap.Lines(before), repomap.Lines(after)
	if len(old) != len(lines) {
		return after
	}
	written := slices.Clone(lines)
	for at := range old {
		if old[at] == written[at] {
			continue
		}
		var twins []int
		key := settingKey().FindString(old[at])
		for i, line := range old {
			isSetting := !isProgram(name) && key != "" && strings.HasPrefix(line, key) && strings.HasPrefix(written[at], key)
			if line == old[at] && written[i] == written[at] || isSetting {
				twins = append(twins, i)
			}
		}
		meant, last := singledOut(request, old, twins), singledOut(previous, old, twins)
		if len(meant) == 0 {
			meant = last
		}
		if len(meant) == 0 || slices.Contains(meant, at) || slices.Contains(last, at) && at != twins[0] && written[meant[0]] == old[meant[0]] {
			continue
		}
		if to := meant[0]; len(meant) == 1 && written[to] == old[to] {
			ending := old[to][len(strings.TrimRight(old[to], ",\n")):]
			lines[to] = strings.TrimRight(written[at], ",\n") + ending
		}
		lines[at] = old[at]
	}
	return strings.Join(lines, "")
}

// singledOut keeps those of some lines whose heading has a word of a request that not all their headings have.
func singledOut(request string, lines []string, twins []int) []int {
	asked := repomap.AddedWords("", request)
	return slices.DeleteFunc(slices.Clone(twins), func(i int) bool {
		return !slices.ContainsFunc(repomap.AddedWords("", heading(lines, i)), func(word string) bool {
			return slices.Contains(asked, word) && slices.ContainsFunc(twins, func(other int) bool { return !slices.Contains(repomap.AddedWords("", heading(lines, other)), word) })
		})
	})
}

// heading is the nearest line above one that is less indented or, for one at the margin, that starts a section of INI, TOML or Markdown.
func heading(lines []string, at int) string {
	depth := repomap.Depth(lines[at])
	for _, line := range slices.Backward(lines[:at]) {
		if strings.TrimSpace(line) != "" && repomap.Depth(line) < depth || depth == 0 && strings.ContainsAny(line[:1], "[#") {
			return line
		}
	}
	return ""
}
