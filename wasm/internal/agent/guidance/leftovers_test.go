package guidance_test

import (
	"strings"
	"testing"
)

func TestARemovalIsCarriedToThePageThatTheModelNamedToo(t *testing.T) {
	const (
		rule   = "  if (order.promo) return 0;\n"
		script = "export function cost(order) {\n" + rule + "  return order.sum;\n}\n"
		field  = "<label>Promo code <input id=\"promo\"></label>\n"
		page   = "<h1>Tickets</h1>\n" + field + "<p>No promo code for dogs.</p>\n"
	)
	rest := strings.Replace(script, rule, "", 1)
	for answer, want := range (files{"Yes": strings.Replace(page, field, "", 1), "No": page}) {
		expect(t, "Remove the promo code from cost() and the form.", writing("a.js\nform.html", rest, "to be removed", answer, "Write form.html", fenced(page)),
			files{"a.js": script, "form.html": page}, files{"a.js": rest, "form.html": want}, "Changed")
	}
}
