package patch

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// How much of the file a miss shows.
const (
	nearLines = 12
	nearWidth = 300
	// shortFile is the size up to which all of it is shown: a model that misses has often not read it.
	shortFile = 600
)

// miss explains an edit that matched nothing, with the lines that the model probably meant.
func miss(text string, e Edit) error {
	message := "old_string was not found."
	isMade := len(strings.TrimSpace(e.New)) > 20 && !strings.Contains(e.Old, e.New) && strings.Contains(text, e.New)
	if isMade {
		message += " new_string is there already: the edit may have been made before."
	}
	whole := strings.TrimSuffix(text, "\n")
	if len(whole) <= shortFile && whole != "" && !isMade {
		return fmt.Errorf("%s Nothing has changed. The file holds only this:\n%s\n"+
			"Choose the line of it that must change, and call edit with that line as old_string", message, whole)
	}
	lines := strings.Split(whole, "\n")
	size := min(len(splitLines(e.Old)), len(lines))
	first, ok := nearest(lines, e.Old, size)
	if !ok {
		return errors.New(message + " Nothing in the file is like it: read the file and copy the text exactly")
	}
	// In a long quote, the place to look at is where it first goes wrong.
	from := first
	for quoted := range strings.Lines(e.Old) {
		if from+nearLines >= first+size || strings.TrimSpace(quoted) != strings.TrimSpace(lines[from]) {
			break
		}
		from++
	}
	message += " The nearest lines are below; copy from them exactly, without the numbers."
	for i := max(from-1, 0); i < min(from+min(size, nearLines)+1, len(lines)); i++ {
		message += fmt.Sprintf("\n%d\t%.*s", i+1, nearWidth, lines[i])
	}
	return errors.New(message)
}

// nearest finds the run of size lines that shares most words with old. A rare word counts for more.
func nearest(lines []string, old string, size int) (first int, ok bool) {
	seen := map[string]int{}
	for _, word := range words(old) {
		seen[word] = 0
	}
	for _, line := range lines {
		for _, word := range words(line) {
			if _, quoted := seen[word]; quoted {
				seen[word]++
			}
		}
	}
	totals := make([]int, len(lines)+1)
	best := 0
	for i, line := range lines {
		totals[i+1] = totals[i]
		for _, word := range words(line) {
			if count := seen[word]; count > 0 {
				totals[i+1] += 1 + 1000*len(word)/count
			}
		}
		if start := i + 1 - size; start >= 0 && totals[i+1]-totals[start] > best {
			first, best = start, totals[i+1]-totals[start]
		}
	}
	return first, best > 0
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
