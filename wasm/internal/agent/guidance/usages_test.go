package guidance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAQuestionAboutAModuleOrANameComesWithItsUsers(t *testing.T) {
	for question, told := range (files{"Who imports src/price.js?": "import src/price.js, and no others do:\nsrc/cart.js", "Who calls price()?": "use price, and no others do:\nsrc/cart.js"}) {
		guided(t, func(tab *Tab) {
			tab.Send(question, Says("Kind: answer"), Says("The cart."))
			assert.Contains(t, tab.Sent()[1].Last(), told)
		})
	}
}

func TestAReportedFaultIsPutDownToAnImportInViewThatFails(t *testing.T) {
	given := files{"cart.js": cart, "prices.js": price}
	relinked := "import { price } from \"./prices.js\";\n\nexport const total = (n) => price(n);\n"
	expect(t, "The cart stays empty.", writing("cart.js", cart, "What is that", "Bug report"), given, files{"cart.js": relinked}, "Changed `cart.js`")
}
