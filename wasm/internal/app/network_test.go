package app

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/protocol"
)

func TestWithALocalModelEachOriginIsAskedAboutOnce(t *testing.T) {
	atDesk(t, func(d *desk) {
		// get has the model fetch some addresses in one request. It gives the last result, and how often the user was asked.
		get := func(choice string, urls ...string) (string, int) {
			d.choice = choice
			before := len(heard[protocol.Question](d))
			d.script()
			for _, url := range urls {
				d.turns = append(d.turns, calls("http_get", `{"url": "`+url+`"}`))
			}
			d.send("Fetch", d.turns...)
			steps := d.sent()
			return steps[len(steps)-1].last(), len(heard[protocol.Question](d)) - before
		}
		check := func(wantText string, wantQuestions int, choice string, urls ...string) {
			t.Helper()
			text, questions := get(choice, urls...)
			assert.Contains(t, text, wantText, urls)
			assert.Equal(t, wantQuestions, questions, urls)
		}

		check("the user denied", 1, "DENY", "https://a.test/1", "https://a.test/2")
		check("HTTP 200", 1, "ALLOW", "https://a.test/1", "https://A.test/2")
		d.reopen(0)
		check("HTTP 200", 0, "DENY", "https://a.test/3", "https://a.test/4?q=a b")
		check("HTTP 200", 1, "ALLOW", "https://c.test/?q=1")
		for _, other := range []string{"http://a.test/", "https://a.test:8443/", "https://b.a.test/", "https://a.test@b.test/", "https://d.test/?q=1"} {
			check("the user denied", 1, "DENY", other)
		}

		d.configure(Patch{"network": "off"})
		check("network setting is off", 0, "ALLOW", "https://a.test/")
		d.configure(Patch{"network": "ask"})
		d.send("/hosts forget")
		check("the user denied", 1, "DENY", "https://a.test/")
	})
}
