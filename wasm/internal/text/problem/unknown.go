package problem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that a mistyped one is closest to. There must be one.
func Nearest(name string, known []string) string {
	name = strings.ToLower(name[:min(len(name), 100)])
	distance := func(other string) int {
		if other = strings.ToLower(other); len(name) > 2 && strings.Contains(other, name) {
			return 0 // a part of a long name, such as the end of a session's id
		}
		return levenshtein.ComputeDistance(name, other)
	}
	return slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
}

// Unknown says, in one line, that there is no such thing, and which is the nearest.
func Unknown(noun, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("there is no %s %.80q, nor any other", noun, name)
	}
	return fmt.Errorf("there is no %s %.80q; the nearest is %s", noun, name, Nearest(name, known))
}
