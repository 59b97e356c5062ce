// Package timezone makes a time.Location from a host's answers, for a program that has no time zone database.
package timezone

import (
	"encoding/binary"
	"sort"
	"time"
)

// step is shorter than the time between any two changes of the clocks.
const step = 21 * 24 * 60 * 60

// FromOffsets finds each change of the clocks between two times. offsetAt gives
// the seconds east of UTC at a Unix time. Outside the range, the nearest offset holds.
func FromOffsets(offsetAt func(unix int64) int, from, to time.Time) (*time.Location, error) {
	start := from.Truncate(time.Minute).Unix()
	offsets := []int{offsetAt(start)}
	var changes []int64
	for at := start; at < to.Unix(); at += step {
		before := offsets[len(offsets)-1]
		if after := offsetAt(at + step); after != before {
			minutes := sort.Search(step/60, func(minute int) bool { return offsetAt(at+60*int64(minute)) != before })
			changes, offsets = append(changes, at+60*int64(minutes)), append(offsets, after)
		}
	}
	return time.LoadLocationFromTZData("Local", tzif(changes, offsets))
}

// tzif writes the format of RFC 8536, version 2. The first offset holds before any change.
func tzif(changes []int64, offsets []int) []byte {
	header := func(data []byte, counts ...int) []byte {
		data = append(append(data, "TZif2"...), make([]byte, 15+3*4)...) // and no indicators or leap seconds
		for _, count := range counts {
			data = binary.BigEndian.AppendUint32(data, uint32(count))
		}
		return data
	}
	data := header(header(nil, 0, 0, 0), len(changes), len(offsets), 1)
	for _, at := range changes {
		data = binary.BigEndian.AppendUint64(data, uint64(at))
	}
	for i := range changes {
		data = append(data, byte(i+1))
	}
	for _, offset := range offsets {
		data = append(binary.BigEndian.AppendUint32(data, uint32(offset)), 0, 0)
	}
	return append(data, 0) // every zone has the empty name
}
