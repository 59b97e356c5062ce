package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var settingKey = pattern.Lazy(`^\s*"?[\w.-]+"? *[:=]`)

// inNamedSections moves a change to the section that the request names, where a line or a setting stands in several.
// A small model changes the first that looks the same, or all of them.
func inNamedSections(request, name, before, after string) string {
	old, lines := repomap.Lines(before), repomap.Lines(after)
	if len(old) != len(lines) {
		return after
	}
	asked, written := repomap.AddedWords("", request), slices.Clone(lines)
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
		meant := slices.DeleteFunc(slices.Clone(twins), func(i int) bool {
			return !slices.ContainsFunc(repomap.AddedWords("", heading(old, i)), func(word string) bool {
				return slices.Contains(asked, word) && slices.ContainsFunc(twins, func(other int) bool { return !slices.Contains(repomap.AddedWords("", heading(old, other)), word) })
			})
		})
		if len(meant) == 0 || slices.Contains(meant, at) {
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

// sectionWords is the request or, if that names no section of a text, the request before it.
func (j *job) sectionWords(text string) string {
	lines, asked := repomap.Lines(text), repomap.AddedWords("", j.request.text)
	for i := range lines {
		if slices.ContainsFunc(repomap.AddedWords("", heading(lines, i)), func(word string) bool { return slices.Contains(asked, word) }) {
			return j.request.text
		}
	}
	return j.request.previous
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
