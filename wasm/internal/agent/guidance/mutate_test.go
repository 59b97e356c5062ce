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
		}, append(testedBy("if grep -q round src/price.js; then echo spoilt > notes.md; fi; grep -q "+wanted+" src/price.js || { echo test/a.test.js:2; exit 1; }"), "test/a.test.js", test)...)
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

func TestAChangeThatIsWrittenBelowACopyReplacesIt(t *testing.T) {
	expect(t, "Make price() triple it.", writing("a.js", price+"\n"+triple), files{"a.js": price}, files{"a.js": triple}, "Changed")
}

func TestAMessageChangesInAllOfALongFileUnlessAPartIsNamed(t *testing.T) {
	before := strings.ReplaceAll(counter(20, "\t"), "this.n = ", `this.n = "Nothing here" + `)
	model := writing("a.js", "// Sets.\n\tset1() {\n\t\tthis.n = \"None\" + 1;\n\t}\n", "Which part", "(a new part at the end)")
	before = strings.Replace(before, "\tset1()", "\t// Sets.\n\tset1()", 1)
	expect(t, `In set1(), "Nothing here" becomes "None".`, model, files{"a.js": before}, files{"a.js": strings.Replace(before, `"Nothing here" + 1;`, `"None" + 1;`, 1)}, "Changed")
	expect(t, `"Nothing here" becomes "None".`, writing("a.js", "set0() {\n\tthis.n = \"None\" + 0;\n}\n", "Which part", "set0() {"),
		files{"a.js": before}, files{"a.js": strings.ReplaceAll(before, "Nothing here", "None")}, "Changed")
}

func TestAChangeThatWasPressedForAndFailsATestIsNotKept(t *testing.T) {
	given := files{"price.js": price, "package.json": `{"scripts": {"test": "grep -q '* 2' price.js"}}`}
	expect(t, "price() is to double.", writing("price.js", price, "Update price.js", fenced(triple)), given, files{}, "No file was changed")
}

func TestTheFileThatTheModelChoseIsSearchedFirst(t *testing.T) {
	const (
		caller = "import { rate } from \"./rate.js\";\nexport const fee = (n) => (n < 5 ? 0 : rate(n));\n"
		rate   = "export const rate = (n) => n + 2;\n"
	)
	manifest := testedBy("grep -q -e '<=' -e 'n - 2' fee.js rate.js || { echo test/a.test.js:2; exit 1; }")[1]
	given := files{"fee.js": caller, "rate.js": rate, "package.json": manifest, "test/a.test.js": "import { fee } from \"../fee.js\";\ntest(\"it\", () => equal(fee(5), 3));\n"}
	expect(t, "A test fails.", writing("rate.js", rate), given, files{"rate.js": strings.Replace(rate, "+", "-", 1)}, "trying small changes")
}

func TestTwoSidesThatWereMixedUpAreFoundWithoutTheModel(t *testing.T) {
	for wrong, right := range map[string]string{"n ? low : high": "n ? high : low", "max(low - high, n)": "max(high - low, n)"} {
		function := func(value string) string { return "export function fee(n, low, high) {\n  return " + value + ";\n}\n" }
		manifest := testedBy("grep -qF '" + right + "' fee.js || { echo test/a.test.js:2; exit 1; }")[1]
		given := files{"fee.js": function(wrong), "package.json": manifest, "test/a.test.js": "import { fee } from \"../fee.js\";\ntest(\"it\", () => equal(fee(5), 3));\n"}
		expect(t, "A test fails.", writing("fee.js", function(wrong)), given, files{"fee.js": function(right)}, "trying small changes")
	}
}
