package guidance

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

// unitFactors turn the unit in which people speak into that of a program: cents, milliseconds, seconds, a share.
func unitFactors() []float64 { return []float64{100, 1000, 60, 0.01} }

func scaled(number string, factor float64) string {
	value, _ := strconv.ParseFloat(number, 64)
	return strconv.FormatFloat(math.Round(value*factor*1e6)/1e6, 'f', -1, 64) // not 0.07000000000000001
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
	return withChangedLines(before, after, func(old, now string) string {
		for _, factor := range unitFactors() {
			for i, to := range asked {
				if from := scaled(asked[1-i], factor); asked[1-i] != "1" && from != to && now == (newValue{from: from, to: to}).in(old) {
					return newValue{from: from, to: scaled(to, factor)}.in(old)
				}
			}
		}
		return now
	})
}

var wholeNumber = pattern.Lazy(`^-?\d+$`)

// isMiscopied reports whether a model has written another whole number than was computed, and not that one in a larger unit.
func isMiscopied(computed, written string) bool {
	return wholeNumber().MatchString(computed) && wholeNumber().MatchString(written) &&
		!slices.ContainsFunc(unitFactors(), func(factor float64) bool { return factor > 1 && scaled(written, factor) == computed })
}
