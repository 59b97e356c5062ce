package document

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lastDay is 31 December 9999.
const lastDay = 2958465

var dateLayouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "am/pm": "PM", "a/p": "PM",
}

// date writes a number of days as a date, a time or a duration.
func (s section) date(days float64, is1904 bool) string {
	if days < 0 || days >= lastDay+1 {
		return general(days)
	}
	parts := slices.DeleteFunc(slices.Clone(s), func(p piece) bool { return p.kind != datePart })
	has := func(text string) bool {
		return slices.ContainsFunc(parts, func(p piece) bool { return strings.Contains(p.text, text) })
	}
	milliseconds := int64(math.Round(days*86400)) * 1000
	if has(".") {
		milliseconds = int64(math.Round(days * 86400e3))
	}
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if is1904 {
		start = start.AddDate(4, 0, 2)
	} else if days < 60 { // Excel counts a 29 February 1900
		start = start.AddDate(0, 0, 1)
	}
	when, at := time.UnixMilli(start.UnixMilli()+milliseconds).UTC(), -1
	hour := when.Hour()
	if has("/") {
		hour = (hour+11)%12 + 1
	}
	var out strings.Builder
	for _, p := range s {
		if p.kind != datePart {
			out.WriteString(p.text)
			continue
		}
		at++
		unit, zeros, _ := strings.Cut(strings.Trim(p.text, "[]"), ".")
		isMinute := unit[0] == 'm' && len(unit) <= 2 &&
			(at > 0 && strings.Contains(parts[at-1].text, "h") || at+1 < len(parts) && strings.Contains(parts[at+1].text, "s"))
		count := func(n int) { fmt.Fprintf(&out, "%0*d", min(len(unit), 2), n) }
		switch {
		case p.text[0] == '[':
			count(int(milliseconds / map[byte]int64{'h': 3600e3, 'm': 60e3, 's': 1e3}[unit[0]]))
		case unit[0] == 'h':
			count(hour)
		case isMinute:
			count(when.Minute())
		case unit[0] == 's':
			if count(when.Second()); zeros != "" {
				out.WriteString(when.Format("." + zeros))
			}
		case unit[0] == 'a':
			out.WriteString(when.Format(dateLayouts[unit]))
		default:
			out.WriteString(when.Format(dateLayouts[unit[:min(len(unit), 4)]]))
		}
	}
	return strings.TrimSpace(out.String())
}
