package guidance

import (
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/tools/patch"
)

// unitFactors turn the unit in which people speak into that of a program: cents, milliseconds, seconds, a share.
func unitFactors() []float64 { return []float64{100, 1000, 60, 0.01} }

func scaled(number string, factor float64) string {
	value, _ := strconv.ParseFloat(number, 64)
	return strconv.FormatFloat(value*factor, 'f', -1, 32)
}

// haveOneUnit reports whether a request's two numbers stand side by side, or the same word follows both, or none follows the last.
func haveOneUnit(request string) bool {
	pieces := figure().Split(request, -1)
	between, last := strings.Fields(pieces[1]), strings.Fields(pieces[2])
	return len(between) < 2 || !strings.HasPrefix(pieces[2], " ") || len(last) == 0 || strings.Trim(between[0], ".,") == strings.Trim(last[0], ".,")
}

// withOldUnit converts a number that the model has copied from the request, if the one that it replaces is the request's other in another unit.
func withOldUnit(request, before, after string) string {
	asked := figure().FindAllString(request, -1)
	if len(asked) != 2 || !haveOneUnit(request) {
		return after
	}
	c := patch.Compare(before, after)
	lines := slices.Clone(c.After)
	for _, s := range c.Splices() {
		if s.End-s.Start != 1 || s.ReplEnd-s.ReplStart != 1 {
			continue
		}
		old, now := c.Before[s.Start], c.After[s.ReplStart]
		for _, factor := range unitFactors() {
			for i, to := range asked {
				if from := scaled(asked[1-i], factor); asked[1-i] != "1" && from != to && now == (newValue{from: from, to: to}).in(old) {
					lines[s.ReplStart] = newValue{from: from, to: scaled(to, factor)}.in(old)
				}
			}
		}
	}
	return strings.Join(lines, "")
}
