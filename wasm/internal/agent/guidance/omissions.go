package guidance

import (
	"cmp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
)

// draftInFull asks for a text to replace old, and once more if that leaves something out. What is still missing then must be meant.
func (j *job) draftInFull(section, name, old, hint string, mend func(code string) string) (text string, ok bool) {
	for range 2 {
		code, ok := j.draft(section, name, old, hint)
		if !ok {
			return "", false
		}
		text = mend(code)
		if isWhole := strings.HasPrefix(section, "explain") && section != "explain part"; isWhole && repomap.IsScript(name) && isUnplaced(old, code, text) && j.ownsAll(name, code) {
			section = "whole file"
			continue
		}
		if j.omitted(name, old, text) == "" {
			return text, true
		}
		if whole := withEnds(old, text); j.uses(Mend) && whole != old && j.omitted(name, old, whole) == "" {
			return whole, true
		}
		section = "in full"
	}
	if patch.Placeholder(old, text) == "" && j.confirms(phrased("removed", "request", j.request.text, "line", j.omitted(name, old, text))) {
		return text, true
	}
	j.obstacle = "the model left out part of " + name
	return "", false
}

// withEnds puts back the start and the end of a text, where a rewrite has only left them out.
func withEnds(before, after string) string {
	c := patch.Compare(strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n")
	if len(c.Hunks) == 0 || c.Before[0] != c.After[0] && c.Before[len(c.Before)-1] != c.After[len(c.After)-1] {
		return after // it has neither, and so may be another text altogether
	}
	for _, s := range c.Splices() {
		switch lost := strings.Join(c.Before[s.Start:s.End], ""); {
		case s.ReplEnd > s.ReplStart:
		case s.Start == 0:
			after = lost + after
		case s.End == len(c.Before):
			after = strings.TrimRight(after, "\n") + "\n" + lost
		}
	}
	return patch.Retyped(before, after)
}

// omitted gives the first line of something that a rewrite lacks, and of which the request does not speak, or "".
func (j *job) omitted(name, before, after string) string {
	old := outline(before)
	isShrunk := 2*len(after) < len(before) && patch.CountLines(after) < patch.CountLines(before) || patch.Placeholder(before, after) != ""
	if len(outline(after)) >= len(old) && !isShrunk {
		return ""
	}
	asked := repomap.AddedWords("", strings.ReplaceAll(j.request.text, name, ""))
	if j.request.followsChange && repomap.HasExtension(name, "md") && !slices.Contains(j.request.recent, name) {
		asked = append(asked, repomap.AddedWords("", j.request.previous)...) // the document is to follow that change
	}
	for _, b := range old {
		others := strings.Replace(before, b.Head, "", 1)
		isSpokenOf := b.Name != "" && hasWord(j.request.text, b.Name) || slices.ContainsFunc(repomap.AddedWords("", b.Head), func(word string) bool {
			isStruckOut := !isShrunk && !strings.Contains(strings.ToLower(after), word)
			return slices.Contains(asked, word) && (isStruckOut || !strings.Contains(strings.ToLower(others), word))
		})
		isHelper := b.Name != "" && slices.Contains(repomap.Definitions(before), b.Name) && j.mayDrop(b.Name, after)
		isKept := strings.Contains(after, b.Head) || slices.ContainsFunc(outline(after), named(b.Name))
		if !isKept && !isSpokenOf && !isHelper && !isImport(b) {
			return phrase.ClipBytes(b.Head, 160)
		}
	}
	return ""
}

// outline lists a text's blocks, and the members of its classes.
func outline(text string) (all []repomap.Block) {
	lines := repomap.Lines(text)
	for _, b := range repomap.Blocks(lines) {
		b.Head = cmp.Or(b.Head, strings.TrimSpace(lines[b.Start])) // a comment
		all = append(all, b)
		all = append(all, repomap.Members(lines, b)...)
	}
	return all
}
