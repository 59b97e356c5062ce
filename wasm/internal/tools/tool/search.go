package tool

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// The budget for Foreign tools. Vendors take at most 128 tools, and models choose badly long before that.
const (
	mostDeclared      = 48
	mostDeclaredBytes = 32 << 10
	mostNamed         = 16
)

// mostFound is how many tools a search shows.
const mostFound = 8

// WithinBudget marks all the Foreign tools as Undeclared if their definitions would take more than about a tenth of
// a window. A lean Set only names them, so there it is their number that counts. A window of 0 is taken to be large.
func (s Set) WithinBudget(window int) Set {
	count, bytes, room := 0, 0, mostDeclaredBytes
	for _, t := range s.Tools {
		if t.Has(Foreign) {
			count++
		}
	}
	if window > 0 {
		room = min(room, window*2/5)
	}
	over := count > mostDeclared || s.Lean && count > mostNamed
	for _, t := range s.Tools {
		if t.Has(Foreign) && !over && !s.Lean {
			bytes += len(t.Name) + len(t.Description) + len(t.encoded())
			over = bytes > room
		}
	}
	if over {
		s.Tools = slices.Clone(s.Tools)
		for i, t := range s.Tools {
			if t.Has(Foreign) {
				s.Tools[i].Traits |= Undeclared
			}
		}
	}
	return s
}

var wordPattern = pattern.Lazy(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\pN+`)

// stems splits a text into words, also inside a name, without their common endings.
func stems(text string) []string {
	words := wordPattern().FindAllString(text, -1)
	for i, word := range words {
		word = strings.ToLower(word)
		for _, ending := range []string{"ies", "ing", "ed", "s", "e", "y"} {
			if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= 3 {
				word = stem
			}
		}
		words[i] = word
	}
	return words
}

// ranked lists the tools that hold any word of a query, best first. A rare word counts most, and one in the name thrice.
func ranked(tools []Tool, query string) []Tool {
	names, texts, scores := make([][]string, len(tools)), make([][]string, len(tools)), map[string]float64{}
	for i, t := range tools {
		names[i], texts[i] = stems(t.Name), stems(t.Description+" "+strings.Join(properties(t.Schema), " "))
	}
	for _, word := range stems(fmt.Sprintf("%.300s", query)) {
		weights := map[string]float64{}
		for i, t := range tools {
			if slices.Contains(names[i], word) {
				weights[t.Name] = 3 + 1/float64(len(names[i]))
			} else if slices.Contains(texts[i], word) {
				weights[t.Name] = 1
			}
		}
		for name, weight := range weights {
			scores[name] += weight * math.Log(1+float64(len(tools))/float64(len(weights)))
		}
	}
	found := slices.DeleteFunc(slices.Clone(tools), func(t Tool) bool { return scores[t.Name] == 0 })
	slices.SortStableFunc(found, func(a, b Tool) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return found
}

// search is what use_tool answers to some words: enough of the best tools to call one at once.
func search(tools []Tool, query string) string {
	found, heading := ranked(tools, query), "The best matches:"
	if len(found) == 0 {
		found, heading = tools, "No tool matches; try other words. Some of the tools:"
	}
	lines := []string{"To call one, give use_tool its name and arguments; give only its name to learn more.", heading}
	for _, t := range found[:min(len(found), mostFound)] {
		about := firstSentence(strings.Join(strings.Fields(t.Description), " "))
		lines = append(lines, fmt.Sprintf("%s %.300s: %.160s", t.Name, form(t.Schema), about))
	}
	if more := len(found) - mostFound; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more are not shown.", more))
	}
	return strings.Join(lines, "\n")
}
