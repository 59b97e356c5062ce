package trace

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFileNamedLikeAFailureIsNone(t *testing.T) {
	for text, worked := range map[string]bool{
		"Error: no such file": false, "FAILED": false, "Failed. Try again": false, "error[E0308]": false,
		"errors.js": true, "error.html": true, "failed_jobs.csv": true, "errors/a.js": true,
	} {
		assert.Equal(t, worked, (&Event{Text: text}).Worked(), text)
	}
}
