package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestASlipOfOneTokenIsFoundWithoutTheModel(t *testing.T) {
	const (
		test  = "import { price } from \"../src/price.js\";\ntest(\"it\", () => equal(price(1), 3));\n"
		wrong = "export function price(n) {\r\n  if (n < 0) throw \"it's < 0; $(rm notes.md)\";\r\n  return Math.floor(n * 2);\r\n}\r\n"
	)
	for wanted, after := range map[string]string{"ceil": strings.Replace(wrong, "floor", "ceil", 1), "trunc": wrong} {
		guided(t, func(tab *Tab) {
			tab.Drop("src/price.js", wrong)
			tab.Always(writing("src/price.js", strings.ReplaceAll(wrong, "\r", "")))
			said := tab.Start("A test fails.")().Text
			assert.Equal(t, after, tab.File("src/price.js"))
			assert.Equal(t, after != wrong, strings.Contains(said, "trying small changes"), said)
			assert.Equal(t, "# Notes\n", tab.File("notes.md"))
			assert.NotContains(t, tab.Shown(), "added src/price.js~")
		}, append(testedBy("grep -q "+wanted+" src/price.js || { echo test/a.test.js:2; exit 1; }"), "test/a.test.js", test)...)
	}
}

func TestAVariableIsDeclaredBeforeItsUseAndHidesNoFunction(t *testing.T) {
	body := func(lines ...string) string {
		return "export function pay(id) {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
	}
	const find, check, end = "const user = find(id);", "if (user.banned) return 0;", "return user.debt;"
	given := files{"a.js": body(find, end)}
	expect(t, "pay() is 0 for the banned.", writing("a.js", body(check, find, end)), given, files{"a.js": body(find, check, end)}, "Changed")
	expect(t, "pay() gives a sum too.", writing("a.js", body(find, "const sum = sum(user);", "return { sum, all: sum + user.sum + sum(0) };")), given,
		files{"a.js": body(find, "const sumValue = sum(user);", "return { sum: sumValue, all: sumValue + user.sum + sum(0) };")}, "Changed")
}
