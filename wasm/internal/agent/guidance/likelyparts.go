package guidance

import (
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/phrase"
)

// likelyParts orders a long file's parts by the request. There is at least one.
func (j *job) likelyParts(name string, lines []string) []repomap.Block {
	parts := repomap.Parts(lines, partLines)
	if len(parts) == 0 {
		return []repomap.Block{{End: len(lines)}}
	}
	ranked := repomap.RankParts(j.request.text, name, lines, parts)
	last, at := j.lastPart(name, lines, parts), 0
	if last == (repomap.Block{}) {
		return ranked
	}
	// A follow-up is likeliest about the same part, unless it has a word that only the name of another has.
	if j.singlesOut(ranked[0], last) || len(repomap.PartsNamed(j.request.text, lines, parts)) > 0 {
		at = 1
	}
	return slices.Insert(slices.DeleteFunc(ranked, func(part repomap.Block) bool { return part == last }), min(at, len(parts)-1), last)
}

// lastPart gives the part that the last request was about, if that changed this file.
func (j *job) lastPart(name string, lines []string, parts []repomap.Block) repomap.Block {
	if !slices.Contains(j.request.recent, name) {
		return repomap.Block{}
	}
	return repomap.RankParts(j.request.previous, name, lines, parts)[0]
}

// excerpt shows as many of some parts of a long file as fit, in the file's order.
func excerpt(name string, lines []string, parts []repomap.Block) string {
	keep, room := make([]bool, len(lines)), wholeBytes/2
	for i, part := range parts {
		if room -= len(part.Text(lines)); i > 0 && room < 0 {
			break
		}
		for n := part.Start; n < part.End; n++ {
			keep[n] = true
		}
	}
	var out strings.Builder
	for n, line := range lines {
		if keep[n] {
			out.WriteString(line)
		} else if n == 0 || keep[n-1] {
			out.WriteString("…\n")
		}
	}
	return name + " (in part)\n" + fenced(name, phrase.ClipBytes(out.String(), wholeBytes))
}

// choosePart asks unless the request names the part. The likeliest is listed last, since a small model leans to the last choice.
func (j *job) choosePart(name string, lines []string) (_ repomap.Block, exists bool) {
	parts := j.likelyParts(name, lines)
	if len(j.newFunctions()) > 0 && repomap.IsCode(name) && !slices.ContainsFunc(j.changed(), repomap.IsCode) {
		return repomap.Block{}, false
	}
	if j.namesPart(name, lines, parts) && !slices.Contains(j.touched, name) {
		return parts[0], true
	}
	if only := repomap.PartsNamed(strings.ReplaceAll(j.request.text, name, ""), lines, parts); len(only) == 1 && !slices.Contains(j.touched, name) {
		return only[0], true
	}
	if parts = parts[:min(len(parts), mostShown+1)]; len(parts) > 1 && j.singlesOut(parts[0], parts[1]) && !slices.Contains(j.touched, name) {
		parts = parts[:1] // among parts that look alike, the model's choice is worse than the words'
	}
	slices.Reverse(parts)
	labels := []string{phrased("new part")}
	for _, part := range parts {
		label := phrase.ClipBytes(part.Head, 80)
		if label == "" || slices.Contains(labels, label) {
			label = fmt.Sprintf("line %d: %s", part.Start+1, phrase.ClipBytes(strings.TrimSpace(lines[part.Start]), 80))
		}
		labels = append(labels, label)
	}
	switch at := slices.Index(labels, j.chooseApart(phrased("which part", "path", name, "choices", strings.Join(labels, "\n")), labels...)); at {
	case 0:
		return repomap.Block{}, false
	case -1:
		return parts[len(parts)-1], true
	default:
		return parts[at-1], true
	}
}

// namesPart reports whether the request names the first of some parts or, in a follow-up that leaves it first, the last request did.
func (j *job) namesPart(name string, lines []string, parts []repomap.Block) bool {
	first, request := parts[0], j.request.text
	return slices.Contains(slices.Concat(repomap.CodeNames(request), repomap.Joined(request)), first.Name) ||
		first.Name == "constructor" && strings.Contains(request, "new "+repomap.Stem(name)+"(") ||
		j.isPartSpokenOf(first) && !slices.ContainsFunc(parts[1:], j.isPartSpokenOf) ||
		j.lastPart(name, lines, parts) == first && slices.Contains(repomap.CodeNames(j.request.previous), first.Name)
}

func (j *job) isPartSpokenOf(part repomap.Block) bool { return hasWord(j.request.text, part.Name) }

// singlesOut reports whether the request has a word that is in the name of one part and not of another.
func (j *job) singlesOut(part, other repomap.Block) bool {
	asked := repomap.AddedWords("", j.request.text)
	return slices.ContainsFunc(repomap.AddedWords(other.Name, part.Name), func(word string) bool { return slices.Contains(asked, word) })
}
