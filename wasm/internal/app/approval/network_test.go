package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
)

func TestWithALocalModelEachOriginIsAskedAboutOnce(t *testing.T) {
	Run(t, func(tab *Tab) {
		// get has the model fetch some addresses in one request. It gives the last result, and how often the user was asked.
		get := func(choice string, urls ...string) (string, int) {
			tab.Choice.Store(choice)
			before := len(Heard[protocol.Question](tab.Screen))
			var turns []Turn
			for _, url := range urls {
				turns = append(turns, Calls("http_get", `{"url": "`+url+`"}`))
			}
			tab.Send("Fetch", turns...)
			steps := tab.Sent()
			return steps[len(steps)-1].Last(), len(Heard[protocol.Question](tab.Screen)) - before
		}
		check := func(wantText string, wantQuestions int, choice string, urls ...string) {
			t.Helper()
			text, questions := get(choice, urls...)
			assert.Contains(t, text, wantText, urls)
			assert.Equal(t, wantQuestions, questions, urls)
		}

		check("the user denied", 1, "DENY", "https://a.test/1", "https://a.test/2")
		check("HTTP 200", 1, "ALLOW", "https://a.test/1", "https://A.test/2")
		tab.Reopen(0)
		check("HTTP 200", 0, "DENY", "https://a.test/3", "https://a.test/4?q=a b")
		check("HTTP 200", 1, "ALLOW", "https://c.test/?q=1")
		for _, other := range []string{"http://a.test/", "https://a.test:8443/", "https://b.a.test/", "https://a.test@b.test/", "https://d.test/?q=1"} {
			check("the user denied", 1, "DENY", other)
		}

		tab.Configure(settings.Patch{"network": "off"})
		check("network setting is off", 0, "ALLOW", "https://a.test/")
		tab.Configure(settings.Patch{"network": "ask"})
		tab.Send("/hosts forget")
		check("the user denied", 1, "DENY", "https://a.test/")
	})
}
