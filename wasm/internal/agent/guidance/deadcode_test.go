package guidance_test

import (
	"strings"
	"testing"
)

func TestAVariableThatIsWorkedOutAndNeverUsedIsAFault(t *testing.T) {
	after := strings.Replace(price, "  return n * 2", "  const discount = n / 10;\n  return n * 2", 1)
	expect(t, "Give a discount in a.js.", writing("a.js", after), files{"a.js": price}, files{"a.js": after}, "works out discount, but never uses it")
	after = strings.Replace(after, "n * 2", "n * 2 - discount", 1)
	expect(t, "Give a discount in a.js.", writing("a.js", after), files{"a.js": price}, files{"a.js": after}, "Changed `a.js`. Nothing")
}

func TestACallWithMoreArgumentsThanItsFunctionTakesIsAFault(t *testing.T) {
	for call, phrase := range (files{
		"price(n, true)":            "gives price 2 arguments, but that is price(n) in price.js",
		"price(Math.max(n, 1),)":    "Changed `cart.js`. Nothing",
		"price(['a,b', 2].length)":  "Changed `cart.js`. Nothing",
		"price(n) + n.price(1, 2) ": "Changed `cart.js`. Nothing",
	}) {
		after := strings.Replace(cart, "price(n)", call, 1)
		expect(t, "Round in cart.js.", writing("cart.js", after), files{"price.js": price, "cart.js": cart}, files{"cart.js": after}, phrase)
	}
}
