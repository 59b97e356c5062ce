package repomap

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"buttercup/wasm/internal/storage/vfs"
)

// InName reports whether a character can be part of an identifier. Scripts without spaces do not count, so a name stands out from them.
func InName(r rune) bool {
	return r == '_' || r == '$' || unicode.IsDigit(r) || r < 0x2000 && unicode.IsLetter(r)
}

// Names lists the identifiers and words of a text, each once.
func Names(text string) []string {
	return Unique(strings.FieldsFunc(text, func(r rune) bool { return !InName(r) }))
}

// Unique keeps the first of each text.
func Unique(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		was := seen[text]
		seen[text] = true
		return was
	})
}

// LooksLikeCode reports whether a name cannot be an ordinary word.
func LooksLikeCode(name string) bool {
	return len(name) > 2 && strings.ContainsFunc(name[1:], func(r rune) bool { return unicode.IsUpper(r) || r == '_' })
}

// words yields a text's words in lower case. It splits camelCase, and takes each character of Chinese or Japanese for a word.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, last := -1, ' '
		for i, r := range text + " " {
			letter := unicode.IsLetter(r) || unicode.IsDigit(r)
			if start >= 0 && (!letter || r >= 0x2000 || last >= 0x2000 || unicode.IsUpper(r) && unicode.IsLower(last)) {
				if i-start > 2 && !yield(strings.ToLower(text[start:i])) {
					return
				}
				start = -1
			}
			if last = r; letter && start < 0 {
				start = i
			}
		}
	}
}

// Joined gives each two words of a text's start that follow each other as one name: "late fee" may mean lateFee.
func Joined(text string) (names []string) {
	const most = 40
	all := slices.Collect(words(text))
	for i := 1; i < min(len(all), most); i++ {
		first, size := utf8.DecodeRuneInString(all[i])
		names = append(names, all[i-1]+string(unicode.ToUpper(first))+all[i][size:])
	}
	return names
}

// AddedWords lists the words that a text has more often than it had.
func AddedWords(before, after string) (added []string) {
	had := map[string]int{}
	for word := range words(before) {
		had[word]++
	}
	for word := range words(after) {
		if had[word]--; had[word] == -1 {
			added = append(added, word)
		}
	}
	return added
}

// OwnWords lists the words of a text that another does not have at all.
func OwnWords(text, other string) []string {
	others := slices.Collect(words(other))
	return slices.DeleteFunc(Unique(slices.Collect(words(text))), func(word string) bool { return slices.Contains(others, word) })
}

// HasAny reports whether a text has one of some words, as AddedWords and OwnWords give them.
func HasAny(text string, some []string) bool {
	for word := range words(text) {
		if slices.Contains(some, word) {
			return true
		}
	}
	return false
}

// newExtensions are those by which a word is taken for a file that is not there yet.
const newExtensions = "txt md json jsonl csv tsv html htm css scss svg xml yaml yml toml ini conf cfg sql log"

// Paths finds the files that a text names: by their paths, or by an end of one in any case. fresh has the names of files that are not there.
func (m Map) Paths(text string) (existing, fresh []string) {
	for _, word := range Unique(strings.FieldsFunc(text, func(r rune) bool { return !InName(r) && !strings.ContainsRune(`./\-@`, r) })) {
		word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".-")
		name, err := vfs.Clean(strings.TrimPrefix(word, "@"))
		if err != nil || strings.HasPrefix(word, "//") {
			continue
		}
		found := m.ending(name)
		existing = append(existing, found...)

		if len(found) == 0 && !isProduct(name) && path.Base(name) != path.Ext(name) && (IsCode(name) || HasExtension(name, newExtensions)) {
			fresh = append(fresh, name)
		}
	}
	for _, file := range m.Files {
		if strings.Contains(file.Path, " ") && strings.Contains(text, path.Base(file.Path)) {
			existing = append(existing, file.Path)
			fresh = slices.DeleteFunc(fresh, func(name string) bool { return strings.HasSuffix(file.Path, " "+name) })
		}
	}
	return Unique(existing), Unique(fresh)
}

// isProduct reports whether a name such as Node.js is a product's or a function's, and not a file's.
func isProduct(name string) bool {
	return slices.Contains(strings.Fields("Node.js Vue.js Next.js Nuxt.js React.js Express.js Three.js Chart.js D3.js Alpine.js console.log Math.log"), name)
}

func (m Map) ending(name string) (paths []string) {
	if _, ok := m.index[name]; ok {
		return []string{name}
	}
	bare := !strings.Contains(name, ".")
	if bare && name != strings.ToUpper(name) { // README is a file; an ordinary word is not, nor is CSV beside csv.md
		return nil
	}
	document := name + ".md"
	for _, file := range m.Files {
		if endsIn(file.Path, name) || bare && endsIn(file.Path, document) && (len(name) > 5 || path.Base(file.Path) == document) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// endsIn reports whether a path's last parts are end, in any case. It is called for every file and word, so it copies nothing.
func endsIn(name, end string) bool {
	at := len(name) - len(end)
	return at >= 0 && (at == 0 || name[at-1] == '/') && strings.EqualFold(name[at:], end)
}
