package mention

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// mostFound is how many paths are offered.
const mostFound = 100

// Index is the paths that can be mentioned, the shallowest first. A folder ends with a slash.
type Index []entry

type entry struct{ path, lower string }

// lower also joins the accents that macOS keeps apart in a name.
func lower(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// NewIndex takes files, and adds the folders that they lie in.
func NewIndex(paths []string) Index {
	var byDepth []Index
	seen := map[string]bool{}
	for _, name := range paths {
		for ; name != "" && !seen[name]; name, _ = path.Split(strings.TrimSuffix(name, "/")) {
			depth := strings.Count(strings.TrimSuffix(name, "/"), "/")
			for len(byDepth) <= depth {
				byDepth = append(byDepth, nil)
			}
			seen[name], byDepth[depth] = true, append(byDepth[depth], entry{name, lower(name)})
		}
	}
	return slices.Concat(byDepth...)
}

// Find lists the paths that hold the letters of a text in order and in any case, the best first.
func (index Index) Find(typed string) (found []string) {
	typed = lower(strings.TrimPrefix(strings.ReplaceAll(typed, `\`, "/"), "./"))
	var ranked []int64 // a distance, and then a position
	for i, e := range index {
		if distance, ok := e.distance(typed); ok {
			ranked = append(ranked, int64(distance)<<32|int64(i))
		}
	}
	slices.Sort(ranked)
	for _, rank := range ranked[:min(len(ranked), mostFound)] {
		found = append(found, index[uint32(rank)].path)
	}
	return found
}

// distance puts a beginning before a middle, the last part of a path before the rest, and a run of letters before scattered ones.
func (e entry) distance(typed string) (_ int, ok bool) {
	const scattered, acrossFolders = 5, 1 << 12
	switch base := path.Base(e.lower); {
	case e.lower == typed:
		return 0, !strings.HasSuffix(typed, "/") // what is wanted then is what the folder holds
	case typed == "" && e.lower[0] == '.':
		return scattered, true
	case strings.HasPrefix(e.lower, typed):
		return 1, true
	case strings.HasPrefix(base, typed):
		return 2, true
	case strings.Contains(base, typed):
		return 3, true
	case strings.Contains(e.lower, typed):
		return 4, true
	default:
		if gaps, ok := gapsIn(base, typed); ok {
			return scattered + gaps, true
		}
		gaps, ok := gapsIn(e.lower, typed)
		return acrossFolders + gaps, ok
	}
}

// gapsIn finds the letters of typed in order, and counts what lies between them.
func gapsIn(text, typed string) (gaps int, ok bool) {
	for n, letter := range typed {
		before, rest, found := strings.Cut(text, string(letter))
		if !found {
			return 0, false
		}
		if text = rest; n > 0 {
			gaps += len(before)
		}
	}
	return gaps, true
}
