package repomap

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Ranked is a file with how likely a request is to concern it. The most that its words alone can give is 1.
type Ranked struct {
	File
	Score float64
}

// What raises a file's score, besides its words.
const (
	namedScore     = 3
	definesScore   = 1.5
	recentScore    = 0.6
	quotedScore    = 1.5
	stemScore      = 0.5 // its name is a word of the request
	styleScore     = 0.6 // it is a style sheet, and the request has a colour or a length
	lineShare      = 0.3 // of the score of its best line
	neighbourShare = 0.2 // of the score of a file that imports it
)

// Rank orders all files by a request. recent has those that the conversation was last about.
func (m Map) Rank(request string, recent []string) []Ranked {
	texts, titles := make([]string, len(m.Files)), make([]string, len(m.Files))
	for i, file := range m.Files {
		texts[i], titles[i] = file.Text, file.Path+" "+strings.Join(slices.Concat(file.Defines, file.Methods), " ")
	}
	inText, inTitle := Scores(request, texts), Scores(request, titles)
	named, _ := m.Paths(request)
	quoting := m.Quoting(request)
	names, said := CodeNames(request), slices.Collect(words(request))
	ranked, isStyled := make([]Ranked, len(m.Files)), HasStyleValue(request)
	for i, file := range m.Files {
		score := (inText[i] + inTitle[i]) / 2
		if IsTest(file.Path) || HasExtension(file.Path, "md") {
			score /= 2 // they speak of everything, and in the request's own words
		} else if slices.ContainsFunc(slices.Concat(file.Defines, file.Methods), func(name string) bool { return slices.Contains(names, name) }) {
			score += definesScore
		}
		if slices.Contains(named, file.Path) {
			score += namedScore
		}
		if slices.Contains(quoting, file.Path) {
			score += quotedScore
		}
		if isAmong(said, strings.ToLower(Stem(file.Path))) && !IsTest(file.Path) {
			score += stemScore
		}
		if isStyled && IsStyle(file.Path) {
			score += styleScore
		}
		if slices.Contains(recent, file.Path) {
			score += recentScore
		}
		ranked[i] = Ranked{file, score}
	}
	own := slices.Clone(ranked)
	for _, importer := range own {
		if importer.Score < 1 {
			continue
		}
		for _, name := range m.Imports(importer.File) {
			i := m.index[name]
			ranked[i].Score = max(ranked[i].Score, own[i].Score+neighbourShare*min(importer.Score, namedScore))
		}
	}
	for i, page := range own {
		if HasExtension(page.Path, "html htm") { // one that runs a likely script is likelier than one that only shares words
			for _, name := range slices.DeleteFunc(m.Imports(page.File), func(name string) bool { return !IsScript(name) }) {
				ranked[i].Score = max(ranked[i].Score, page.Score+neighbourShare*min(own[m.index[name]].Score, 1))
			}
		}
	}
	byScore := func(i, j int) bool { return ranked[i].Score > ranked[j].Score }
	sort.SliceStable(ranked, byScore)
	addBestLines(request, ranked[:min(len(ranked), 10)])
	sort.SliceStable(ranked, byScore)
	return ranked
}

// isAmong reports whether one of some words is a name, or the name with one more letter, as many plurals are.
func isAmong(said []string, name string) bool {
	return slices.ContainsFunc(said, func(word string) bool { return word == name || word[:len(word)-1] == name })
}

// addBestLines raises the programs in which several of a request's words share a line. Words that are spread over a file say less.
func addBestLines(request string, ranked []Ranked) {
	var lines []string
	var owners []int
	for i, file := range ranked {
		if !IsCode(file.Path) || IsTest(file.Path) {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if !startsWithOneOf(strings.TrimSpace(line), "// /* * # import") {
				lines, owners = append(lines, line), append(owners, i)
			}
		}
	}
	best := make([]float64, len(ranked))
	for n, score := range Scores(request, lines) {
		best[owners[n]] = max(best[owners[n]], score)
	}
	for i := range ranked {
		ranked[i].Score += lineShare * best[i]
	}
}

// CodeNames lists the names in a text that are written as code: by their form, with a bracket after them, or in backticks.
func CodeNames(text string) []string {
	return slices.DeleteFunc(Names(text), func(name string) bool {
		return !LooksLikeCode(name) && !strings.Contains(text, name+"(") && !strings.Contains(text, "`"+name+"`")
	})
}

// Scores rates texts by a request's words with BM25, from 0 to 1. A word that only starts alike counts for less,
// which stands in for stemming in any language.
func Scores(request string, texts []string) []float64 {
	const (
		stem, nearly          = 4, 0.35
		saturation, forLength = 1.2, 0.6
	)
	terms, byStem := Unique(slices.Collect(words(request))), map[string][]int{}
	stemOf := func(word string) string { return word[:min(len(word), stem)] }
	for t, term := range terms {
		byStem[stemOf(term)] = append(byStem[stemOf(term)], t)
	}
	counts, lengths := make([]map[int]float64, len(texts)), make([]float64, len(texts))
	holders, total := make([]float64, len(terms)), 1.0
	for i, text := range texts {
		counts[i] = map[int]float64{}
		for word := range words(text) {
			lengths[i]++
			for _, t := range byStem[stemOf(word)] {
				if counts[i][t] += nearly; word == terms[t] {
					counts[i][t] += 1 - nearly
				}
			}
		}
		for t := range counts[i] {
			holders[t]++
		}
		total += lengths[i]
	}
	n, scores, best := float64(len(texts)), make([]float64, len(texts)), 0.0
	for i := range texts {
		for t := range terms {
			rarity := math.Log(1 + (n-holders[t]+0.5)/(holders[t]+0.5))
			if len(terms[t]) == 3 && terms[t][0] < utf8.RuneSelf {
				rarity /= 2 // such a word is mostly grammar, which only comments have, so it seems rare
			}
			scores[i] += rarity * counts[i][t] / (counts[i][t] + saturation*(1-forLength+forLength*lengths[i]*n/total))
		}
		best = max(best, scores[i])
	}
	for i := range scores {
		scores[i] /= max(best, math.Log(2+n)) // about two rare words: one chance word must not score as the best
	}
	return scores
}

// RankParts orders the parts of a file by a request.
func RankParts(request, name string, lines []string, parts []Block) []Block {
	request = strings.ReplaceAll(request, name, "")
	texts, heads := make([]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		texts[i], heads[i] = strings.Join(lines[part.Start:part.End], ""), part.Head
	}
	inText, inHead, names := Scores(request, texts), Scores(request, heads), CodeNames(request)
	scores, quoted := map[int]float64{}, Quotations(request)
	for i, part := range parts {
		switch scores[part.Start] = inText[i] + inHead[i]/2; {
		case slices.Contains(names, part.Name), slices.ContainsFunc(quoted, func(text string) bool { return len(text) > 7 && strings.Contains(texts[i], text) }), part.Name == "constructor" && strings.Contains(request, "new "+Stem(name)+"("):
			scores[part.Start] += definesScore
		case strings.HasPrefix(part.Head, "import "), strings.Contains(" "+part.Head, " class ") && part.Name == "":
			scores[part.Start] /= 4 // they only repeat the names of other parts
		}
	}
	parts = slices.Clone(parts)
	sort.SliceStable(parts, func(i, j int) bool { return scores[parts[i].Start] > scores[parts[j].Start] })
	return parts
}
