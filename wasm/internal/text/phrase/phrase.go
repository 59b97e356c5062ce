// Package phrase puts counts, lists and errors into words for people.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Count writes a number with its noun: "1 file", "2 files", "2 matches".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Thousands writes a count that is not negative with commas.
func Thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
}

// Lines lists texts, indented, one to a line.
func Lines(texts []string) string { return "  " + strings.Join(texts, "\n  ") }

// Some lists the first of many names.
func Some(names []string) string { return First(names, 12) }

// First lists at most so many names, and counts the rest.
func First(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Clip shortens a text to at most n characters and an ellipsis.
func Clip(text string, n int) string {
	for at := range text {
		if n--; n < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// ClipBytes shortens a text to at most n bytes and an ellipsis.
func ClipBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}

// OneLine puts a text on one line, and clips that to n characters.
func OneLine(text string, n int) string {
	var line []byte
	for word := range strings.FieldsSeq(text) {
		if line = append(append(line, ' '), word[:min(len(word), utf8.UTFMax*(n+1))]...); len(line) > utf8.UTFMax*(n+1) {
			break
		}
	}
	return Clip(strings.TrimPrefix(string(line), " "), n)
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string { return OneLine(text, 40) }

// Sentence is an error as it is shown to the user: with a capital, unless it starts with a name. That is a word such as
// maxSteps or a.txt, or the bare subject of "src is a folder".
func Sentence(err error) string {
	text := err.Error()
	first, rest, _ := strings.Cut(text, " ")
	if first == "" || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") != "" || hasBareSubject(first, rest) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func hasBareSubject(first, rest string) bool {
	if slices.Contains(strings.Fields("a an the there this that it its no nothing everything only you your"), first) {
		return first == "a" && startsWithVerb(rest, 1)
	}
	return startsWithVerb(rest, 3) // a name may hold spaces
}

// startsWithVerb looks among the first few words for a verb that messages put after a path.
func startsWithVerb(text string, words int) bool {
	verbs := strings.Fields("is was has holds does exists cannot clashes")
	for word := range strings.FieldsSeq(text) {
		if slices.Contains(verbs, word) {
			return true
		}
		if words--; words == 0 {
			break
		}
	}
	return false
}

// ShellWord quotes a text so that a POSIX shell takes it as one word, as it is.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
