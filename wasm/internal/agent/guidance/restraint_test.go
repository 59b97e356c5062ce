package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

func TestAReplyThatIsRightIsSavedAsItIs(t *testing.T) {
	const (
		week  = "# Week 1\n\n- Mon: run 5 km\n- Wed: swim\n- Fri: rest\n"
		card  = "const card = document.body;\n\ncard.addEventListener("
		cuts  = "import { cut } from './cut.js';\nexport const f = (s) => cut(s, /;/);\n"
		shows = "import { format } from './money.js';\nexport const f = (s) => format(s);\n"
	)
	for _, c := range []struct {
		request, name, after string
		given                files
	}{
		{"Add the next one to plan.md, with 6 km.", "plan.md", week + "\n" + strings.NewReplacer("1", "2", "5", "6").Replace(week), files{"plan.md": week}},
		{"In a.js, drop the tooltip. A press opens b.html.", "a.js", card + "'click', () => {\n  location.href = 'b.html';\n});\n",
			files{"a.js": card + "'mouseover', () => {\n  tooltip.textContent = 'Preview';\n  tooltip.style.display = 'block';\n});\n"}},
		{"Give a.js its own tax, unlike price.js.", "a.js", "function tax(n) {\n  return n * 0.07;\n}\n\nexport function net(n) {\n  return n - tax(n);\n}\n",
			files{"a.js": "export function net(n) {\n  return n;\n}\n", "price.js": price}},
		{"Create eslint.config.js.", "eslint.config.js", "const config = [];\n\nexport default config;\n", files{"price.js": price}},
		{"Create half.js.", "half.js", "export default function half(n) {\n  return n / 2;\n}\n", files{"a.js": "import half from './half.js';\nexport const x = half(4);\n"}},
		{"In a.md, npm run lint is gone.", "a.md", "Run `npm start`.\n", files{"a.md": "Run `npm start` and `npm run lint`.\n", "package.json": "{}\n"}},
		{"In a.js, start() ticks with a timer.", "a.js", "export function start(tick) {\n  const timer = setInterval(() => tick() && clearInterval(timer), 1000);\n}\n",
			files{"a.js": "export function start(tick) {\n  tick();\n}\n"}},
		{"In a.js, cut at commas.", "a.js", strings.Replace(cuts, "/;/", "/,/", 1), files{"a.js": cuts, "cut.js": "export function cut(s, at) {\n  return s.split(at);\n}\n"}},
		{"In a.js, show euros.", "a.js", strings.Replace(shows, "format(s)", "format(s, 'EUR')", 1),
			files{"a.js": shows, "date.js": "export function format(d) {\n  return d;\n}\n", "money.js": "export function format(n, unit) {\n  return n + unit;\n}\n"}},
	} {
		expect(t, c.request, writing(c.name, c.after, "has no script", fenced("{ \"lint\": 1 }\n")), c.given, files{c.name: c.after}, "`"+c.name+"`. Nothing was run")
	}
}

func TestADefinitionThatIsSentAloneIsARenameOnlyIfTheModelSaysSo(t *testing.T) {
	const users, guests, port = "export const MAX_USERS = 10;\n", "export const MAX_GUESTS = 10;\n", "export const PORT = 80;\n"
	const app = "import { MAX_USERS } from './config.js';\nexport const full = (n) => n >= MAX_USERS;\n"
	given, request := files{"config.js": users + port, "app.js": app}, "In config.js, MAX_GUESTS for MAX_USERS."
	expect(t, request, writing("config.js", guests, "to be renamed", "Kept"), given, files{"config.js": users + port + "\n" + guests}, "Changed `config.js`.")
	expect(t, request, writing("config.js", guests, "to be renamed", "Renamed"), given, files{"config.js": guests + port, "app.js": strings.ReplaceAll(app, "USERS", "GUESTS")}, "Changed")
}

func TestAFunctionThatIsUsedWithoutAnImportOfItsFileStays(t *testing.T) {
	const greet = "\nexport function greet() {}\n"
	expect(t, "Triple the price in a.js.", writing("a.js", triple),
		files{"a.js": price + greet, "index.js": "export * from './a.js';\n", "b.js": "import { greet } from './index.js';\ngreet();\n"}, files{"a.js": triple + greet}, "Changed")
}

func TestTheNameOfAStyleOfNamesAsksForNoMore(t *testing.T) {
	model := writing("a.js", "export const getUser = 2;\n", "What kind", "Kind: rename", "What is renamed", "get_user -> getUser")
	expect(t, "Rename get_user to getUser, we use camelCase.", model, files{"a.js": "export const get_user = 1;\n"}, files{"a.js": "export const getUser = 1;\n"}, "Changed")
}

func TestTheOnlyStyleSheetIsMovedUnnamed(t *testing.T) {
	guided(t, func(tab *Tab) {
		tab.Always(renaming("site.css -> assets/look.css"))
		tab.Start("Move the sheet to assets/look.css.")()
		assert.Equal(t, "<link rel=\"stylesheet\" href=\"assets/look.css\">\n", tab.File("a.html"))
	}, "site.css", "p { margin: 0; }\n", "a.html", "<link rel=\"stylesheet\" href=\"site.css\">\n")
}
