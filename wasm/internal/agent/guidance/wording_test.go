package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestOnlyARequestInAUsersTermsIsPassedOnAsItWasSaid(t *testing.T) {
	for request, isAsSaid := range map[string]bool{
		"The price is too low.":              true,
		"In src/price.js, it is too low.":    true,
		"The price in EUR is NaN.":           true,
		"Make price() triple it.":            false,
		"The price must follow order.count.": false,
	} {
		guided(t, func(tab *Tab) {
			tab.Always(writing("src/price.js", triple))
			tab.Start(request)()
			assert.Equal(t, triple, tab.File("src/price.js"), request)
			sent := tab.Sent()
			assert.Equal(t, isAsSaid, strings.Contains(sent[len(sent)-1].Last(), asSaid(price, request)), request)
		})
	}
}

func TestAnAnswerThatOnlyRepeatsTheRequestBecomesAnEdit(t *testing.T) {
	model := func(answer string) Turn {
		return writing("a.js", triple, "What kind", "Kind: answer", "Reply to the user", answer)
	}
	const request = "The price must be higher."
	expect(t, request, model(`"`+request+`"`), files{"a.js": price}, files{"a.js": triple}, "Changed")
	expect(t, request, model("The price must be higher, since costs have risen this year."), files{"a.js": price}, files{}, "costs have risen")
	expect(t, "does the price include tax", model("Yes, the price does include tax."), files{"a.js": price}, files{}, "Yes")
	expect(t, "Thank you.", model("Thank you."), files{"a.js": price}, files{}, "Thank you.")
}
