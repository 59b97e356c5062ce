package chat_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestTheModelIsToldTheDateWithoutAChangeToWhatItWasSent(t *testing.T) {
	Run(t, func(tab *Tab) {
		ask := func(line string) (Asked, string) {
			tab.Sent()
			tab.Send(line, Says(strings.Repeat("A long reply. ", 300)))
			return tab.Sent()[0], time.Now().Format("Monday, 2006-01-02.")
		}
		first, began := ask("One.")
		assert.True(t, strings.HasSuffix(first.System(), "\n\nToday is "+began))
		assert.Equal(t, "One.", first.Last())

		tab.Reopen(48 * time.Hour)
		second, later := ask("Two.")
		third, _ := ask("Three.")
		assert.Equal(t, first.Messages, second.Messages[:len(first.Messages)])
		assert.Equal(t, second.Messages, third.Messages[:len(second.Messages)])
		assert.Equal(t, 1, strings.Count(second.All(), "The date is now "+later))
		assert.Equal(t, 1, strings.Count(third.All(), "The date is now"))
		assert.NotContains(t, tab.Shown()+tab.Send("/log"), "The date")

		for _, command := range []string{"/compact", "/clear"} {
			tab.Wait(24 * time.Hour)
			tab.Send(command, Says("So far."))
			next, day := ask("Four.")
			assert.True(t, strings.HasSuffix(next.System(), "Today is "+day), command)
			assert.NotContains(t, next.All(), "The date is now", command)
		}
	})
}
