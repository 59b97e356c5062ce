package sandbox

import (
	"sync"
	"time"
)

// deadline is a timer that stands still while the user is being asked something.
type deadline struct {
	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
	left  time.Duration // while held
	holds int
	over  bool
}

func newDeadline(after time.Duration, expire func()) *deadline {
	return &deadline{timer: time.AfterFunc(after, expire), due: time.Now().Add(after)}
}

// restart gives it a new span, counted from now.
func (d *deadline) restart(after time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.left = after
	d.run()
}

// hold stops the clock until the returned function is called.
func (d *deadline) hold() (release func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.holds++; d.holds == 1 {
		d.timer.Stop()
		d.left = time.Until(d.due)
	}
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.holds--
		d.run()
	}
}

func (d *deadline) run() {
	if d.holds == 0 && !d.over {
		d.due = time.Now().Add(d.left)
		d.timer.Reset(d.left)
	}
}

func (d *deadline) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.over = true
	d.timer.Stop()
}
