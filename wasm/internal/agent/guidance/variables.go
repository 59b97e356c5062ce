package guidance

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var declaration = pattern.Lazy(`^\s+(?:const|let) ([\w$]+) = (.*);\n`)

// declaredFirst moves a declaration of one line above the new statement that reads it too early. A model puts a new check
// at the top of a function, and cannot mend that when it is told.
func declaredFirst(before, after string) string {
	lines := repomap.Lines(after)
	for n := range lines {
		match := declaration().FindStringSubmatch(lines[n])
		if match == nil {
			continue
		}
		needs := repomap.Names(notCode().ReplaceAllString(match[2], ""))
		depth, first := repomap.Depth(lines[n]), n
		for i := n - 1; i >= 0 && (strings.TrimSpace(lines[i]) == "" || repomap.Depth(lines[i]) >= depth); i-- {
			target, _, assigns := strings.Cut(lines[i], " = ")
			if strings.Contains(lines[i], "`") || assigns && slices.ContainsFunc(needs, func(name string) bool { return name != "this" && hasWord(target, name) }) {
				break // a template, or something that the declaration needs
			}
			if repomap.Depth(lines[i]) == depth && !strings.Contains(before, lines[i]) && readsNow(lines[i], match[1]) {
				first = i
			}
		}
		lines = slices.Insert(slices.Delete(lines, n, n+1), first, match[0])
	}
	return strings.Join(lines, "")
}

// readsNow reports whether a statement reads a property of a variable, and not in a function or a loop with names of its own.
func readsNow(line, name string) bool {
	line = notCode().ReplaceAllString(line, `""`)
	at := indexOfWord(line, name)
	return at > 0 && line[at-1] != '.' && strings.HasPrefix(line[at+len(name):], ".") &&
		!slices.ContainsFunc([]string{"=>", "function", "for ("}, func(sign string) bool { return strings.Contains(line, sign) })
}

var calledAtOnce = pattern.Lazy(`^(\s+(?:const|let) )([\w$]+)( = (?:await )?([\w$]+)\(.*\n)`)

// withoutShadowing renames a variable that has the name of the function which gives its value, and so cannot call that.
func withoutShadowing(text string) string {
	lines := repomap.Lines(text)
	for n, line := range lines {
		match := calledAtOnce().FindStringSubmatch(line)
		if match == nil || match[2] != match[4] || hasWord(text, match[2]+"Value") {
			continue
		}
		name, end := match[2], n+1
		for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || repomap.Depth(lines[end]) >= repomap.Depth(line)) {
			end++
		}
		if scope := strings.Join(lines[n+1:end], ""); hasWord(strings.ReplaceAll(template().FindString(scope), "${"+name, ""), name) {
			continue // it may be a word of a text
		}
		lines[n] = match[1] + name + "Value" + match[3]
		for i := n + 1; i < end; i++ {
			lines[i] = renamedIn(repomap.File{Path: "a.js", Text: lines[i]}, name, name+"Value", []string{"a.js"})
			lines[i] = strings.ReplaceAll(lines[i], name+"Value(", name+"(")
		}
	}
	return strings.Join(lines, "")
}
