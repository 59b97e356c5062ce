package patch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findExact counts overlapping hits too: "aa" is not unique in "aaa".
func findExact(text, old string, limit int) []span {
	var hits []span
	for from := 0; old != "" && (limit == 0 || len(hits) < limit); {
		at := strings.Index(text[from:], old)
		if at < 0 {
			break
		}
		hit := span{from + at, from + at + len(old)}
		if from = hit.start + 1; limit == 0 {
			from = hit.end
		}
		if old[0] == '\n' && strings.HasSuffix(text[:hit.start], "\r") {
			hit.start-- // never part a CRLF
		}
		hits = append(hits, hit)
	}
	return hits
}

// findFolded searches a folded copy of the text and maps the hits back to the original.
func findFolded(loose bool) func(text, old string, limit int) []span {
	return func(text, old string, limit int) []span {
		folded, origin := fold(text, loose)
		wanted, _ := fold(old, loose)
		hits := findExact(folded, wanted, limit)
		for i, hit := range hits {
			hits[i] = span{int(origin[hit.start]), int(origin[hit.end])}
		}
		return hits
	}
}

// fold drops carriage returns before line feeds; if loose, it also drops
// trailing blanks and replaces look-alikes. origin gives the offset in text of
// each folded byte and of the end. What is dropped belongs to its line feed.
func fold(text string, loose bool) (folded string, origin []int32) {
	out, origin := make([]byte, 0, len(text)), make([]int32, 0, len(text)+1)
	offset := 0
	for line := range strings.Lines(text) {
		body, ended := strings.CutSuffix(line, "\n")
		if ended && loose {
			body = strings.TrimRightFunc(body, unicode.IsSpace)
		} else if ended {
			body = strings.TrimSuffix(body, "\r")
		}
		for i, r := range body {
			if loose {
				r = foldRune(r)
			}
			for out = utf8.AppendRune(out, r); len(origin) < len(out); {
				origin = append(origin, int32(offset+i))
			}
		}
		if ended {
			out, origin = append(out, '\n'), append(origin, int32(offset+len(body)))
		}
		offset += len(line)
	}
	return string(out), append(origin, int32(len(text)))
}

// foldRune gives the ASCII character that a model types for a look-alike.
func foldRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r >= '‘' && r <= '‛':
		return '\''
	case r >= '“' && r <= '‟':
		return '"'
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	case unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}

// findLines matches whole lines, whatever blanks they have at either end.
func findLines(text, old string, limit int) []span {
	if strings.TrimSpace(old) == "" {
		return nil
	}
	bare, starts := bareLines(text)
	wanted, _ := bareLines(old)
	var hits []span
	for i := 0; i+len(wanted) <= len(bare) && (limit == 0 || len(hits) < limit); i++ {
		if !slices.Equal(bare[i:i+len(wanted)], wanted) {
			continue
		}
		hit := span{starts[i], starts[i+len(wanted)]}
		if !strings.HasSuffix(old, "\n") {
			hit.end = hit.start + len(strings.TrimSuffix(strings.TrimSuffix(text[hit.start:hit.end], "\n"), "\r"))
		}
		hits = append(hits, hit)
	}
	return hits
}

// bareLines returns each line trimmed and folded, and the offsets of the lines and of the end.
func bareLines(text string) (bare []string, starts []int) {
	offset := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for line := range strings.Lines(text[offset:]) {
		bare, starts = append(bare, strings.Map(foldRune, strings.TrimSpace(line))), append(starts, offset)
		offset += len(line)
	}
	return bare, append(starts, offset)
}
