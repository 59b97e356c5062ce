package repomap

import (
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/text/pattern"
)

var quotation = pattern.Lazy(`["“„«「]([^"“”„«»「」\n]{3,200})["”“»」]|(?:^|\s)'([^'\n]{3,200})'`)

// Quotations lists the first few things that a request has in quotation marks.
func Quotations(request string) (quoted []string) {
	const few = 3
	for _, match := range quotation().FindAllStringSubmatch(request, few) {
		quoted = append(quoted, match[1]+match[2])
	}
	return quoted
}

// Quoting lists the few files that hold what a request quotes. A message is often put together from
// pieces, so the longest run of its words that any file holds will do, down to two words.
func (m Map) Quoting(request string) (paths []string) {
	const few, mostWords = 3, 12
	for _, quoted := range Quotations(request) {
		words := strings.Fields(quoted)
		words = words[:min(len(words), mostWords)]
		var holders []string
		for length := len(words); length >= 2 && holders == nil; length-- {
			for from := 0; from+length <= len(words); from++ {
				holders = append(holders, m.holders(strings.Join(words[from:from+length], " "))...)
			}
		}
		if holders = Unique(holders); len(holders) <= few {
			paths = append(paths, holders...)
		}
	}
	return Unique(paths)
}

// holders leaves out tests and documents, which only repeat a message.
func (m Map) holders(run string) (paths []string) {
	const shortest = 8
	for _, file := range m.Files {
		if len(run) >= shortest && !IsTest(file.Path) && !HasExtension(file.Path, "md") && strings.Contains(file.Text, run) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// PartsNamed lists the parts of a file that alone hold one of a request's proper names: a word with a capital that starts no sentence.
func PartsNamed(request string, lines []string, parts []Block) (named []Block) {
	inPart := make([][]string, len(parts))
	for i, part := range parts {
		inPart[i] = Names(strings.Join(lines[part.Start:part.End], ""))
	}
	words := strings.Fields(request)
	for at := 1; at < len(words); at++ {
		name := strings.TrimFunc(words[at], func(r rune) bool { return !InName(r) })
		if len(name) < 3 || !strings.ContainsFunc(name, unicode.IsUpper) || strings.ContainsAny(words[at-1][len(words[at-1])-1:], ".!?:") {
			continue
		}
		holds := func(names []string) bool { return slices.Contains(names, name) }
		if i := slices.IndexFunc(inPart, holds); i >= 0 && !slices.ContainsFunc(inPart[i+1:], holds) && !slices.Contains(named, parts[i]) {
			named = append(named, parts[i])
		}
	}
	return named
}
