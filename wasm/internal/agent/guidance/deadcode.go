package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
)

var localVariable = pattern.Lazy(`(?m)^[ \t]+(?:const|let) ([\w$]+) = (.*)`)

// unusedVariable gives a new local variable that holds something of the request's and that nothing reads, or "".
func unusedVariable(request, before, after string) string {
	code := withoutComments(after)
	for _, match := range localVariable().FindAllStringSubmatch(code, -1) {
		if !hasWord(before, match[1]) && !hasWord(strings.Replace(code, match[0], match[2], 1), match[1]) && repomap.HasAny(request, repomap.OwnWords(match[0], before)) {
			return match[1]
		}
	}
	return ""
}

// surplusArguments describes a new call that gives an imported function more than it takes, or is "".
func (j *job) surplusArguments(before, now repomap.File) string {
	for _, imported := range importedBy(now.Text) {
		owner := j.exporterOf(imported)
		if !slices.Contains(j.project.Imports(now), owner) || len(j.project.Definers(imported)) > 1 {
			continue
		}
		text := j.file(owner).Text
		list, found := parametersOf(text, imported)
		head := blockNamed(repomap.Lines(text), imported).Head
		if !found || !strings.Contains(head, "function "+imported+"(") && !strings.Contains(head, imported+" = (") || strings.Contains(list, "...") || hasWord(text, "arguments") {
			continue
		}
		if most := mostArguments(now.Text, imported); most > countArguments(list) && most > mostArguments(before.Text, imported) {
			return fmt.Sprintf("gives %s %d arguments, but that is %s(%s) in %s", imported, most, imported, list, owner)
		}
	}
	return ""
}

var regexLiteral = pattern.Lazy(`([(,] *)/(?:[^/\\\n]|\\.)+/`)

// mostArguments counts those of a function's longest call in a script.
func mostArguments(text, function string) (most int) {
	rest := quotedText().ReplaceAllString(withoutComments(text), `""`)
	rest = regexLiteral().ReplaceAllString(rest, `$1""`)
	for at := indexOfWord(rest, function); at >= 0; at = indexOfWord(rest, function) {
		isMethod := strings.HasSuffix(rest[:at], ".")
		if rest = rest[at+len(function):]; !isMethod && strings.HasPrefix(rest, "(") {
			most = max(most, countArguments(rest[1:]))
		}
	}
	return most
}

// countArguments counts the entries of a list, up to its closing bracket.
func countArguments(list string) (count int) {
	depth, isCounted := 0, false
	for _, r := range list {
		switch {
		case strings.ContainsRune(")]}", r):
			if depth--; depth < 0 {
				return count
			}
		case r == ',' && depth == 0:
			isCounted = false
		case !isCounted && !slices.Contains([]rune(" \t\n"), r):
			count, isCounted = count+1, true
		}
		if strings.ContainsRune("([{", r) {
			depth++
		}
	}
	return count
}
