package task

import "time"

const day = 24 * time.Hour

// turnAfter is the first turn after a time of a card that has a start and an interval.
// Whole days are counted on the calendar, so that 09:00 stays 09:00 when the clocks change.
func (c Card) turnAfter(last time.Time) time.Time {
	turns := last.Sub(c.StartAt) / c.Interval
	if c.Interval%day != 0 {
		return c.StartAt.Add((turns + 1) * c.Interval)
	}
	start := c.StartAt
	if _, offset := start.Zone(); offset == localOffset(start) || offset == localOffset(start.AddDate(0, 6, 0)) {
		start = start.Local() // an offset that the local zone does not use is another place's, whose rules are not known
	}
	for ; ; turns++ {
		if turn := start.AddDate(0, 0, int(turns)*int(c.Interval/day)); turn.After(last) {
			return turn
		}
	}
}

func localOffset(at time.Time) int {
	_, offset := at.Local().Zone()
	return offset
}

// inOffsetOf is the card as a program reads it that knows only the offset at one time.
func (c Card) inOffsetOf(season time.Time) Card {
	for _, t := range []*time.Time{&c.StartAt, &c.EndAt} {
		if !t.IsZero() {
			*t = t.Add(time.Duration(localOffset(*t)-localOffset(season)) * time.Second)
		}
	}
	return c
}
