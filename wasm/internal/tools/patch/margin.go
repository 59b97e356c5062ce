package patch

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// margins are the line numbers that read and its peers print. An empty line may have lost its separator.
var margins = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^ *(\d+)(\t|$)`),
	regexp.MustCompile(`(?m)^ *(\d+)(→|$)`),
	regexp.MustCompile(`(?m)^ *(\d+)(: ?|$)`),
	regexp.MustCompile(`(?m)^ *(\d+)( ?\| ?|$)`),
}

var errMargin = errors.New("old_string has line numbers, and it is not clear which numbers in new_string are text: " +
	"send both again without line numbers")

// marginOf returns the margin that every line of a quote has, or nil.
func marginOf(quote string) *regexp.Regexp {
	for _, margin := range margins {
		if len(margin.FindAllString(quote, -1)) == len(splitLines(quote)) && strings.TrimSpace(margin.ReplaceAllString(quote, "")) != "" {
			return margin
		}
	}
	return nil
}

// unnumbered returns New without the margin that Old has. A number is taken for a line
// number only if it is near those of Old: it may as well be a key, or a table's id column.
func (e Edit) unnumbered(margin *regexp.Regexp) (string, error) {
	number := func(text string) int {
		n, _ := strconv.Atoi(margin.FindStringSubmatch(text)[1]) // too long a number becomes the largest
		return n
	}
	first, reach := number(e.Old), len(splitLines(e.Old))+len(splitLines(e.New))
	var near, far bool
	bare := margin.ReplaceAllStringFunc(e.New, func(found string) string {
		separated := margin.FindStringSubmatch(found)[2] != ""
		if abs(number(found)-first) > reach {
			far = far || separated
			return found
		}
		near = near || separated
		return ""
	})
	numbered := func(text string) bool {
		return slices.ContainsFunc(margin.FindAllStringSubmatch(text, -1), func(found []string) bool { return found[2] != "" })
	}
	switch table := numbered(margin.ReplaceAllString(e.Old, "")); {
	case !near:
		return e.New, nil
	case far, table && !numbered(bare):
		return "", errMargin
	}
	return bare, nil
}

// startLines reports whether each hit begins its line, as text that followed a margin must.
func startLines(text string, hits []span) bool {
	return !slices.ContainsFunc(hits, func(hit span) bool {
		before := strings.TrimRight(text[:hit.start], " \t\ufeff")
		return before != "" && !strings.HasSuffix(before, "\n")
	})
}
