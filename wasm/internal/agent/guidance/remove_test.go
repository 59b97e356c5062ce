package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestADefinitionIsRemovedWithItsExportsTestsAndEntries(t *testing.T) {
	const imports, kept = "import { price, tax } from \"./index.js\";\n", "\ntest(\"price\", () => {\n  price(1);\n});\n"
	given := files{
		"price.js": price, "index.js": "export { price, tax } from \"./price.js\";\n",
		"a.test.js": imports + kept + "\ntest(\"tax\", () => {\n  tax(1);\n});\n",
		"README.md": "We pay tax.\n- `price(n)`: twice\n- `tax(n)`: a fifth\n- `price(n)` is before tax\n",
	}
	rest, _, _ := strings.Cut(price, "\nexport function tax")
	want := files{
		"price.js": rest, "index.js": "export { price } from \"./price.js\";\n", "a.test.js": "import { price } from \"./index.js\";\n" + kept,
		"README.md": "We pay tax.\n- `price(n)`: twice\n- `price(n)` is before tax\n",
	}
	expect(t, "Remove tax() from price.js.", answering("What kind", "Kind: delete", "to be deleted", "Yes"), given, want, "Changed")
}

func TestADefinitionThatIsNeededOrNotMeantStaysAndSoDoesItsFile(t *testing.T) {
	given := files{"price.js": price, "cart.js": cart}
	expect(t, "Remove price() from price.js.", answering("What kind", "Kind: delete", "to be deleted", "Yes"), given, files{}, "No file was changed")
	expect(t, "Remove the comment on tax().", answering("What kind", "Kind: delete"), given, files{}, "No file was changed")
}

func TestCodeRenamesAndMovesWhereTheModelHasMisnamedTheJob(t *testing.T) {
	const uniq = "export const uniq = (list) => list;\n"
	given := files{"uniq.js": uniq, "index.js": "export { uniq } from \"./uniq.js\";\n"}
	want := files{"uniq.js": "export const unique = (list) => list;\n", "index.js": "export { unique } from \"./uniq.js\";\n"}
	expect(t, "Rename the uniq function to unique.", renaming("uniq.js -> unique.js"), given, want, "Changed")

	first, second, _ := strings.Cut(price, "\n\n")
	model := answering("What kind", "Kind: edit", "to be moved", "Yes")
	expect(t, "Give tax a file of its own, tax.js.", model, files{"price.js": price}, files{"price.js": first + "\n", "tax.js": second}, "Created")
}

func TestAFunctionMayBeNamedInWords(t *testing.T) {
	const keep = "export const keep = 1;\n"
	model := answering("What kind", "Kind: delete", "to be deleted", "Yes")
	expect(t, "Delete the gym charge.", model, files{"a.js": keep + "export const gymCharge = 2;\n"}, files{"a.js": keep}, "Changed")
}

func TestAConstantGoesOnceItsLastUseHas(t *testing.T) {
	const rest, least = "export const RATE = 2;\nexport const MOST = 9;\n", "export const LEAST = 3;\n"
	const before = "import { LEAST, RATE } from './config.js';\nexport const fee = (n) => Math.max(LEAST, n * RATE);\n"
	const after = "import { RATE } from './config.js';\nexport const fee = (n) => n * RATE;\n"
	given, request := files{"config.js": least + rest, "fee.js": before}, "No minimum any more, in config.js and fee.js."
	expect(t, request, writing("config.js and fee.js", after, "must change in config.js", fenced(rest)), given, files{"config.js": rest, "fee.js": after}, "Changed")
	expect(t, request, writing("config.js and fee.js", before, "must change in config.js", fenced(rest)), given, files{}, "")
}

func TestOfADocumentBeforeAndAfterTheSecondIsTaken(t *testing.T) {
	const before, after = "# Fees\n\nAt least 3.\nMembers pay half.\n", "# Fees\n\nMembers pay half.\n"
	model := answering("What kind", "Kind: edit", "code block", "```md\n"+before+"```\n\n```md\n"+after+"```")
	expect(t, "Drop the least fee from a.md.", model, files{"a.md": before}, files{"a.md": after}, "Changed")
}

func TestAModuleThatHasLostItsLastImportGoesIfTheModelIsSure(t *testing.T) {
	const before, after = "import { toXml } from './xml.js';\nexport const FORMATS = { text: String, xml: toXml };\n", "export const FORMATS = { text: String };\n"
	given, request := files{"all.js": before, "xml.js": "export const toXml = (s) => `<a>${s}</a>`;\n"}, "In all.js, xml is no longer on offer."
	expect(t, request, writing("all.js", after), given, files{"all.js": after}, "Changed `all.js`. Nothing")
	guided(t, func(tab *Tab) {
		tab.Always(writing("all.js", after, "whole file xml.js", "Yes"))
		assert.Contains(t, tab.Start(request)().Text, "Removed `xml.js`")
	}, "all.js", before, "xml.js", given["xml.js"])
}

func TestADeletedPageTakesItsScriptAndItsLinksAlong(t *testing.T) {
	const link, other = "<a href=\"clock.html\">Clock</a>\n", "<a href=\"b.html\">B</a>\n"
	for request, c := range map[string]struct{ speaks, removes, want string }{
		"Borra clock.html, su script y su enlace.":             {"Yes", "Yes", other},
		"Delete clock.html and its script.":                    {"No", "Yes", link + other},
		"Delete clock.html and its script, but keep the link.": {"Yes", "No", link + other},
	} {
		guided(t, func(tab *Tab) {
			tab.Always(answering("What kind", "Kind: delete", "whole file", "Yes", "speak of a link", c.speaks, "this to be removed", c.removes))
			assert.Contains(t, tab.Start(request)().Text, "Removed `clock.html`, `clock.js`")
			assert.Equal(t, c.want, tab.File("index.html"))
		}, "clock.html", "<script src=\"clock.js\"></script>\n", "clock.js", "tick();\n", "index.html", link+other)
	}
}
