package command

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
)

// date tells the time in UTC: the host's zone is not the shell's to know.
func date(c *call) error {
	when, mail, iso := c.text("d date", "now"), c.on("R rfc-email"), c.text("I iso-8601", "")
	c.flags.Lookup("iso-8601").NoOptDefVal = "date"
	c.accept("u utc")
	for i, arg := range c.args {
		if precision, ok := strings.CutPrefix(arg, "-I"); ok && precision != "" {
			c.args[i] = "--iso-8601=" + precision
		}
	}
	if err := c.parse(0); err != nil {
		return err
	}
	t, err := readDate(*when)
	if err != nil {
		return err
	}
	format := "%a %b %e %H:%M:%S UTC %Y"
	switch {
	case len(c.args) > 0 && !strings.HasPrefix(c.args[0], "+"):
		return fmt.Errorf("invalid date '%s'; a format starts with +", c.args[0])
	case len(c.args) > 0:
		nanoseconds := fmt.Sprintf("%09d", t.Nanosecond())
		format = strings.NewReplacer("%%", "%%", "%N", nanoseconds, "%3N", nanoseconds[:3], "%6N", nanoseconds[:6]).Replace(c.args[0][1:])
	case *mail:
		format = "%a, %d %b %Y %T +0000"
	case *iso != "":
		formats := map[byte]string{'d': "%F", 'h': "%FT%H+00:00", 'm': "%FT%R+00:00", 's': "%FT%T+00:00"}
		if format = formats[(*iso)[0]]; format == "" {
			return fmt.Errorf("-I takes date, hours, minutes or seconds, not %s", *iso)
		}
	}
	c.print(timefmt.Format(t, format), "\n")
	return nil
}

var dateShift = regexp.MustCompile(`(?i)(?:^|\s)([-+]?) *(\d{1,9}) *(second|minute|hour|day|week|month|year)s?( ago)?`)

// readDate reads a date such as 2024-03-01 or @1700000000, and any shifts such as +1 day or 2 weeks ago.
func readDate(text string) (time.Time, error) {
	shifted := strings.NewReplacer("yesterday", " -1 day", "tomorrow", " +1 day", "last ", " -1 ", "next ", " +1 ").Replace(text)
	t, ok := baseDate(strings.TrimSpace(dateShift.ReplaceAllString(shifted, "")))
	if !ok {
		return t, fmt.Errorf("invalid date '%s'; write it as 2024-03-01, 2024-03-01 14:30:00, @SECONDS, yesterday or 3 days ago", text)
	}
	for _, shift := range dateShift.FindAllStringSubmatch(shifted, -1) {
		n, _ := strconv.Atoi(shift[1] + shift[2]) // the pattern allows only digits
		if shift[4] != "" {
			n = -n
		}
		by := map[string]int{strings.ToLower(shift[3]): n}
		t = time.Date(t.Year()+by["year"], t.Month()+time.Month(by["month"]), t.Day()+by["day"]+7*by["week"],
			t.Hour()+by["hour"], t.Minute()+by["minute"], t.Second()+by["second"], t.Nanosecond(), time.UTC)
	}
	return t, nil
}

func baseDate(text string) (time.Time, bool) {
	if text = cmp.Or(strings.TrimSuffix(text, " UTC"), "now"); text == "now" || text == "today" {
		return time.Now().UTC(), true
	}
	if digits, ok := strings.CutPrefix(text, "@"); ok {
		seconds, err := strconv.ParseInt(digits, 10, 64)
		return time.Unix(seconds, 0).UTC(), err == nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04", "2006-1-2", "2006/1/2", "20060102",
		time.RFC1123Z, "Jan 2 2006", "Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006"} {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}
