package guidance_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

var clockSite = files{
	"index.html":    "<link rel=\"stylesheet\" href=\"site.css\">\n<p id=\"clock\" class=\"dial\"></p>\n<p id=\"news\"></p>\n<script type=\"module\" src=\"main.js\"></script>\n",
	"site.css":      "p { margin: 0; }\n.dial { color: gray; }\n",
	"main.js":       "import {\n  showClock,\n} from \"./clock.js\";\n\nshowClock();\ndocument.getElementById(\"news\").textContent = \"None\";\n",
	"clock.js":      "export function showClock() {\n  console.log(\"tick\");\n  document.getElementById(\"clock\").textContent = \"12:00\";\n}\n",
	"clock.test.js": "import { showClock } from \"./clock.js\";\n\nshowClock();\n",
	"README.md":     "# Site\n\n- `showClock()` draws the time.\n- The news is static.\n",
}

func TestAnUnwantedModuleGoesWithItsUsesItsElementsAndItsTests(t *testing.T) {
	guided(t, func(tab *Tab) {
		for name, text := range clockSite {
			tab.Drop(name, text)
		}
		tab.Always(writing("clock.js", clockSite["clock.js"], "whole module or file", "Yes", "no longer wanted", "the clock"))
		assert.Contains(t, tab.Start("Nobody looks at the clock. Remove it with its script.")().Text, "Removed `clock.test.js`, `clock.js`")
		assert.Equal(t, "document.getElementById(\"news\").textContent = \"None\";\n", tab.File("main.js"))
		assert.Equal(t, strings.Replace(clockSite["index.html"], "<p id=\"clock\" class=\"dial\"></p>\n", "", 1), tab.File("index.html"))
		assert.Equal(t, "p { margin: 0; }\n", tab.File("site.css"))
		assert.Equal(t, "# Site\n\n- The news is static.\n", tab.File("README.md"))
		tab.Send("/undo")
		for name, text := range clockSite {
			assert.Equal(t, text, tab.File(name))
		}
	})
}

func TestAModuleStaysIfOnlyAPartOfItIsUnwanted(t *testing.T) {
	const request = "Take the console output out of the clock module."
	quiet := strings.Replace(clockSite["clock.js"], "  console.log(\"tick\");\n", "", 1)
	expect(t, request, writing("clock.js", quiet, "whole module or file", "Yes", "no longer wanted", "clock output"), maps.Clone(clockSite), files{"clock.js": quiet}, "Changed `clock.js`.")
	expect(t, request, writing("clock.js", clockSite["clock.js"], "whole module or file", "Yes", "no longer wanted", "console output"), maps.Clone(clockSite), files{}, "No file was changed")
	expect(t, request, writing("clock.js", clockSite["clock.js"], "no longer wanted", "clock output"), maps.Clone(clockSite), files{}, "No file was changed")
}

func TestADocumentThatIsOnlyRewordedAfterARemovalLosesItsSection(t *testing.T) {
	const sum = "export const sum = (net, levy) => net + levy;\n"
	const guide = "# Guide\n\nOpen the page in any browser, and read what it says there.\n\n## Levy\n\nLevy is a fifth.\n"
	guided(t, func(tab *Tab) {
		tab.Always(writing("sum.js", strings.Replace(sum, " + levy", "", 1)))
		tab.Start("We charge no levy any more.")()
		tab.Always(writing("guide.md", strings.Replace(guide, "is a fifth", "was a fifth", 1), "added, changed or removed", "Removed", "must be removed", "## Levy"))
		tab.Start("Take it out of guide.md too.")()
		assert.Equal(t, strings.Replace(guide, "\n## Levy\n\nLevy is a fifth.\n", "", 1), tab.File("guide.md"))
	}, "guide.md", guide, "sum.js", sum)
}

func TestAModuleStaysIfOneOfItsExportsOrOneOfItsUsersIsUnwanted(t *testing.T) {
	const cart = "export const total = () => 1;\nexport const banner = () => \"Sale\";\n"
	agreeing := []string{"whole module or file", "Yes", "no longer wanted", "cart banner"}
	expect(t, "Remove the cart banner.", writing("cart.js", cart, agreeing...), files{"cart.js": cart}, files{}, "No file was changed")
	const title = "document.title = \"About\";\n"
	const user = "import { total } from \"./cart.js\";\n\ntotal();\n" + title
	expect(t, "The about page needs no cart.", writing("about.js", title, append(agreeing, "to be removed", "Yes")...),
		files{"cart.js": "export const total = () => 1;\n", "about.js": user, "home.js": user}, files{"about.js": title}, "Changed `about.js`.")
}
