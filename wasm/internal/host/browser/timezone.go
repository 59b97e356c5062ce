//go:build js && wasm

package browser

import (
	"syscall/js"
	"time"

	"buttercup/wasm/internal/platform/timezone"
)

// LocalZone is the browser's time zone, with its changes of the clocks. Go's own knows only the offset at its start.
func LocalZone() *time.Location {
	date, now := js.Global().Get("Date").New(), time.Now()
	zone, err := timezone.FromOffsets(func(unix int64) int {
		date.Call("setTime", unix*1000)
		return -60 * date.Call("getTimezoneOffset").Int()
	}, now.AddDate(-5, 0, 0), now.AddDate(10, 0, 0))
	if err != nil {
		return time.Local
	}
	return zone
}
