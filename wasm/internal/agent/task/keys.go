package task

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Ignored lists the keys of the card's file that mean nothing here.
func (c Card) Ignored() []string { return slices.Sorted(maps.Keys(c.others)) }

// checkOther refuses an unknown key that was probably meant to say when the card runs, or what it does.
// Ignoring it would run the card at the wrong time. Any other belongs to another program.
func (c Card) checkOther(key string, raw json.RawMessage) error {
	words := strings.ToLower(regexp.MustCompile(`(\p{Ll})(\p{Lu})|[\s_.-]+`).ReplaceAllString(key, "$1 $2"))
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(strings.Fields(list), word) })
	}
	near := func(known string) bool {
		return levenshtein.ComputeDistance(fmt.Sprintf("%.40s", words), known) <= len(known)/4
	}
	runsAtOnce := c.Interval == 0 && c.StartAt.IsZero()
	const timeLike = `(?i)\d{4}[-/]\d|\d[/.]\d+[/.]\d{4}|\d:\d\d|^"?\d{8,}|^"(\d+ ?(s|m|h|d|[ap]m|(sec|min|hour|day|week)\w*)|hourly|daily|weekly|tomorrow)"$|\* \*`
	var advice string
	switch {
	case string(raw) == "null" || has("created updated modified last"):
		return nil
	case has("every interval repeat repeats recurring recurrence rrule cron period frequency hourly daily weekly monthly") || near("interval"):
		advice = "say how often with interval, in seconds"
	case has("end ends stop until expires") || near("end at"):
		advice = "say when it ends with end_at"
	case has("enabled disabled paused") || near("status"):
		advice = "pause it with status"
	case has("start starts begin when due schedule scheduled delay timezone tz") || near("start at"),
		slices.Contains([]string{"at", "time", "date", "datetime", "run at", "next run"}, words),
		runsAtOnce && (has("at after time date") || regexp.MustCompile(timeLike).Match(raw)):
		advice = "say when with start_at, as in 2030-01-31T09:00, and how often with interval, in seconds"
	case c.Description == "" && raw[0] == '"' && (runsAtOnce || near("description")):
		advice = "say what to do with description"
	default:
		return nil
	}
	return fmt.Errorf("a card has no key %.40q, so this one does not run; %s", key, advice)
}
