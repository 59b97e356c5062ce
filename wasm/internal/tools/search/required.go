package search

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// maxLiterals bounds a set of literals, which multiplies with each choice in a pattern.
const maxLiterals = 64

// required returns literals of which every match holds at least one, in folded form. It is nil if none are known.
func required(re *syntax.Regexp) []string {
	if all := spellings(re); all != nil {
		return all
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpAlternate:
		return union(re.Sub, required)
	case syntax.OpConcat, syntax.OpLiteral:
		return bestOf(parts(re))
	default:
	}
	return nil
}

// bestOf picks, from the parts of a sequence and from runs of them, the literals that will skip most text.
func bestOf(parts []*syntax.Regexp) (best []string) {
	run := []string{""}
	for _, part := range parts {
		next := spellings(part)
		if run = product(run, next); run == nil {
			run = next
		}
		found := run
		if next == nil {
			found, run = required(part), []string{""}
		}
		if shortest(found) > shortest(best) {
			best = found
		}
	}
	return best
}

// spellings returns every text that re matches, folded, or nil if there are too many.
func spellings(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return []string{""}
	case syntax.OpCharClass:
		return members(re.Rune)
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpAlternate:
		return union(re.Sub, spellings)
	case syntax.OpConcat, syntax.OpLiteral:
		all := []string{""}
		for _, part := range parts(re) {
			if all = product(all, spellings(part)); all == nil {
				break
			}
		}
		return all
	default:
		return nil
	}
}

// parts returns a sequence's parts, with each character of a literal as a class
// of its own. Ignoring case, that of k also holds the Kelvin sign.
func parts(re *syntax.Regexp) (all []*syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			all = append(all, parts(sub)...)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			class := []rune{r, r}
			for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				class = append(class, other, other)
			}
			all = append(all, &syntax.Regexp{Op: syntax.OpCharClass, Rune: class})
		}
	default:
		all = append(all, re)
	}
	return all
}

// members lists a class, which is given as pairs of first and last.
func members(ranges []rune) (all []string) {
	for pair := range slices.Chunk(ranges, 2) {
		if len(all)+int(pair[1]-pair[0]) >= maxLiterals/4 {
			return nil
		}
		for r := pair[0]; r <= pair[1]; r++ {
			all = append(all, setCaseBits(string(r)))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func union(choices []*syntax.Regexp, literals func(*syntax.Regexp) []string) (all []string) {
	for _, choice := range choices {
		some := literals(choice)
		if all = append(all, some...); some == nil || len(all) > maxLiterals {
			return nil
		}
	}
	return all
}

func product(heads, tails []string) (all []string) {
	if len(heads)*len(tails) > maxLiterals {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}
