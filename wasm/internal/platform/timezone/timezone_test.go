package timezone_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/platform/timezone"
)

func TestAZoneMadeFromOffsetsAgreesWithTheDatabase(t *testing.T) {
	from, to := time.Date(2024, 7, 1, 0, 0, 7, 0, time.UTC), time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, name := range []string{"UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Kathmandu", "America/Santiago"} {
		want, err := time.LoadLocation(name)
		require.NoError(t, err)
		offsetIn := func(zone *time.Location, unix int64) int {
			_, offset := time.Unix(unix, 0).In(zone).Zone()
			return offset
		}
		got, err := timezone.FromOffsets(func(unix int64) int { return offsetIn(want, unix) }, from, to)
		require.NoError(t, err)
		for at := from.Truncate(time.Hour).Unix(); at < to.Unix(); at += 30 * 60 {
			if offsetIn(want, at) != offsetIn(got, at) || offsetIn(want, at-1) != offsetIn(got, at-1) {
				t.Fatalf("%s differs at %s", name, time.Unix(at, 0).UTC())
			}
		}
	}
}
