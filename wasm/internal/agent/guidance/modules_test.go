package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestANewModuleExportsByNameAsTheOthersDo(t *testing.T) {
	const half = "function half(n) {\n  return n / 2;\n}\n"
	for _, written := range []string{"export default " + half, half + "\nexport default half;\n"} {
		model := writing("a.js", written)
		expect(t, "Create a.js with half(n).", model, files{"price.js": price}, files{"a.js": "export " + half}, "Created")
		expect(t, "Create a.js with half(n) as its default export.", model, files{"price.js": price}, files{"a.js": written}, "Created")
		expect(t, "Create a.js with half(n).", model, files{"price.js": price, "b.js": "export default 1;\n"}, files{"a.js": written}, "Created")
	}
}

func TestAPageImportsAModuleThatTheModelLoadsAsAClassicScript(t *testing.T) {
	const button, show = "<button onclick=\"if(this) show()\">Go</button>\n", "  function show() {\n    if (this) document.title = price(1);\n  }\n"
	const tag = "<script src=\"price.js\"></script>\n"
	expect(t, "Create a.html.", writing("a.html", button+tag+"<script>\n"+show+"</script>\n"), files{"price.js": price},
		files{"a.html": button + "<script type=\"module\">\n  import { price } from \"./price.js\";\n" + show + "  window.show = show;\n</script>\n"}, "Created")
	expect(t, "Create a.html.", writing("a.html", tag), files{"price.js": price}, files{"a.html": "<script type=\"module\" src=\"price.js\"></script>\n"}, "Created")
	expect(t, "Create a.html.", writing("a.html", tag), files{"price.js": "var price = 1;\n"}, files{"a.html": tag}, "Created")
}

func TestACopyOfAnotherModulesFunctionBecomesAnImport(t *testing.T) {
	const before, after = "export function net(n) {\n  return n;\n}\n", "export function net(n) {\n  return n - tax(n);\n}\n"
	model := writing("a.js", "export function tax(n) {\n  return n / 5;\n}\n\n"+after)
	expect(t, "In a.js, take off the tax from price.js.", model, files{"a.js": before, "price.js": price}, files{"a.js": "import { tax } from \"./price.js\";\n" + after}, "Changed `a.js`.")
}

func TestABlockForTheLastFileIsPassedOver(t *testing.T) {
	const half, before = "export const half = (n) => n / 2;\n", "export const share = (n) => n / 2;\n"
	const after = "import { half } from './half.js';\nexport const share = (n) => half(n);\n"
	model := writing("share.js", half, "change in share.js", fenced("// half.js\n"+half)+"\n\n"+fenced(after))
	expect(t, "Create half.js with half(n), and use it in share.js.", model, files{"share.js": before}, files{"half.js": half, "share.js": after}, "Changed `share.js`")
}

func TestAFileNameInTheRequestDoesNotLetItsFunctionGo(t *testing.T) {
	const label, tag = "export const label = (n) => `#${n}`;\n", "export const tag = (n) => `@${n}`;\n"
	expect(t, "Add a tag to label.js.", writing("label.js", tag), files{"label.js": label}, files{"label.js": label + "\n" + tag}, "Changed")
}

func TestAFollowUpIsShownTheModuleThatNothingUsesYet(t *testing.T) {
	const half = "export const half = (n) => n / 2;\n"
	guided(t, func(tab *Tab) {
		tab.Send("Create half.js.", edit, Says("half.js"), code(half))
		tab.Send("Use it in total().", edit, Says("src/cart.js"), code(strings.Replace(cart, "price(n)", "half(price(n))", 1)))
		last := tab.Sent()[5].All()
		assert.Contains(t, last, "must change in src/cart.js")
		assert.Contains(t, last, half)
	})
}

func TestABlockInAnotherLanguageIsPassedOver(t *testing.T) {
	expect(t, "Triple it in a.js.", answering("What kind", "Kind: edit", "Which file", "a.js", "code", "```html\n<p></p>\n```\nAnd:\n"+fenced(triple)), files{"a.js": price}, files{"a.js": triple}, "Changed")
}

func TestTheFunctionThatIsToUseANewFileIsWrittenToo(t *testing.T) {
	const half = "export const half = (n) => n / 2;\n"
	const before, after = "export const shareOf = (n) => n;\n", "import { half } from './half.js';\nexport const shareOf = (n) => half(n);\n"
	model := writing("half.js and b.js", half, "changed too", "Yes", "is not used yet", fenced(after))
	expect(t, "Create half.js, and let shareOf use it.", model, files{"b.js": before}, files{"half.js": half, "b.js": after}, "Changed `b.js`")
}
